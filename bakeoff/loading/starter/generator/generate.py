"""Tries each question template on the tables, and keeps the questions that make good cases."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product

import duckdb

from bakeoff.datasets.foreign_keys import ForeignKey
from bakeoff.datasets.formats import table_name
from bakeoff.datasets.profile import TableProfile
from bakeoff.errors import InputError
from bakeoff.loading.starter.generator import aggregate_questions, join_questions, time_questions
from bakeoff.loading.starter.generator.question_builder import (
    GeneratorState,
    NotApplicableError,
    QuestionBuilder,
    Template,
    require,
)
from bakeoff.loading.starter.generator.subjects import SubjectTable, find_subjects
from bakeoff.loading.starter.generator.table_links import TableLink, find_links, split_names
from bakeoff.loading.starter.task_text import StarterCase

MAX_CASES = 100
ENOUGH_CASES = 60
_MAX_ROWS = 25
_ATTEMPTS = 10
_TEMPLATES = [
    (topic, template)
    for module in (aggregate_questions, time_questions, join_questions)
    for topic, templates in module.TEMPLATES.items()
    for template in templates
]


def generate_cases(
    connection: duckdb.DuckDBPyConnection,
    tables: Sequence[TableProfile],
    titles: Mapping[str, str],
    declared: Sequence[ForeignKey],
) -> tuple[list[StarterCase], list[TableLink]]:
    """The same data gives the same questions. `titles` has each table's name as its file or database spells it."""
    named = split_names([table for table in tables if table.rows], titles)
    links = find_links(connection, named, declared)
    generator = _Generator(GeneratorState(connection), find_subjects(connection, named, links))
    # Traps and new families come first. A family gets a third variant only while there are too few cases.
    for variants, most in ((1, MAX_CASES), (1, MAX_CASES), (1, MAX_CASES), (2, MAX_CASES), (3, ENOUGH_CASES)):
        shuffled = generator.state.random.sample(_TEMPLATES, len(_TEMPLATES))
        for topic, template in sorted(shuffled, key=lambda each: each[0] != "trap"):
            if len(generator.questions) < most:
                generator.add(topic, template, variants)
    return sorted(generator.questions, key=lambda question: question.id), links


class _Generator:
    def __init__(self, state: GeneratorState, subjects: list[SubjectTable]) -> None:
        self.state = state
        self.subjects = subjects
        self.questions: list[StarterCase] = []
        self._families: Counter[str] = Counter()
        self._seen: set[object] = set()

    def add(self, topic: str, template: Template, variants: int) -> None:
        """A family is one template on one table, whatever its columns and values."""
        for subject, _ in product(sorted(self.subjects, key=self._priority), range(_ATTEMPTS)):
            family = table_name(f"{subject.table.profile.name} {template.__name__}").replace("_", "-")
            if self._families[family] >= variants:
                continue
            builder = QuestionBuilder(self.state, subject)
            try:
                prompt, sql = template(builder)
                self._require_good_case(builder, prompt, sql)
            except (NotApplicableError, InputError):  # such as a sum that overflows
                continue
            self._families[family] += 1
            self.state.uses.update([subject, *builder.picked])
            number = f"-{self._families[family]}" * (self._families[family] > 1)
            tags = [f"kind:{topic}", *["join"] * bool(re.search(r"\bJOIN \w+ AS|\bEXISTS\b", sql))]
            prompt = " ".join([prompt, *dict.fromkeys(builder.notes)])
            self.questions.append(StarterCase(family + number, prompt, tags, sql, family=family))
            return

    def _priority(self, subject: SubjectTable) -> float:
        """Lowest goes first. Tables with more rows and more to ask get more of the questions."""
        interest = math.log(subject.rows + 1) * (
            0.3 + 2 * any(each.distinct > 3 for each in subject.measures) + bool(subject.times)
        )
        return (self.state.uses[subject] + 1) / interest**2

    def _require_good_case(self, builder: QuestionBuilder, prompt: str, sql: str) -> None:
        """Refuses an answer that could be guessed, is too long to check, or repeats an earlier case's."""
        rows = self.state.rows(sql)
        require(0 < len(rows) <= _MAX_ROWS and all(cell is not None for row in rows for cell in row))
        last = {row[-1] for row in rows}
        require(len(last) > 1 if len(rows) > 1 else last.isdisjoint({0, 1, 100} if len(rows[0]) == 1 else {0}))
        require(rows != ((builder.subject.rows,),) or "WHERE" not in sql)
        if builder.where:
            matching = builder.row_count()
            require(max(2, 1.5 * len(rows), min(10, builder.subject.rows / 50)) <= matching < builder.subject.rows)
            require("BETWEEN" not in sql or "DATE" in sql or rows != ((matching,),))
        answer = frozenset(
            tuple(f"{cell:.9g}" if isinstance(cell, float) else str(cell) for cell in row) for row in rows
        )
        require(self._seen.isdisjoint({answer, prompt}))
        self._seen |= {answer, prompt}
