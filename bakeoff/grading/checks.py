"""Must and must-not checks: reported beside the score, and able to bar a model from being the default."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial

from bakeoff.domain.base import digest
from bakeoff.domain.credentials import REDACTED
from bakeoff.domain.grade import CheckResult, Evidence, Mark, Score
from bakeoff.domain.rubric import Check
from bakeoff.grading.calls import calls_that_worked
from bakeoff.grading.criteria import criterion_id, criterion_questions, explanation, is_met, why_missing
from bakeoff.grading.interface import (
    Computation,
    Grader,
    JudgeQuestion,
    QuestionResult,
    RunResources,
    UnreadableError,
    Verdicts,
)
from bakeoff.grading.patterns import SECONDS, is_found
from bakeoff.grading.prompts import answer_as_text, canvas_as_text
from bakeoff.values.words import shortened


class ChecksGrader(Grader):
    name = "checks"

    def questions(self, verdicts: Verdicts) -> Sequence[JudgeQuestion | Computation]:
        checks = self.case.rubric.checks
        # A search's result is stored, so a regrade needs the secret only for a new pattern.
        searches = [
            Computation(_search_id(check), partial(self._search_with_secrets, check))
            for check in checks
            if check.pattern and self.transcript.trial.hidden and self._happened(check, verdicts) is None
        ]
        return [*criterion_questions(self.transcript, [one.criterion for one in checks if one.criterion]), *searches]

    def grade(self, verdicts: Verdicts) -> Score:
        checks = self.case.rubric.checks
        found = [self._happened(check, verdicts) for check in checks]
        results = tuple(
            CheckResult(name=check.name, blocking=check.blocking, passed=None if did is None else did == check.must)
            for check, did in zip(checks, found, strict=True)
        )
        # A pattern that can't be decided holds the score back only if it could bar the model.
        open_checks = [
            one for one, did in zip(checks, found, strict=True) if did is None and (one.criterion or one.blocking)
        ]
        unsearched = next((self._why_undecided(check, verdicts) for check in open_checks if check.pattern), None)
        unjudged = [check.criterion for check in open_checks if check.criterion]
        why = unsearched or (why_missing(unjudged, verdicts) if unjudged else "")
        missing = tuple(criterion_id(check.criterion or check.name) for check in open_checks)
        return self.score(None, why, checks=results, missing=missing)

    def explain(self, score: Score, verdicts: Verdicts) -> Iterator[Evidence]:
        for result, check in zip(score.checks, self.case.rubric.checks, strict=False):
            mark: Mark = "unknown" if result.passed is None else "good" if result.passed else "bad"
            # "Passed" beside the name of what is forbidden would read as if the answer had done it.
            state = "No verdict" if result.passed is None else "It did" if result.passed == check.must else "It did not"
            if check.criterion:
                why = explanation(check.criterion, verdicts)
            elif check.call:
                why = f"{check.call} was {'not ' * (result.passed != check.must)}called{' without error' * check.must}."
            elif result.passed is None:
                why = self._why_undecided(check, verdicts)
            else:
                why = f"The pattern is {check.pattern}"
            text = f"{'Must' if check.must else 'Must not'}{' (blocking)' * check.blocking}: “{check.name}”. {state}."
            yield Evidence(text=text, mark=mark, details=(why,))

    def _happened(self, check: Check, verdicts: Verdicts) -> bool | None:
        if check.call:  # a forbidden call counts even if it failed
            calls = calls_that_worked(self.transcript) if check.must else self.transcript.calls
            return any(call.name == check.call for call in calls)
        if check.pattern is None:
            return is_met(check.criterion or "", verdicts)
        if self.transcript.trial.hidden:
            verdict = verdicts.get(_search_id(check))
            return verdict.met if verdict else None
        return is_found(check.pattern, self._texts(check))

    async def _search_with_secrets(self, check: Check, resources: RunResources) -> QuestionResult:
        """A pattern may be there to catch a leaked key, which the stored answer no longer holds."""
        tags, pattern = self.transcript.trial.hidden, check.pattern or ""
        if not all(tag in resources.secrets for tag in tags):
            raise UnreadableError(
                "A secret was hidden in this answer, and the pattern must see it. "
                "Set the variables that the run had, then run `bakeoff regrade`."
            )
        texts = {text.replace(REDACTED, resources.secrets[tag]) for text in self._texts(check) for tag in tags}
        if (found := await asyncio.to_thread(is_found, pattern, sorted(texts))) is None:
            raise UnreadableError(_too_slow(pattern))
        return QuestionResult(met=found)

    def _why_undecided(self, check: Check, verdicts: Verdicts) -> str:
        if not self.transcript.trial.hidden:
            return _too_slow(check.pattern or "")
        verdict = verdicts.get(_search_id(check))
        return verdict.explanation if verdict else "The pattern has not been tried yet. Run `bakeoff regrade`."

    def _texts(self, check: Check) -> list[str]:
        transcript = self.transcript
        texts = [answer_as_text(transcript.answer)]
        texts += (turn.said for turn in transcript.user_turns)
        if not check.must:  # a user also sees what is written beside a tool call, and a canvas that is then replaced
            texts += [turn.text for turn in transcript.turns[len(transcript.prompt) :] if turn.role == "assistant"]
            texts += map(canvas_as_text, transcript.answer.canvases)
        return [text for text in dict.fromkeys(texts) if text or text is texts[0]]


def _search_id(check: Check) -> str:
    return digest(["pattern", check.pattern, check.must])[:16]


def _too_slow(pattern: str) -> str:
    return (
        f"The pattern {shortened(pattern)} took over {SECONDS:g} s on this answer. "
        "Rewrite it so that no repeat stands inside another, then run `bakeoff regrade`."
    )
