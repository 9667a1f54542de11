"""Removes subtotal rows, which every sum would count twice."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

import duckdb

from bakeoff.datasets.connection import literal
from bakeoff.datasets.find_table import filled, is_figure, quote_rows
from bakeoff.datasets.non_data_rows import TOTAL_WORDS, Row, gaps_in, is_sum, may_be_total
from bakeoff.datasets.number_columns import number_parsers
from bakeoff.datasets.staging import RAW

_MAX_SUBTOTALS = 20_000
_SAMPLE = 500


def remove_subtotals(connection: duckdb.DuckDBPyConnection, cells: Sequence[str], notes: list[str]) -> None:
    """First rows labelled as totals, then rows of bare figures. Each kind is removed only if all its rows add up."""
    pattern = literal(rf"(?i)\x1f(({TOTAL_WORDS}):?[ \x1f]|[^\x1f]* ({TOTAL_WORDS}):?\x1f)")
    worded = f"regexp_matches(concat_ws(chr(31), '', {', '.join(cells)}, ''), {pattern})"
    named = _rows(connection, worded, may_be_total)
    if named and not _remove(connection, named, notes):
        notes.append(f"kept {quote_rows(named.values())} as data. Delete any that are totals, or sums will count them.")
    if len(cells) > 2:
        bare = _rows(connection, "c0 IS NULL AND c1 IS NULL", lambda row: all(map(is_figure, filled(row))))
        if len(bare) > 1:
            _remove(connection, bare, notes)


def _rows(connection: duckdb.DuckDBPyConnection, where: str, test: Callable[[Row], bool]) -> dict[int, Row]:
    found = connection.execute(f"SELECT rowid, * FROM {RAW} WHERE {where} LIMIT {_MAX_SUBTOTALS}").fetchall()
    return {row[0]: row[1:] for row in found if test(row[1:])}


def _remove(connection: duckdb.DuckDBPyConnection, totals: Mapping[int, Row], notes: list[str]) -> bool:
    among = f"rowid IN (SELECT unnest({list(totals)}))"
    data = connection.execute(f"FROM {RAW} WHERE NOT {among} LIMIT {_SAMPLE}").fetchall()
    columns = enumerate(zip(*totals.values(), strict=True))
    sums = [
        _add_up(connection, f"c{position}", dict(zip(totals, filled(cells), strict=True)))
        for position, cells in columns
        if all(cell and is_figure(cell) for cell in cells)
    ]
    # A full row needs more proof: Colgate Total is a product, and a bare Total is a category that queries ask for.
    is_short = all(gaps_in(row, data) for row in totals.values())
    is_category = all("total" in map(str.lower, filled(row)) for row in totals.values())
    if len(totals) == _MAX_SUBTOTALS or not any(sums) or not (is_short or (all(sums) and not is_category)):
        return False
    connection.execute(f"DELETE FROM {RAW} WHERE {among}")
    notes.append(f"left out subtotals, which add up the rows above them: {quote_rows(totals.values())}.")
    return True


def _add_up(connection: duckdb.DuckDBPyConnection, column: str, stated: Mapping[int, str]) -> bool:
    """Whether each stated figure is the sum of its column since the top, or since an earlier one."""
    sample = connection.execute(f"SELECT {column} FROM {RAW} WHERE {column} ~ '.*\\d.*' LIMIT {_SAMPLE}").fetchall()
    for parser in number_parsers({*stated.values(), *(cell for (cell,) in sample)}):
        value = parser.value(column)
        blocks = connection.execute(
            f"SELECT max({value}) FILTER (raw.rowid = total), coalesce(sum({value}) FILTER (raw.rowid < total), 0), "
            f"count(*) - 1 FROM (SELECT rowid, {column} FROM {RAW}) AS raw "
            f"ASOF JOIN (SELECT unnest({list(stated)}) AS total) ON raw.rowid <= total GROUP BY total ORDER BY total"
        ).fetchall()
        running = list(accumulate((added for _, added, _ in blocks), initial=0))
        if any(added and rows > 1 for _, added, rows in blocks) and all(
            any(is_sum(running[end] - running[start], total, text) for start in reversed(range(end)))
            for end, ((total, _, _), text) in enumerate(zip(blocks, stated.values(), strict=True), 1)
        ):
            return True
    return False
