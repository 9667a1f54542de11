"""What a question template uses to pick columns and values, and to write their SQL and English."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

import duckdb

from bakeoff.datasets.connection import literal
from bakeoff.datasets.formats import table_name
from bakeoff.datasets.query_result import fetch_rows
from bakeoff.loading.starter.generator.english import plural, quoted
from bakeoff.loading.starter.generator.subjects import Dimension, MeasureColumn, SubjectTable, Term, sql_name

T = TypeVar("T")
PromptAndSql = tuple[str, str]
# A template's function name is part of the id and family of each case that it makes.
Template = Callable[["QuestionBuilder"], PromptAndSql]

MAX_GROUPS = 12
_CATCH_ALL = re.compile(r"(?i)(others?|unknown|misc\w*|none|no|not|non)\b")
_NUMBERS = {5: "five", 4: "four", 3: "three"}


class NotApplicableError(Exception):
    """The template does not fit this table, or its random picks would make a poor question."""


def require(condition: object) -> None:
    if not condition:
        raise NotApplicableError


@dataclass(frozen=True)
class Aggregate(Term):
    is_count: bool = False

    @property
    def name(self) -> str:
        return alias_of(self)

    @property
    def highest(self) -> str:
        return f"the most {self.phrase.removeprefix('number of ')}" if self.is_count else f"the highest {self.phrase}"


@dataclass
class GeneratorState:
    """What all the questions on one database share."""

    connection: duckdb.DuckDBPyConnection
    random: Random = field(default_factory=lambda: Random(0))
    uses: Counter[object] = field(default_factory=Counter)
    results: dict[str, tuple[tuple[Any, ...], ...]] = field(default_factory=dict)

    def rows(self, sql: str) -> tuple[tuple[Any, ...], ...]:
        """Cached, and cut to 100 rows, which is more than any answer may have."""
        if sql not in self.results:
            self.results[sql] = fetch_rows(self.connection, f"FROM ({sql}) LIMIT 100").rows
        return self.results[sql]


def alias_of(term: Term) -> str:
    return sql_name(table_name(re.sub(r" \(.*\)", "", term.phrase)))


def shown(value: object) -> str:
    """A value in a sentence: bare if it reads as a name or a number."""
    text = str(value)
    return (
        text
        if re.fullmatch(r"\d+|[A-Z][a-zA-Z'&-]+( [A-Z\d][a-zA-Z\d'&-]*)*", text) and text not in ("No", "None")
        else quoted(text)
    )


def sql_constant(value: object) -> str:
    return literal(value) if isinstance(value, str) else str(value)


class QuestionBuilder:
    """One attempt at one question. `notes` collects the sentences that the prompt needs to have only one meaning."""

    def __init__(self, state: GeneratorState, subject: SubjectTable) -> None:
        self.state = state
        self.subject = subject
        self.one, self.many = subject.one, subject.many
        self.rows = state.rows
        self.count = Aggregate(f"number of {self.many}", "count(*)", is_count=True)
        self.notes: list[str] = []
        self.picked: list[object] = []
        self.where: list[Term] = []
        self.hidden_where: list[Term] = []  # conditions that `rows_phrase` does not put into words
        self._dimensions: list[Dimension] = []

    def pick(self, options: Iterable[T]) -> T:
        """A weighted random choice, which favours options that earlier questions have not used."""
        listed = list(options)
        require(listed)
        weights = [getattr(option, "weight", 1) / math.sqrt(1 + self.state.uses[option]) for option in listed]
        [chosen] = self.state.random.choices(listed, weights)
        self.picked.append(chosen)
        return chosen

    def measure(self, test: Callable[[MeasureColumn], object] = bool) -> MeasureColumn:
        return self.pick(filter(test, self.subject.measures))

    def total(self) -> Aggregate:
        return figure_of(self.measure(lambda measure: measure.adds_up))

    def average(self) -> Aggregate:
        return average_of(self.measure(lambda each: each.distinct > 5 or not each.adds_up))

    def figure(self) -> Aggregate:
        """A total or an average, or a count if nothing is measured."""
        return figure_of(self.measure()) if self.subject.measures else self.count

    def additive(self) -> Aggregate:
        """A total or a count, so that the figures of groups add up to the whole."""
        totals = [figure_of(measure) for measure in self.subject.measures if measure.adds_up]
        return self.pick([*totals, self.count] if self.subject.is_entity or not totals else totals)

    def dimension(self, test: Callable[[Dimension], object]) -> Dimension:
        """Picks a column to group or filter by that is independent of earlier picks, unlike a city and its country."""
        chosen = self.pick(each for each in self.subject.dimensions if test(each) and each not in self._dimensions)
        for other in self._dimensions:
            counts = (f"count(DISTINCT {sql})" for sql in (f"({other.sql}, {chosen.sql})", other.sql, chosen.sql))
            filled = f"WHERE {other.sql} IS NOT NULL AND {chosen.sql} IS NOT NULL"
            ((pairs, *singles),) = self.rows(f"SELECT {', '.join(counts)} {self.source(other, chosen)} {filled}")
            require(pairs > 1.1 * max(singles))
        self._dimensions.append(chosen)
        return chosen

    def category(self, most: int = MAX_GROUPS) -> Dimension:
        return self.dimension(lambda each: each.distinct <= most and 2 * each.distinct <= self.subject.rows)

    def entity(self) -> Dimension:
        """A dimension with enough values for a ranking, and several rows for each."""
        return self.dimension(lambda each: 5 < each.distinct <= self.subject.rows / 2.5)

    def require_own_rows(self, *terms: Term) -> None:
        """If all of them come from one parent, the question is about that table and not this one."""
        require(not terms[0].joins or len({term.joins[:1] for term in terms}) > 1)

    def values(self, count: int, most: int = 60) -> tuple[Dimension, list[Any]]:
        """A dimension, and values of it that are common among the rows that pass the filters."""
        by = self.dimension(lambda each: not each.is_private and count <= each.distinct <= most)
        counts = self.rows(self.select([by.sql, "count(*)"], by, tail="GROUP BY 1 ORDER BY 2 DESC, 1"))
        counts = tuple(row for row in counts if row[0] is not None)
        common = [value for value, rows in counts if rows > 1 and not _CATCH_ALL.match(str(value))][:4]
        require(len(counts) > 1 and len(common) >= count)
        return by, self.state.random.sample(common, count)

    def condition(self, most: int = 60) -> Term:
        """A flag, or one value of a dimension that has no more than `most`."""
        flags, others = (sum(term.weight for term in terms) for terms in (self.subject.flags, self.subject.dimensions))
        if self.state.random.random() * (flags + others) < flags:
            return self.pick(flag for flag in self.subject.flags if flag not in self.picked)
        by, [value] = self.values(1, most)
        return equal(by, value)

    def add_filter(self, condition: Term | None = None) -> None:
        """Narrows the question to the rows that meet a condition."""
        self.where.append(condition or self.condition())

    def round_number(self, measure: MeasureColumn, quantile: float) -> float:
        ((value, least),) = self.rows(self.select([f"quantile_disc({measure.sql}, {quantile})", f"min({measure.sql})"]))
        require(value and value > least >= 0)
        rough = float(f"{value:.1g}")
        return rough if abs(rough - value) < (value - least) / 3 else float(f"{value:.2g}")

    @property
    def rows_phrase(self) -> str:
        """Such as "orders in 2025 whose channel is Web"."""
        phrases = sorted((term.phrase for term in self.where), key=lambda phrase: phrase.startswith("whose"))
        return " ".join([self.many, re.sub(r"(whose .*) (whose)", r"\1 and \2", " ".join(phrases))]).strip()

    @property
    def among(self) -> str:
        return f"Among {self.rows_phrase}" if self.where else f"Across all {self.many}"

    def what_is(self, figure: Aggregate, rest: str = "") -> str:
        if not figure.is_count:
            return f"{self.among}, what is the {figure.phrase}{rest}?"
        if self.where and rest:
            return f"{self.among}, how many are there{rest}?"
        return f"How many {self.many} are there{self.rows_phrase.removeprefix(self.many)}{rest}?"

    def ask(self, figure: Aggregate) -> PromptAndSql:
        return self.what_is(figure), self.overall(figure)

    def ask_by(self, by: Dimension, figure: Aggregate) -> PromptAndSql:
        return self.what_is(figure, f" for each {by.phrase}"), self.split(by, figure)

    def ask_top(self, counts: Iterable[int] = _NUMBERS) -> PromptAndSql:
        by, figure = self.entity(), self.additive()
        sql, count = self.top(self.grouped([by], figure, tail="ORDER BY 2 DESC"), counts)
        asked = f"which {count} {plural(by.phrase)} have {figure.highest}"
        return f"{self.among}, {asked}? List them with that figure, highest first.", sql

    def row_count(self) -> int:
        return int(self.rows(self.overall(self.count))[0][0])

    def any_row(self, test: str, *uses: Term) -> bool:
        return bool(self.rows(self.select(["1"], *uses, also=[test])))

    def count_where(self, *tests: str) -> str:
        return self.select([f"count(*) AS {self.count.name}"], also=tests)

    def source(self, *terms: Term) -> str:
        joins = dict.fromkeys(join for term in terms for join in term.joins)
        # A table that one path joins with LEFT JOIN is not joined again for another.
        return "\n".join([f"FROM {self.subject.source}", *(join for join in joins if f"LEFT {join}" not in joins)])

    def select(self, columns: Sequence[str], *uses: Term, tail: str = "", also: Sequence[str] = ()) -> str:
        tests = " AND ".join([*(term.sql for term in (*self.where, *self.hidden_where)), *also])
        parts = [f"SELECT {', '.join(columns)}", self.source(*uses, *self.where), tests and f"WHERE {tests}", tail]
        return "\n".join(part for part in parts if part)

    def overall(self, *figures: Aggregate) -> str:
        return self.select([f"{figure.sql} AS {figure.name}" for figure in figures], *figures)

    def grouped(self, by: Sequence[Dimension], *figures: Aggregate, tail: str = "", named: bool = True) -> str:
        """With `named`, the answer names the groups."""
        columns = [f"{term.sql} AS {alias_of(term)}" for term in (*by, *figures)]
        present = [test for each in by for test in self.present(each)]
        self.notes += [f"Identify each {each.phrase} by {each.shown_as}." for each in by if each.shown_as and named]
        positions = ", ".join(str(place + 1) for place in range(len(by)))
        return self.select(columns, *by, *figures, also=present, tail=f"GROUP BY {positions} {tail}".strip())

    def present(self, by: Dimension) -> list[str]:
        """The condition that leaves out rows with no value of `by`, if there are any. The prompt then says so."""
        if not by.missing or not self.any_row(f"{by.sql} IS NULL", by):
            return []
        self.notes.append(f"Leave out {self.many} {by.lacking}.")
        return [f"{by.sql} IS NOT NULL"]

    def split(self, by: Dimension, *figures: Aggregate) -> str:
        """Every group. If some have no rows, the prompt says what becomes of them."""
        sql = self.grouped([by], *figures, tail="ORDER BY 1")
        require(len(self.rows(sql)) > 1)
        if len(self.rows(sql)) < by.distinct:
            self.notes.append(f"Skip {plural(by.phrase)} that have no {'such ' * bool(self.where)}{self.many}.")
        return sql

    def top(self, ranked: str, counts: Iterable[int] = _NUMBERS) -> tuple[str, str]:
        """The query cut where its last column has no tie, and the number of rows in words."""
        figures = [row[-1] for row in self.rows(ranked)]
        count = next(
            (n for n in counts if len(figures) > n + (n > 1) and clearly_differ(figures[n - 1], figures[n])), 0
        )
        require(count)
        return f"{ranked} LIMIT {count}", _NUMBERS.get(count, "")


def figure_of(measure: MeasureColumn) -> Aggregate:
    if measure.adds_up:
        word = "combined" if "total" in measure.phrase.split() else "total"
        return Aggregate(f"{word} {measure.phrase}", f"sum({measure.sql})")
    return average_of(measure)


def average_of(measure: MeasureColumn) -> Aggregate:
    return Aggregate(f"average {measure.phrase}", f"avg({measure.sql})")


def equal(by: Dimension, value: object) -> Term:
    phrase, predicate = f"whose {by.phrase} is {shown(value)}", f"have {shown(value)} as their {by.phrase}"
    return Term(phrase, f"{by.sql} = {sql_constant(value)}", by.joins, weight=by.weight, predicate=predicate)


def filtered(figure: Aggregate, condition: Term) -> str:
    return f"{figure.sql} FILTER ({condition.sql})"


def clearly_differ(one: object, other: object) -> bool:
    """Whether two figures differ by more than rounding could hide."""
    return (
        isinstance(one, int | float) and isinstance(other, int | float) and not math.isclose(one, other, rel_tol=2e-3)
    )


def format_number(number: float) -> str:
    return f"{number:,.10g}" if abs(number) < 10**10 else f"{number:,.0f}"
