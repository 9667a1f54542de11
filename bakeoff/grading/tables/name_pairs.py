"""The judge's second question: which of an answer's names are the truth's, spelt another way."""

import json
from collections.abc import Iterable, Iterator

from bakeoff.domain.trial import JsonObject
from bakeoff.grading.interface import JudgeQuestion, QuestionResult
from bakeoff.grading.prompts import QUOTING, quoted
from bakeoff.grading.tables.compare import TruthDiff
from bakeoff.grading.tables.keys import KeyColumn, UnknownName
from bakeoff.grading.tables.measures import NameMeasure

_MOST_NAMES = 100
_MISSING_GROUP = "(the group that has no value)"
_SYSTEM = f"""\
You decide which names in two lists are the same thing, spelt another way: a short or long form, an abbreviation, a \
plural, a translation, a slip of the pen. Pair two only if a careful reader would be certain. Names that merely share \
a word are different things: North is never North East, and Model 3 is never Model 30. Most lists have no pair.

{QUOTING}

Reply with one JSON object and nothing else: {{"pairs": [[a name from the first list, its match in the second]]}}"""


def pairing_question(asked: str, diffs: Iterable[TruthDiff]) -> JudgeQuestion | None:
    """None unless the answer has names that a truth lacks, and the truth has names that the answer lacks."""
    unmatched = [(one, other) for diff in diffs for one, other in _unmatched(diff) if one and other]
    stated = sorted({name for names, _ in unmatched for name in names})
    wanted = sorted({name for _, names in unmatched for name in names})
    if not stated or max(len(stated), len(wanted)) > _MOST_NAMES:
        return None

    def read(reply: JsonObject) -> QuestionResult:
        pairs = [(one, other) for one, other in reply["pairs"] if one in stated and other in wanted]
        single = [(one, other) for one, other in pairs if sum(one == a or other == b for a, b in pairs) == 1]
        names = {one: None if other == _MISSING_GROUP else other for one, other in single}
        return QuestionResult("; ".join(f"“{one}” is “{other}”" for one, other in single), content={"names": names})

    lists = [json.dumps(names, ensure_ascii=False) for names in (stated, wanted)]
    return JudgeQuestion.of(
        _SYSTEM, quoted([("question", asked), ("first-list", lists[0]), ("second-list", lists[1])]), read
    )


def _unmatched(diff: TruthDiff) -> Iterator[tuple[list[str], list[str]]]:
    """For each column of names: those stated that the truth lacks, and the truth's that are not stated."""
    for at, key in enumerate(diff.index.keys):
        if type(key) is KeyColumn:  # dates and numbers are figures, which a judge never sees
            stated = {record[at] for table in diff.tables for record in table.layout.keys}
            unknown = [part.text for part in stated if isinstance(part, UnknownName)]
            yield unknown, [_MISSING_GROUP if part is None else str(part) for part in key.values - stated]
    for mismatch in diff.mismatches:
        measure = mismatch.match.measure if mismatch.match else None
        if mismatch.row is not None and isinstance(measure, NameMeasure) and type(measure.names) is KeyColumn:
            part = measure.read(mismatch.stated)
            yield [part.text] if isinstance(part, UnknownName) else [], [measure.show(mismatch.row)]
