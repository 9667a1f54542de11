"""Gets a run's trials their verdicts, and stores their grades."""

import asyncio
from collections.abc import Collection, Sequence

from bakeoff.domain.grade import Grade, Verdict
from bakeoff.domain.trial import Trial, TrialKey
from bakeoff.errors import HaltedError, RefusedError
from bakeoff.gateway.client import Gateway
from bakeoff.grading.grade import grade_trial
from bakeoff.grading.judging.judge import ask_judge
from bakeoff.leaderboard.results import grade_stored, verdicts_by_trial
from bakeoff.scheduler.lane import Account
from bakeoff.scheduler.trials import Scheduler, run_together
from bakeoff.store.writer import RunWriter


class Grader:
    def __init__(self, writer: RunWriter, gateway: Gateway, scheduler: Scheduler) -> None:
        self._writer = writer
        self._gateway = gateway
        self._scheduler = scheduler
        self._cases = writer.run().cases()
        self._concurrency = writer.manifest.options.concurrency
        judge = writer.manifest.judge
        self._judge = judge.name if judge else None
        self._lane = scheduler.judge
        self.refused = False  # the judge's key or name

    @property
    def halted(self) -> dict[str, str]:
        """The judge's entry in the manifest's `halted`."""
        return {f"{lane.name} (judge)": lane.halted} if (lane := self._lane) and lane.halted else {}

    async def ask(self, trial: Trial, account: Account, have: Sequence[Verdict] = ()) -> list[Verdict]:
        """All the verdicts on this trial, after asking the judge for those that it lacks."""
        verdicts, lane = list(have), self._lane
        if lane is None or lane.halted:
            return verdicts

        def record(verdict: Verdict) -> None:
            self._writer.append(verdict)
            verdicts.append(verdict)

        case = self._cases[trial.case]
        lane.open_trials += 1
        try:
            await ask_judge(
                self._gateway, lane.name, trial, case, have, lambda: self._scheduler.pacer(lane, account), record
            )
            asked = verdicts[len(have) :]
            if asked and not any(verdict.replied for verdict in asked) and lane.is_down_after_outage():
                self._scheduler.halt(lane, asked[-1].explanation)
        except RefusedError as error:
            self.refused = True
            self._scheduler.halt(lane, str(error))
        except HaltedError as error:
            self._scheduler.halt(lane, str(error))
        finally:
            lane.open_trials -= 1
        return verdicts

    async def catch_up(self, keys: Collection[TrialKey]) -> None:
        """Asks for the verdicts that these stored trials lack."""
        if self._lane is None or not keys:
            return
        run, account = self._writer.run(), Account(self._lane)
        have = verdicts_by_trial(run, self._judge, keys.__contains__)
        trials = (trial for trial in run.trials() if trial.outcome and trial.key in keys)

        async def work() -> None:
            for trial in trials:
                await self.ask(trial, account, have.pop(trial.key, ()))

        async with run_together() as group:
            for _ in range(self._concurrency):
                group.create_task(work())

    async def grade_now(self, trial: Trial, verdicts: Sequence[Verdict]) -> Grade:
        # In a thread, so that a huge answer can't stall the calls that are being timed.
        grade = await asyncio.to_thread(grade_trial, trial, self._cases[trial.case], verdicts, self._judge)
        self._writer.append(grade)
        return grade

    def grade_the_rest(self) -> None:
        run = self._writer.run()
        done = {key for key, grade in run.grades(self._judge).items() if not grade.missing_verdicts}
        for _, grade in grade_stored(run, self._judge, lambda key: key not in done):
            self._writer.append(grade)
