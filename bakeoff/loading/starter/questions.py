"""Draws a handful of cases from the tables' columns. Each prompt asks for exactly what its truth holds."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import duckdb

from bakeoff.datasets.connection import identifier
from bakeoff.datasets.formats import table_name
from bakeoff.datasets.profile import ColumnProfile, TableProfile
from bakeoff.datasets.query import fetch_rows
from bakeoff.domain.base import Cell
from bakeoff.loading.starter import roles

MAX_CASES = 8
_MAX_PERIODS = 36
_PERIODS = {"month": "%Y-%m", "year": "%Y", "day": "%Y-%m-%d"}
_COUNTS = {5: "five", 4: "four", 3: "three"}
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Question:
    """A case as `init` writes it: with `sql` or with a truth `file`."""

    id: str
    prompt: str
    tags: Sequence[str] = ()
    sql: str | None = None
    file: str | None = None
    ranked_by: str | None = None  # the key column of a truth whose order counts


@dataclass(frozen=True)
class _Figure:
    words: str
    sql: str
    alias: str


def draw_questions(connection: duckdb.DuckDBPyConnection, tables: Sequence[TableProfile]) -> list[Question]:
    """Most are about the table with most to ask; the others get two each while there is room."""
    drawer = _Drawer(connection, [table for table in tables if table.rows])
    best = sorted(drawer.tables, key=lambda t: (not roles.measures(t), not roles.dates(t), -t.rows))
    others = (table for table in best[1:] if len(table.columns) > 1)  # a single column is often a sheet of remarks
    drawn = [drawer.questions(best[0]), *(islice(drawer.questions(table), 2) for table in others)]
    return list({question.id: question for question in islice(chain.from_iterable(drawn), MAX_CASES)}.values())


def example_question(connection: duckdb.DuckDBPyConnection, tables: Sequence[TableProfile]) -> Question:
    """The simplest one, to show how a case is added."""
    table = max(tables, key=lambda table: table.rows).name
    sql = f"SELECT count(*) AS row_count FROM {_Drawer(connection, tables).name(table)}"
    return Question("rows", f"How many rows does the {table} table have?", sql=sql)


class _Drawer:
    def __init__(self, connection: duckdb.DuckDBPyConnection, tables: Sequence[TableProfile]) -> None:
        self.connection = connection
        self.tables = tables
        keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        self.keywords = {word for (word,) in connection.execute(keywords).fetchall()}

    def questions(self, table: TableProfile) -> Iterator[Question]:
        for kind in (self._total, self._splits, self._trends, self._tops, self._joins):
            yield from islice(kind(table), 1)

    def name(self, name: str) -> str:
        """Quoted only where SQL needs it, since people will read and edit these queries."""
        is_plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.lower() not in self.keywords
        return name if is_plain else identifier(name)

    def _figure(self, table: TableProfile, prefix: str = "") -> _Figure:
        for column in roles.measures(table):
            word, function = ("average", "avg") if roles.is_averaged(column) else ("total", "sum")
            alias = f"{word}_{table_name(column.name)}"
            return _Figure(f"{word} {_said(column)}", f"{function}({prefix}{self.name(column.name)})", alias)
        return _Figure("number of rows", "count(*)", "row_count")

    def _total(self, table: TableProfile) -> Iterator[Question]:
        figure = self._figure(table)
        sql = f"SELECT {figure.sql} AS {self.name(figure.alias)} FROM {self.name(table.name)}"
        prompt = f"What is the {figure.words} in the {table.name} table?"
        yield Question(_id(table.name, figure.alias), prompt, ["kind:total"], sql)

    def _splits(self, table: TableProfile) -> Iterator[Question]:
        figure = self._figure(table)
        for column in roles.categories(table):
            if self._has_clear_names(table, column):
                prompt = f"In the {table.name} table, what is the {figure.words} for each {_said(column)}?"
                sql = self._grouped(table, column, self.name(column.name), figure) + " ORDER BY 2 DESC, 1"
                yield Question(_id(table.name, "by", column.name), prompt + _without(column), ["kind:split"], sql)

    def _trends(self, table: TableProfile) -> Iterator[Question]:
        figure = self._figure(table)
        for column in roles.dates(table):
            for period, spelled in _PERIODS.items():
                key = f"strftime({self.name(column.name)}, '{spelled}')"
                ((count,),) = self._rows(f"SELECT count(DISTINCT {key}) FROM {self.name(table.name)}")
                if count in range(2, _MAX_PERIODS + 1):
                    prompt = (
                        f"In the {table.name} table, what is the {figure.words} for each {period} of {_said(column)}?"
                    )
                    sql = self._grouped(table, column, f"{key} AS {self.name(period)}", figure) + " ORDER BY 1"
                    yield Question(_id(table.name, "by", period), prompt + _without(column), ["kind:trend"], sql)
        for column in roles.months(table):
            if column.distinct in range(2, _MAX_PERIODS + 1):
                prompt = f"In the {table.name} table, what is the {figure.words} for each {_said(column)}?"
                sql = self._grouped(table, column, self.name(column.name), figure) + " ORDER BY 1"
                yield Question(_id(table.name, "by", column.name), prompt + _without(column), ["kind:trend"], sql)

    def _tops(self, table: TableProfile) -> Iterator[Question]:
        figure = self._figure(table)
        for column in roles.entities(table):
            if not self._has_clear_names(table, column):
                continue
            ranked = self._grouped(table, column, self.name(column.name), figure) + " ORDER BY 2 DESC, 1"
            values = [row[1] for row in self._rows(f"{ranked} LIMIT {max(_COUNTS) + 1}")]
            for count, word in _COUNTS.items():
                if _stands_clear(values[count - 1], values[count]):
                    prompt = (
                        f"In the {table.name} table, which {word} values of {_said(column)} have the highest "
                        f"{figure.words}? List them from the highest down, each with its {figure.words}."
                    )
                    case, sql = _id(table.name, "top", column.name), f"{ranked} LIMIT {count}"
                    yield Question(case, prompt + _without(column), ["kind:top"], sql, ranked_by=column.name)

    def _joins(self, table: TableProfile) -> Iterator[Question]:
        figure = self._figure(table, prefix="a.")
        for column, other, key in roles.references(table, self.tables):
            joined = (
                f"FROM {self.name(table.name)} AS a JOIN {self.name(other.name)} AS b "
                f"ON b.{self.name(key.name)} = a.{self.name(column.name)}"
            )
            for label in roles.categories(other) or roles.short_lists(other):
                if label is key or not self._has_clear_names(other, label):
                    continue
                cell = f"b.{self.name(label.name)}"
                ((matched,),) = self._rows(f"SELECT count({cell}) {joined}")
                if not isinstance(matched, int) or 2 * matched < table.rows:
                    continue
                where = f"\nWHERE {cell} IS NOT NULL" if label.empty else ""
                sql = f"SELECT {cell}, {figure.sql} AS {self.name(figure.alias)}\n{joined}{where}\nGROUP BY 1"
                prompt = (
                    f"What is the {figure.words} in the {table.name} table for each {_said(label)} in the "
                    f"{other.name} table? They are linked by {_said(column)}."
                )
                if matched < table.rows:
                    prompt += f" Leave out rows that have no {_said(label)}."
                case = _id(table.name, "by", other.name, label.name)
                yield Question(case, prompt, ["kind:join"], f"{sql} ORDER BY 2 DESC, 1")

    def _grouped(self, table: TableProfile, column: ColumnProfile, key: str, figure: _Figure) -> str:
        where = f" WHERE {self.name(column.name)} IS NOT NULL" if column.empty else ""
        return (
            f"SELECT {key}, {figure.sql} AS {self.name(figure.alias)}\nFROM {self.name(table.name)}{where}\nGROUP BY 1"
        )

    def _has_clear_names(self, table: TableProfile, column: ColumnProfile) -> bool:
        """Not if it has both Web and web: a model could fairly count them as one or as two."""
        folded = r"nullif(regexp_replace(lower(name), '[^\pL\pN]', '', 'g'), '')"
        names = f"SELECT DISTINCT CAST({self.name(column.name)} AS VARCHAR) AS name FROM {self.name(table.name)}"
        test = f"count(name) = count(DISTINCT {folded}) AND max(length(name)) <= {_LONGEST_NAME}"
        return bool(self._rows(f"SELECT {test} FROM ({names})")[0][0])

    def _rows(self, sql: str) -> tuple[tuple[Cell, ...], ...]:
        return fetch_rows(self.connection, sql).rows


def _stands_clear(last: Cell, first_out: Cell) -> bool:
    """Whether a top N ends above the next row, by more than rounding could hide."""
    if not isinstance(last, int | float) or not isinstance(first_out, int | float):
        return False
    return not math.isclose(last, first_out, rel_tol=1e-6)


def _said(column: ColumnProfile) -> str:
    return column.name if re.fullmatch(r"\w+", column.name) else f"“{column.name}”"


def _without(column: ColumnProfile) -> str:
    return f" Leave out rows that have no {_said(column)}." if column.empty else ""


def _id(*parts: str) -> str:
    return table_name(" ".join(parts)).replace("_", "-")
