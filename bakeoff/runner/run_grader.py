"""Grades a run's trials, asking a judge where one is needed, and stores the verdicts and grades."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.grade import Grade, Verdict
from bakeoff.domain.result import Result
from bakeoff.domain.run import Manifest
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Event, Trial, TrialKey
from bakeoff.errors import HaltedError, RefusedError
from bakeoff.gateway.client import Gateway
from bakeoff.gateway.secrets import Redactor
from bakeoff.grading.interface import Computation, JudgeQuestion, RunResources, UnreadableError
from bakeoff.grading.judge import Judge
from bakeoff.grading.trial_grading import TrialGrader
from bakeoff.leaderboard.results import result_of, stored_gradings
from bakeoff.loading.config import read_environment
from bakeoff.runner.default_judge import DefaultJudge
from bakeoff.runner.request import RunContext
from bakeoff.scheduler.dispatch import Scheduler, run_together
from bakeoff.scheduler.model_state import ModelState, TrialState
from bakeoff.store.writer import RunWriter
from bakeoff.tools.query import memory_for
from bakeoff.tools.sandbox.pool import Sandbox
from bakeoff.values.phrases import counted


def awaits_verdicts(result: Result, manifest: Manifest) -> bool:
    return bool(result.outcome) and (result.task is None or (not result.sure and manifest.may_read_answers))


class RunGrader:
    """`gateway` is the named judge's. The default judge's is opened when first needed, and closes with `opened`."""

    def __init__(
        self,
        writer: RunWriter,
        scheduler: Scheduler,
        context: RunContext,
        opened: AsyncExitStack,
        gateway: Gateway | None,
        *,
        no_judge: bool = False,
    ) -> None:
        self._writer, self._scheduler, self._host, self._gateway = writer, scheduler, context, gateway
        self._cases = {case.id: (task, case) for task in writer.run().tasks() for case in task.cases}
        self._named = writer.manifest.judge
        self._name = self._named.name if self._named else None
        self._no_judge = no_judge or (writer.manifest.options.no_judge and not self._named)
        self._judge_state: ModelState | None = None
        tasks, agent = writer.run().tasks(), writer.manifest.agent
        parts = [*writer.manifest.candidates, *([agent.program] if agent else ())]
        self._redact = Redactor(read_environment(), [*parts, *(tool for task in tasks for tool in task.tools)])
        sandbox = Sandbox(2 * memory_for(tasks))  # comparing tables opens two copies
        self._workspace = RunResources(writer.data_dir, sandbox, self._redact.by_tag())
        opened.push_async_callback(self._workspace.sandbox.close)
        self.default_judge = DefaultJudge(writer, scheduler, context, opened)
        self._deferred: list[TrialGrader] = []  # graded by a guess, since the default judge could not be chosen yet
        self.refused = False  # whether the provider refused the judge's key or name

    @property
    def halted(self) -> dict[str, str]:
        """The judge's entry in the manifest's `halted`."""
        judge = self._judge_state
        return {f"{judge.name} (judge)": judge.stop_reason} if judge and judge.stop_reason else {}

    def grades_at_once(self, case: str) -> bool:
        """If not, grading waits until no call is being timed, so that its CPU is never charged to a model.

        A race needs scores as they come, and under a budget a trial's judging must be paid before the next trial.
        """
        options, rubric = self._writer.manifest.options, self._cases[case][1].rubric
        return options.race or rubric.needs_judge or (options.budget is not None and not self._no_judge)

    async def grade_now(self, trial: Trial, records: Sequence[Event], state: TrialState) -> list[Result]:
        """This trial's result, and then those of any that were waiting for a judge."""
        task, case = self._cases[trial.case]
        grading = TrialGrader(task, case, Transcript(trial, case.prompt, lambda: records), (), None)
        if not (self._named or self._no_judge or self.default_judge.knows_the_cheapest):
            grade = await self._grade(grading, state, judged=False)
            self._deferred += [] if grade.sure else [grading]
            return [result_of(trial, grade)]
        return [result_of(trial, await self._grade(grading, state)), *await self.grade_deferred()]

    async def grade_deferred(self) -> list[Result]:
        deferred, self._deferred = self._deferred, []
        return [result_of(each.transcript.trial, await self._grade(each, None)) for each in deferred]

    async def grade_stored(self, wanted: Callable[[TrialKey], bool], *, anew: bool = False) -> None:
        """With `anew`, a user's grading function is called again even if its result is stored."""
        run, judge = self._writer.run(), self._name
        stored = run.grades(judge) if anew else {}
        open_keys: dict[TrialKey, bool] = {}  # and whether a judge is needed
        for grading in stored_gradings(run, judge, wanted):
            key = grading.transcript.trial.key
            if questions := self._open_questions(grading, anew=anew):
                open_keys[key] = any(isinstance(question, JudgeQuestion) for question in questions)
            elif (grade := grading.grade(judge)) != stored.get(key):
                self._writer.append(grade)
        if any(open_keys.values()) and (chosen := await self._judge()):
            self._host.observer.warn(
                f"Asking {chosen[0].name} for verdicts on {counted(sum(open_keys.values()), 'trial')}."
            )
        gradings = stored_gradings(self._writer.run(), judge, open_keys.__contains__) if open_keys else iter(())

        async def work(gradings: Iterator[TrialGrader]) -> None:
            for grading in gradings:
                await self._grade(grading, None, anew=anew)

        async with run_together() as group:
            for _ in range(min(self._writer.manifest.options.concurrency, len(open_keys))):
                group.create_task(work(gradings))

    def _open_questions(self, grading: TrialGrader, *, anew: bool = False) -> list[JudgeQuestion | Computation]:
        def is_open(question: JudgeQuestion | Computation) -> bool:
            if isinstance(question, Computation):
                return anew or not grading.is_answered(question.id)
            return not (self._no_judge or grading.is_answered(question.id))

        return list(filter(is_open, grading.questions().values()))

    async def _grade(
        self, grading: TrialGrader, state: TrialState | None, *, judged: bool = True, anew: bool = False
    ) -> Grade:
        """Code's part is in a thread, so that a huge answer can't stall the calls that are being timed."""
        asked: set[str] = set()  # a reply may lead to a further question
        while questions := [
            each for each in await asyncio.to_thread(self._open_questions, grading, anew=anew) if each.id not in asked
        ]:
            asked.update(each.id for each in questions)
            for computation in (each for each in questions if isinstance(each, Computation)):
                await self._compute(computation, grading)
            if judged and (for_a_judge := [each for each in questions if isinstance(each, JudgeQuestion)]):
                await self._ask(for_a_judge, grading, state)
        grade = await asyncio.to_thread(grading.grade, self._name)
        self._writer.append(grade)
        return grade

    async def _judge(self) -> tuple[ModelSpec, Gateway] | None:
        if self._named:
            return (self._named, self._gateway) if self._gateway else None
        return await self.default_judge.choose()

    async def _compute(self, computation: Computation, grading: TrialGrader) -> None:
        try:
            fields = {"readable": True, **(await computation.run(self._workspace))._asdict()}
        except UnreadableError as error:
            fields = {"readable": False, "explanation": str(error)}
        self._record(grading, None, computation.id, fields | {"explanation": self._redact(str(fields["explanation"]))})

    async def _ask(self, questions: Sequence[JudgeQuestion], grading: TrialGrader, state: TrialState | None) -> None:
        if not (chosen := await self._judge()):
            return
        spec, gateway = chosen
        model = self._judge_state = self._scheduler.state_of(spec, "judge")
        judge = Judge(spec.name, gateway, partial(self._scheduler.limiter, model, state or TrialState(model)))
        verdicts: list[Verdict] = []

        async def ask(question: JudgeQuestion) -> None:
            try:
                async for fields in judge.ask(question):
                    verdicts.append(self._record(grading, spec.name, question.id, fields))
            except (RefusedError, HaltedError) as error:
                self.refused |= isinstance(error, RefusedError)
                self._scheduler.stop_model(model, str(error))

        model.open_trials += 1
        async with run_together() as group:
            for question in () if model.stop_reason else questions:
                group.create_task(ask(question))
        if verdicts and not any(verdict.replied for verdict in verdicts) and model.is_down_after_outage():
            self._scheduler.stop_model(model, verdicts[-1].explanation)
        model.open_trials -= 1

    def _record(self, grading: TrialGrader, judge: str | None, question: str, fields: dict[str, Any]) -> Verdict:
        verdict = Verdict(**grading.transcript.trial.key._asdict(), judge=judge, question=question, **fields)
        self._writer.append(verdict)
        grading.add(verdict)
        return verdict
