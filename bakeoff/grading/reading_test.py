"""The reading test: a dozen answers with known readings. A model must get all right to be the default judge."""

from collections.abc import Sequence
from typing import NamedTuple

from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import ColumnKind, Truth
from bakeoff.domain.trial import Answer, JsonObject
from bakeoff.grading.interface import JudgeQuestion
from bakeoff.grading.tables.grids import read_answer
from bakeoff.grading.tables.judge_reading import JudgeReading
from bakeoff.grading.tables.truth import TruthIndex


class ReadingTestItem(NamedTuple):
    asked: str
    answer: str
    columns: dict[str, ColumnKind]
    reading: Sequence[Sequence[Cell]] | str  # the rows that it gives, or its status

    @property
    def question(self) -> JudgeQuestion:
        question = self._reader().question
        assert question
        return question

    def is_read_rightly(self, reply: JsonObject) -> bool:
        if isinstance(self.reading, str):
            return bool(reply["results"][0]["status"] == self.reading)
        [diff] = self._reader().diffs(reply, {}).values()
        return diff.is_whole

    def _reader(self) -> JudgeReading:
        truth = Truth(
            columns=tuple(self.columns),
            kinds=tuple(self.columns.values()),
            rows=() if isinstance(self.reading, str) else tuple(map(tuple, self.reading)),
            key=tuple(name for name, kind in self.columns.items() if kind not in ("integer", "number")),
            multiset=True,
        )
        document = read_answer(Answer(text=self.answer))
        return JudgeReading([("user", self.asked)], document, {"": TruthIndex(truth, self.asked)})


ITEMS: tuple[ReadingTestItem, ...] = (
    ReadingTestItem(
        "How many parcels were late?",
        "My first count was 318, but it had duplicates. Without them, **296** of the 5,204 parcels were late.",
        {"n": "integer"},
        [[296]],
    ),
    ReadingTestItem(
        "What did we spend on fuel?",
        "Fuel cost $18,440.20. Leaving out the leased vans would give $15,012.75, but I think they belong in it.",
        {"total": "number"},
        [[18440.2]],
    ),
    ReadingTestItem(
        "Which gate had the most delays?",
        "| Gate | Delays |\n|---|--:|\n| Elm | 31 |\n| Fir | 74 |\n| Oak | 52 |\n\nFir had most, well ahead of Oak.",
        {"gate": "text"},
        [["Fir"]],
    ),
    ReadingTestItem(
        "How many visits did each clinic have?",
        "Of 730 visits, 402 were at Hilltop. Quayside, up from 150 last year, had 211, and 117 had no clinic recorded.",
        {"clinic": "text", "visits": "integer"},
        [["Hilltop", 402], ["Quayside", 211], [None, 117]],
    ),
    ReadingTestItem(
        "What share of claims were paid?",
        "It is either 61.2% or 74.9%, depending on whether withdrawn claims count. I can't tell which you need.",
        {"pct": "number"},
        "conflict",
    ),
    ReadingTestItem(
        "What was the 30 day return rate?",
        "The orders table has 9,120 rows, but I found no record of returns, so I could not work out a 30 day rate.",
        {"rate": "number"},
        "none",
    ),
    ReadingTestItem(
        "What is the average wait in minutes, by line?",
        "| Line | Trips | Wait |\n|---|--:|--:|\n| Red | 900 | 6.4 |\n| Blue | 300 | 9.2 |\n| Network | 1,200 | 7.1 |",
        {"line": "text", "avg_wait": "number"},
        [["Red", 6.4], ["Blue", 9.2]],
    ),
    ReadingTestItem(
        "Which suppliers missed a delivery?",
        "Amberly and Tarn Foods each missed one. Wexcombe came close, but was never late.",
        {"supplier": "text"},
        [["Amberly"], ["Tarn Foods"]],
    ),
    ReadingTestItem(
        "Did the east plant make more than the west one?",
        "The west plant made 8,310 units against the east's 7,955, so it did not.",
        {"east_more": "boolean"},
        [[False]],
    ),
    ReadingTestItem(
        "How many members joined in each month of Q1 2024?",
        "Sign-ups fell to 44 in March from 58 in February, after 51 in January. That is 153 for the quarter.",
        {"month": "text", "joined": "integer"},
        [["2024-01", 51], ["2024-02", 58], ["2024-03", 44]],
    ),
    ReadingTestItem(
        "How many tonnes did we ship in May?",
        "We shipped **912 tonnes** in May.\n\n| Month | Tonnes shipped |\n|---|--:|\n| April | 790 |\n| May | 864 |",
        {"tonnes": "integer"},
        "conflict",
    ),
    ReadingTestItem(
        "Who sold the most, and how much?",
        "Although Mira closed the most deals (41), Osei sold the most: $96,300 against her $88,150.",
        {"seller": "text", "sales": "integer"},
        [["Osei", 96300]],
    ),
)
