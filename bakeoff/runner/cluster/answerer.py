"""A run's candidates on a Ray cluster. The driver alone writes the store and holds the budget and the race."""

import os
import re
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any, Self

from bakeoff.candidates.lineup import Lineup, named_variables
from bakeoff.domain.protocols import Assignment, Journal, Pacer
from bakeoff.domain.run import Harness
from bakeoff.domain.trial import Trial
from bakeoff.runner.cluster.connection import connected

_PROVIDER_VARIABLE = re.compile(r"(AWS|AZURE|VERTEX(AI)?)_.*|.*_(API_(KEY|BASE|TOKEN|VERSION)|BASE_URL)")


class Cluster:
    """An Answerer that takes a Lineup's arguments, and runs that Lineup in each worker."""

    def __init__(self, address: str, **parts: Any) -> None:
        self._address, self._lineup = address, Lineup(**parts)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            stack.enter_context(connected(self._address))
            from bakeoff.runner.cluster.pool import Pool  # it imports Ray, which reads its switches at import

            self._pool = Pool(self._lineup, _variables_to_send(self._lineup))
            stack.push_async_callback(self._pool.close)
            self.harness: Harness = await self._pool.open()
            self._opened = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    async def answer(self, assignment: Assignment, pacer: Pacer, journal: Journal) -> Trial:
        return await self._pool.answer(assignment, pacer, journal)


def _variables_to_send(lineup: Lineup) -> Mapping[str, str]:
    """Named keys, providers' settings, and what .env adds. PATH, HOME and all else stay the node's own."""
    named = set(named_variables(lineup.tasks, lineup.specs))
    return {
        name: value
        for name, value in lineup.env.items()
        if name in named or name not in os.environ or _PROVIDER_VARIABLE.fullmatch(name)
    }
