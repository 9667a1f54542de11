"""`expect: {label: billing}`: the reply is that label, and nothing else."""

import json
import re
import unicodedata
from collections.abc import Sequence

from bakeoff.domain.grade import Score
from bakeoff.domain.trial import JsonObject
from bakeoff.grading.interface import Expectation, JudgeQuestion, QuestionResult, UnreadableError, Verdicts
from bakeoff.grading.prompts import QUOTING, quoted
from bakeoff.values.words import shortened

_DECORATION = " \t\n\"'`*_“”‘’«»"
_SYSTEM = f"""\
An assistant was asked to choose a label. You copy out the one that it chose. You do not know the right one.

{QUOTING}

Copy the whole label as the answer writes it, with any "not" or "non" that is part of the choice. If the answer gives \
several labels or does not choose, the label is null.

Reply with one JSON object and nothing else: {{"label": "…"}}"""


class LabelGrader(Expectation):
    name = "label"
    about = "The reply is this label, apart from case, quotes, emphasis and a final stop."

    def questions(self, verdicts: Verdicts) -> Sequence[JudgeQuestion]:
        text, label = self.transcript.answer.text, _bare(self.expected)
        # Ask only if the label appears as a whole word: not_spam does not mention spam.
        mentioned = re.search(rf"(?<![\w-]){re.escape(label)}(?![\w-])", _bare(text.replace("__", " ")))
        if _bare(text) == label or not mentioned:
            return []
        shown = quoted([(message.role, message.content) for message in self.transcript.prompt], text)
        return [JudgeQuestion.of(_SYSTEM, shown, self._read)]

    def grade(self, verdicts: Verdicts) -> Score:
        asked = [verdicts.get(question.id) for question in self.questions(verdicts)]
        reading = next((verdict for verdict in asked if verdict and verdict.readable), None)
        given = str(reading.content["label"] or "") if reading else self.transcript.answer.text
        right = _bare(given) == _bare(self.expected)
        wrong = (
            f"The answer gives {json.dumps(shortened(given), ensure_ascii=False)}" if given else "No one label is given"
        )
        return self.score(
            100 * right,
            "Right label" if right else f'{wrong}, but it should be "{self.expected}"',
            sure=not asked or reading is not None,
            zero=None if right else "wrong" if given else "missing",
            read=shortened(given),
            read_by=reading and reading.judge,
        )

    def _read(self, reply: JsonObject) -> QuestionResult:
        label = reply["label"]
        if label is not None and _bare(str(label)) not in _bare(self.transcript.answer.text):
            raise UnreadableError("The answer does not hold that label. Only copy.")
        return QuestionResult(content={"label": label})


def _bare(text: str) -> str:
    text = re.sub(r"^```\w*\n", "", unicodedata.normalize("NFKC", text).strip()).replace("\\_", "_")
    return " ".join(text.strip(_DECORATION).removesuffix(".").strip(_DECORATION).casefold().split())
