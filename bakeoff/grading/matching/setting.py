"""Setting: what the question, the rubric's other truths and the rest of an answer say about its words."""

import re
from collections import defaultdict
from collections.abc import Sequence

from bakeoff.grading.matching.keys import KeyColumn
from bakeoff.grading.matching.measures import Measure
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.markdown import Line
from bakeoff.grading.reading.words import CALENDAR, Label, stems

_IN_TWO_MINDS = re.compile(
    r"(?:\bunsure|\bunclear|(?:not|n['’]t) (?:sure|certain|tell|determine|know|say)) which\b"
    r"|\b(?:two|different|conflicting) (?:results|answers|versions)\b",
    re.IGNORECASE,
)

Meaning = tuple[frozenset[str], frozenset[str]]  # a label's subject and aspects


class Setting:
    def __init__(self, indexes: Sequence[TruthIndex], lines: Sequence[Line]) -> None:
        self.hedges = any(_IN_TWO_MINDS.search(line.text) for line in lines)
        self._indexes = indexes
        self._synonyms: dict[str, set[Meaning]] = defaultdict(set)
        self.different: set[tuple[Measure, frozenset[str]]] = set()  # a measure, and a subject shown not to be it

    def learn(self, measure: Measure, label: Label) -> None:
        """A header that holds a measure's values in one table names that measure in the others."""
        self._synonyms[measure.name].add((label.subject - CALENDAR, label.aspects))

    def is_synonym(self, measure: Measure, label: Label) -> bool:
        return (label.subject - CALENDAR, label.aspects) in self._synonyms[measure.name]

    def measured_words(self, index: TruthIndex) -> frozenset[str]:
        learnt = (subject for measure in index.measures for subject, _ in self._synonyms[measure.name])
        return frozenset().union(*learnt, *(stems(measure.name) for measure in index.measures))

    def measures_elsewhere(self, index: TruthIndex) -> list[Measure]:
        own = {measure.name for measure in index.measures}
        return [measure for other in self._indexes for measure in other.measures if measure.name not in own]

    def names_a_part(self, text: str, index: TruthIndex) -> bool:
        """Whether a phrase names a value that another truth splits the data by, and the question does not."""
        own = {key.name for key in index.keys}
        keys = [key for other in self._indexes for key in other.keys if type(key) is KeyColumn and key.name not in own]
        named = (text[span.start : span.end] for key in keys for span in key.find(text))
        return any(not stems(name) <= index.asked and not name.isdigit() for name in named)
