"""What the three kinds of pipeline share: the request, the turn from the pacer, the retries and the Trial."""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bakeoff.candidates.pipelines.reply import read_reply, stated_cost
from bakeoff.candidates.prompt import briefing, opening_messages
from bakeoff.domain.protocols import Assignment, AttemptEnd, Pacer
from bakeoff.domain.task import Task
from bakeoff.domain.trial import Trial, TrialKey
from bakeoff.gateway.faults import PassingError
from bakeoff.gateway.retries import with_retries

MAX_STDERR = 20_000  # characters kept, from its end


class Ended(NamedTuple):
    """How one call ended. With neither output nor a crash, it ran out of time."""

    seconds: float
    output: str | None = None
    crash: str | None = None
    stderr: str = ""


@dataclass(frozen=True)
class Pipeline:
    call: Callable[[bytes, float], Awaitable[Ended]]  # takes the request and its time limit
    timeout: float
    redact: Callable[[str], str]

    async def answer(self, assignment: Assignment, task: Task, data: Mapping[str, str], pacer: Pacer) -> Trial:
        request = json.dumps({"messages": opening_messages(briefing(task), assignment.prompt), "data": data}).encode()
        return await with_retries(lambda: self._attempt(assignment.key, request, pacer), pacer.back_off)

    async def _attempt(self, key: TrialKey, request: bytes, pacer: Pacer) -> Trial:
        await pacer.admit(len(request))
        end: AttemptEnd = "failed"
        cost = None
        try:
            ended = await self.call(request, self.timeout)
            trial = self._trial(key, ended)
            if trial.outcome == "out_of_time":
                end = "out_of_time"
            elif ended.output is not None:
                end, cost = ("replied", trial.usage.cost_usd) if trial.outcome else (end, stated_cost(ended.output))
            return trial
        except PassingError as fault:
            end = "rate_limited" if fault.rate_limited else "failed"
            raise
        finally:
            await pacer.release(end, cost)

    def _trial(self, key: TrialKey, ended: Ended) -> Trial:
        known = {**key._asdict(), "stderr": self.redact(ended.stderr)[-MAX_STDERR:]}
        if ended.crash:
            last_words = known["stderr"].strip().rpartition("\n")[2][:300]
            return Trial(**known, outcome=None, error=f"{self.redact(ended.crash)} {last_words}".strip())
        if ended.output is None:
            return Trial(**known, outcome="out_of_time", seconds=self.timeout)
        try:
            reply = read_reply(ended.output, self.redact)
        except ValueError as error:
            return Trial(**known, outcome=None, error=str(error))
        return Trial(
            **known,
            outcome="answered" if reply.text.strip() or reply.canvases else "empty",
            answer=reply.answer,
            usage=reply.usage,
            seconds=ended.seconds,
            steps=reply.steps,
        )
