"""The base classes of graders.

Whatever costs money or runs code is a question, whose result is stored. So `grade` itself is pure.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from pydantic import JsonValue

from bakeoff.domain.base import digest
from bakeoff.domain.grade import Evidence, Score, Verdict
from bakeoff.domain.task import Case, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import JsonObject
from bakeoff.tools.sandbox.pool import Sandbox
from bakeoff.values.words import shortened

Verdicts = Mapping[str, Verdict]  # by the question's id


class UnreadableError(Exception):
    """A reply or result that can't be used. The message tells the judge, or the user, what to mend."""


class QuestionResult(NamedTuple):
    """What is stored of the answer to a question."""

    explanation: str = ""
    met: bool | None = None
    content: JsonObject = {}


class JudgeQuestion(NamedTuple):
    """For a judge. `read` takes the reply's JSON, and raises UnreadableError or a lookup error if it is bad."""

    id: str
    system: str
    user: str
    read: Callable[[JsonObject], QuestionResult]
    tries: int = 3

    @classmethod
    def of(cls, system: str, user: str, read: Callable[[JsonObject], QuestionResult]) -> "JudgeQuestion":
        """Keyed by its text, so a stored reply is reused until the text changes."""
        return cls(digest([system, user])[:16], system, user, read)


class RunResources(NamedTuple):
    """What a computation may use of the run."""

    data_dir: Path
    sandbox: Sandbox
    secrets: Mapping[str, str]  # by the tags in `Trial.hidden`


class Computation(NamedTuple):
    """A question that code answers, but that is not pure: it runs a user's function, say."""

    id: str
    run: Callable[[RunResources], Awaitable[QuestionResult]]


class Grader:
    """One kind of grading, for one trial."""

    name: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when the same answer could get another score

    def __init__(self, task: Task, case: Case, transcript: Transcript) -> None:
        self.task, self.case, self.transcript = task, case, transcript

    def questions(self, verdicts: Verdicts) -> Sequence[JudgeQuestion | Computation]:
        """The questions that it needs, given the replies so far. Those that have a reply are not asked again."""
        return ()

    def grade(self, verdicts: Verdicts) -> Score:
        raise NotImplementedError

    def explain(self, score: Score, verdicts: Verdicts) -> Iterable[Evidence]:
        """For `show` and the report: the stored evidence, and any that is too long to store twice."""
        return score.evidence

    def score(self, value: float | None, summary: str, **fields: Any) -> Score:
        return Score(grader=self.name, version=self.version, value=value, summary=summary, **fields)


class Expectation(Grader):
    """A grader that is a key of `expect` in a task file."""

    about: ClassVar[str]  # for the task file's JSON Schema
    written_as: ClassVar[Any] = str  # the type that the task file's value is held to

    @classmethod
    def prepare(cls, written: Any, folder: Path) -> JsonValue:
        """What the run stores of the task file's value. Raises InputError before any money is spent."""
        prepared: JsonValue = written
        return prepared

    @property
    def expected(self) -> Any:
        return self.case.rubric.expect[self.name]


def why_unanswered(verdict: Verdict | None) -> str:
    if verdict is None:
        return "The judge has not been asked."
    if verdict.judge is None:
        return verdict.explanation
    if verdict.replied:
        return f"The judge's reply could not be read: {shortened(verdict.explanation) or 'it was empty'}"
    return f"The judge gave no reply: {verdict.explanation}"
