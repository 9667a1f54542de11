"""`expect: {python: grade.py:grade}`: the user's own function scores the trial. Its result is stored."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from bakeoff.domain.base import digest
from bakeoff.domain.grade import Score
from bakeoff.errors import InputError
from bakeoff.grading.interface import Computation, Expectation, QuestionResult, RunResources, UnreadableError, Verdicts
from bakeoff.tools.calling import call_function
from bakeoff.tools.functions import load_function, source_digest
from bakeoff.values.words import shortened

SECONDS = 60


class FunctionGrader(Expectation):
    name = "python"
    about = "file.py:function, which takes the trial as a dict and returns a bool, 0-100, or {score, reason}."

    @classmethod
    def prepare(cls, written: str, folder: Path) -> JsonValue:
        file, _, function = written.replace("\\", "/").rpartition(":")
        if not (file.endswith(".py") and function.isidentifier()):
            raise InputError(f"{written!r} names no function. Write it as file.py:function.")
        load_function(folder / file, function)
        return {"file": file, "function": function, "source": source_digest(folder / file)}

    def questions(self, verdicts: Verdicts) -> Sequence[Computation]:
        return [Computation(self._id, self._call)]

    def grade(self, verdicts: Verdicts) -> Score:
        verdict = verdicts.get(self._id)
        if verdict is None or not verdict.readable:
            why = verdict.explanation if verdict else f"{self._name} has not been called."
            return self.score(None, why, missing=(self._id,))
        value = verdict.content["score"]
        summary = verdict.explanation or f"{self._name} gave {value:g}"
        return self.score(value, summary, zero=None if value else "wrong")

    @property
    def _id(self) -> str:
        return digest([self.name, self.expected])[:16]

    @property
    def _name(self) -> str:
        return f"{self.expected['file']}:{self.expected['function']}"

    async def _call(self, resources: RunResources) -> QuestionResult:
        path, mend = Path(self.task.folder, self.expected["file"]), "Mend it, then run `bakeoff regrade`."
        try:
            function = load_function(path, self.expected["function"])
        except InputError as error:
            raise UnreadableError(str(error)) from None
        if source_digest(path) != self.expected["source"]:
            raise UnreadableError(f"{path} changed since the other trials were graded. Run `bakeoff regrade`.")
        try:
            async with asyncio.timeout(SECONDS) as limit:
                result = await call_function(function, self._trial())
        except Exception as error:
            raised = f"raised {type(error).__name__}: {shortened(str(error), 200)}"
            failure = f"took over {SECONDS} s" if limit.expired() else raised
            raise UnreadableError(f"{self._name} {failure}. {mend}") from None
        value, reason = (result.get("score"), result.get("reason")) if isinstance(result, dict) else (result, None)
        value = getattr(value, "item", lambda: value)()  # NumPy's and pandas' scalars
        if not isinstance(value, int | float) or not 0 <= value <= 100:
            raise UnreadableError(
                f"{self._name} returned {shortened(repr(result))}, not a bool or a score from 0 to 100. {mend}"
            )
        score = 100 * value if isinstance(value, bool) else value
        return QuestionResult(shortened(str(reason or ""), 2000), content={"score": score})

    def _trial(self) -> dict[str, Any]:
        transcript = self.transcript
        return {
            "case": self.case.id,
            "prompt": transcript.question,
            "text": transcript.answer.text,
            "canvases": [canvas.model_dump(mode="json") for canvas in transcript.answer.canvases],
            "messages": [{"role": turn.role, "content": turn.text} for turn in transcript.turns],
            "calls": [call._asdict() for call in transcript.calls],
        }
