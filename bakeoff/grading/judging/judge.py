"""Asks a judge for the verdicts that a trial lacks."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bakeoff.domain.grade import Verdict
from bakeoff.domain.protocols import AttemptEnd, Pacer
from bakeoff.domain.task import Case
from bakeoff.domain.trial import Trial
from bakeoff.errors import ContextOverflowError, HaltedError, OutOfTimeError, RefusedError, UnfinishedError
from bakeoff.gateway.client import Gateway
from bakeoff.grading.judging.figures import read_figures
from bakeoff.grading.judging.prompts import REMINDER, answer_as_text, criterion_prompt, figures_prompt
from bakeoff.grading.judging.questions import ProseQuestion, criterion_id, judged_criteria, prose_question, settled
from bakeoff.grading.judging.reading import json_object, read_met
from bakeoff.scheduler.trials import run_together

MAX_TRIES = 10
CALL_SECONDS = 600
_KEPT_CHARACTERS = 2000

_Fields = dict[str, Any]


async def ask_judge(
    gateway: Gateway,
    judge: str,
    trial: Trial,
    case: Case,
    have: Sequence[Verdict],
    pacer: Callable[[], Pacer],
    record: Callable[[Verdict], None],
) -> None:
    """Records every reply, and leaves missing a verdict that can't be had.

    Raises RefusedError or HaltedError once the calls in flight have been recorded. If `record` fails, no more are made.
    """
    done = {question for question, verdict in settled(have, judge).items() if verdict.readable}
    # In a thread, so that a huge answer can't stall the calls that are being timed.
    prose = await asyncio.to_thread(prose_question, trial.answer, case.rubric) if case.rubric.truth else None
    answer = answer_as_text(trial.answer)
    hearing = _Hearing(gateway, judge, trial, pacer, record)
    asking = [
        hearing.ask(criterion_id(criterion), criterion_prompt(case.prompt, answer, criterion), _met)
        for criterion in judged_criteria(case.rubric)
        if criterion_id(criterion) not in done
    ]
    if prose and prose.id not in done:
        asking.append(hearing.ask(prose.id, figures_prompt(case.prompt, prose), partial(_figures, prose)))
    async with run_together() as group:
        for question in asking:
            group.create_task(question)
    if hearing.stopped:
        raise hearing.stopped


def _met(reply: _Fields) -> _Fields | None:
    met = read_met(reply)
    explanation = str(reply.get("explanation") or "").encode(errors="replace").decode()
    return None if met is None else {"met": met, "explanation": explanation}


def _figures(question: ProseQuestion, reply: _Fields) -> _Fields | None:
    if not isinstance(reply.get("figures"), list):
        return None
    figures, quotations = read_figures(reply["figures"], question)
    return {"figures": figures, "explanation": quotations}


@dataclass
class _Tries:
    """A Pacer that counts the gateway's own retries among a question's tries."""

    pacer: Pacer
    left: int = MAX_TRIES

    async def admit(self, request_size: int) -> None:
        self.left -= 1
        await self.pacer.admit(request_size)

    async def release(self, end: AttemptEnd, cost_usd: float | None) -> None:
        await self.pacer.release(end, cost_usd)

    async def back_off(self, seconds: float) -> None:
        if not self.left:
            raise UnfinishedError(f"the judge was still rate-limited or failing after {MAX_TRIES} tries")
        await self.pacer.back_off(seconds)


@dataclass
class _Hearing:
    gateway: Gateway
    judge: str
    trial: Trial
    pacer: Callable[[], Pacer]
    record: Callable[[Verdict], None]
    stopped: RefusedError | HaltedError | None = None

    async def ask(self, question: str, prompt: tuple[str, str], read: Callable[[_Fields], _Fields | None]) -> None:
        verdict = partial(Verdict, **self.trial.key._asdict(), judge=self.judge, question=question)
        system, user = prompt
        tries, reminder = _Tries(self.pacer()), ""
        while tries.left:
            messages = [{"role": "system", "content": system}, {"role": "user", "content": user + reminder}]
            try:
                reply = await self.gateway.complete(self.judge, messages, (), tries, CALL_SECONDS)
            except (RefusedError, HaltedError) as error:
                self.stopped = self.stopped or error
                return
            except (UnfinishedError, OutOfTimeError, ContextOverflowError) as error:
                self.record(verdict(readable=False, replied=False, explanation=str(error)))
                return
            found = json_object(reply.text, self.trial.answer.text)
            if fields := found and read(found):
                self.record(verdict(readable=True, cost_usd=reply.usage.cost_usd, **fields))
                return
            self.record(
                verdict(readable=False, cost_usd=reply.usage.cost_usd, explanation=reply.text[:_KEPT_CHARACTERS])
            )
            reminder = REMINDER
