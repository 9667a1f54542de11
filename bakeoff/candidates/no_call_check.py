"""Stops a run whose agent never calls the candidate, since every model would then get the same scores for free."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager

from bakeoff.domain.agent import AgentSpec
from bakeoff.domain.candidate import CommandSpec
from bakeoff.domain.trial import Trial
from bakeoff.errors import RefusedError

_CASES_BEFORE_STOPPING = 5  # a working agent may answer a few from a cache or a rule
# How an agent fails when it sends the trial's key to a provider, or finds no key or server.
_WRONG_ADDRESS_OR_KEY = re.compile(r"api.?key|authenticat|unauthori[sz]ed|\b401\b|connect|fetch failed", re.IGNORECASE)


class NoCallCheck:
    def __init__(self, spec: AgentSpec, cases: int, *, has_called: bool) -> None:
        self._spec, self._enough, self._has_called = spec, min(cases, _CASES_BEFORE_STOPPING), has_called
        self._others: set[str] = set()  # the models that it asked for instead
        self._silent_cases: set[str] = set()
        self._running = 0
        self._changed = asyncio.Event()

    def note_call(self, asked: str, swapped: bool) -> None:
        if not swapped:
            self._others.add(asked[:100])
        elif not self._has_called:
            self._has_called = True
            self._changed.set()

    @contextmanager
    def running(self) -> Iterator[None]:
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._changed.set()

    async def check(self, trial: Trial, *, crashed: bool) -> None:
        """Raises if enough cases have made no call. Those end soonest, so it first waits for the ones still running."""
        self._silent_cases.add(trial.case)
        while not self._has_called and self._running:
            self._changed.clear()
            await self._changed.wait()
        if not self._has_called and len(self._silent_cases) >= self._enough:
            raise RefusedError(self._advice(trial, crashed=crashed))

    def _advice(self, trial: Trial, *, crashed: bool) -> str:
        if self._spec.swap and self._others:
            wanted, asked = " or ".join(self._spec.swap), ", ".join(sorted(self._others))
            return f"The agent never asked for {wanted}, only for {asked}. Give --swap one of those."
        failure = f"{trial.error.rstrip('.')}. " if trial.error else ""
        if crashed and not _WRONG_ADDRESS_OR_KEY.search(failure):
            return f"{failure}The agent failed before it called the model. Fix that, then resume."
        if isinstance(self._spec.program, CommandSpec):
            fix = "Let it read OPENAI_BASE_URL and OPENAI_API_KEY (or ANTHROPIC_BASE_URL and ANTHROPIC_API_KEY)."
        else:
            fix = "Have it use each request's base_url and api_key in place of OPENAI_BASE_URL and its own key."
        return f"{failure}The agent made no call through bakeoff in its first trials. {fix}"
