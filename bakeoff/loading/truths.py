"""Builds a truth from its SQL or file, and warns of a truth that would grade unfairly."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bakeoff.datasets.query_result import QueryResult
from bakeoff.datasets.records import read_rows
from bakeoff.datasets.source import DataSource
from bakeoff.domain.rubric import Truth
from bakeoff.loading.problems import Place, existing_file, suggest
from bakeoff.loading.spelling import column_named, exact_key, loose_key
from bakeoff.loading.sql_checker import SqlChecker
from bakeoff.loading.task_file import DataEntry, TableEntry, TruthEntry
from bakeoff.loading.truth_check import checked_against_file, paired_columns
from bakeoff.loading.truth_sql import TruthSql, reads_the_clock

_NUMERIC = ("integer", "number")


@dataclass(frozen=True)
class TruthContext:
    """What a task's truths are worked out from."""

    folder: Path
    sql: TruthSql | None  # None when the data could not be loaded, which is already reported
    as_of: str | None
    checker: SqlChecker | None = None
    read_file: Callable[[DataSource], QueryResult] = read_rows


def data_source(entry: DataEntry, folder: Path) -> DataSource:
    settings = {name: getattr(entry, name) for name in DataSource.model_fields}
    return DataSource(**settings | {"file": existing_file(folder, entry.file)})


def build_truth(entry: TableEntry, ground: TruthContext, place: Place) -> Truth | None:
    """None if it can't be built; the reason is reported at `place`."""
    saved = computed = None
    if entry.file:
        with place.at("file").reporting_errors():
            saved = ground.read_file(data_source(entry, ground.folder))
            place.problems.warnings += saved.notes
    if entry.sql and ground.sql:
        with place.at("sql").reporting_errors():
            computed = ground.sql.rows(entry.sql)
    rows = computed or saved
    if rows is None or (entry.file and saved is None) or (entry.sql and computed is None):
        return None
    with place.reporting_errors():
        in_file = paired_columns(saved.columns, computed.columns) if saved and computed else {}
        truth = _with_settings(entry, rows, in_file, place)
        if truth and entry.file and saved and computed:
            if spare := [column for column in saved.columns if column not in in_file.values()]:
                place.warn(f"the SQL has no column {', '.join(spare)}, so that part of the file is not graded.")
            places = [saved.columns.index(in_file[column]) for column in truth.columns]
            truth = checked_against_file(
                truth, [tuple(row[at] for at in places) for row in saved.rows], entry.file.name
            )
        if truth:
            _warn(truth, isinstance(entry, TruthEntry), ground, place)
        return truth
    return None


def _with_settings(entry: TableEntry, rows: QueryResult, in_file: dict[str, str], place: Place) -> Truth | None:
    key = tuple(column for column, kind in zip(rows.columns, rows.kinds, strict=True) if kind not in _NUMERIC)
    # The rows come from our own reader, and validating each cell again would double the time.
    truth = Truth.model_construct(
        columns=tuple(rows.columns),
        kinds=tuple(rows.kinds),
        rows=tuple(map(tuple, rows.rows)),
        key=key,
        multiset=True,
        from_file=entry.sql is None,
        sql=entry.sql,
    )
    if not isinstance(entry, TruthEntry):
        return truth
    errors = len(place.problems.errors)
    if entry.key is not None:
        of_sql = {saved: computed for computed, saved in in_file.items()}
        names = [of_sql.get(column_named(name, list(of_sql)) or "", name) for name in entry.key]
        truth = truth.model_copy(update={"key": columns_named(names, truth.columns, "column", place.at("key"))})
    tolerance = {
        column: allowed
        for name, allowed in entry.tolerance.items()
        for column in columns_named([name], truth.measures, "measure", place.at("tolerance", name))
    }
    if len(place.problems.errors) > errors:
        return None
    settings = {
        "aliases": _aliases(entry, truth, place.at("aliases")),
        "tolerance": tolerance,
        "ordered": entry.ordered,
        "multiset": _repeated_key(truth) is not None,
    }
    return truth.model_copy(update=settings)


def columns_named(names: Iterable[str], columns: Sequence[str], noun: str, place: Place) -> tuple[str, ...]:
    """The columns, as the truth spells them."""
    found = {name: column_named(name, columns) for name in names}
    for name, column in found.items():
        if column is None:
            place.error(f"the truth has no {noun} {name!r}. {suggest(name, columns)}")
    return tuple(dict.fromkeys(column for column in found.values() if column is not None))


def keys_of(truth: Truth) -> list[tuple[str, ...]]:
    places = [truth.columns.index(column) for column in truth.key]
    return [tuple(exact_key(row[at]) for at in places) for row in truth.rows]


def _aliases(entry: TruthEntry, truth: Truth, place: Place) -> dict[str, tuple[str, ...]]:
    if not entry.aliases:
        return {}
    cells = {(cell, column): None for key in keys_of(truth) for cell, column in zip(key, truth.key, strict=True)}
    aliases: dict[str, tuple[str, ...]] = {}
    for name, spellings in entry.aliases.items():
        meant = [cell for cell, _ in cells if cell == name] or [
            cell for cell, column in cells if loose_key(cell, column) == loose_key(name, column)
        ]
        if meant:
            aliases[meant[0]] = (*aliases.get(meant[0], ()), *spellings)
        else:
            place.at(name).error(f"no row has the key {name!r}. {suggest(name, (cell for cell, _ in cells))}")
    return aliases


def _repeated_key(truth: Truth) -> tuple[str, ...] | None:
    return next((key for key, count in Counter(keys_of(truth)).items() if count > 1), None)


def _warn(truth: Truth, keyed: bool, ground: TruthContext, place: Place) -> None:
    if all(cell is None for row in truth.rows for cell in row):
        place.warn("the truth is empty, so it can't tell a right answer from a lucky one. Check its filters.")
    if keyed and (repeated := _repeated_key(truth)) is not None:
        cause = f"the key {', '.join(repeated)!r} names more than one row" if repeated else "its rows have no key"
        place.warn(f"{cause}, so duplicate keys are matched by their figures. List in `key` all that names a row.")
    if truth.sql and ground.sql:
        if truth.ordered and not truth.from_file and not re.search(r"\border\s+by\b", truth.sql, re.IGNORECASE):
            place.warn("it is `ordered`, but its SQL leaves the order to chance. Add ORDER BY.")
        if ground.as_of is None and reads_the_clock(truth.sql):
            place.warn("the truth depends on today's date, so it will change. Set `as_of` to fix the day.")
        if ground.sql.cuts_through_a_tie(truth.sql):
            place.warn(
                "its LIMIT cuts through a tie, so a right answer may name other rows. "
                "Change the limit, or say in the prompt how ties are broken and add that to ORDER BY."
            )
