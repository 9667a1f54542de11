"""Stages the files that people lay out by hand: delimited text and sheets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import duckdb

from bakeoff.datasets.connection import literal
from bakeoff.datasets.decoding import TextFile
from bakeoff.datasets.delimited import read_delimited
from bakeoff.datasets.find_table import MAX_COLUMNS, RawTable, column_names, filled, is_figure, quote_row
from bakeoff.datasets.non_data_rows import TAIL_ROWS, is_closing_row, is_sum, is_units_row, rows_of_one_table
from bakeoff.datasets.number_columns import number_parsers
from bakeoff.datasets.source import DataSource
from bakeoff.datasets.staging import RAW, StagedTable, StagingWorkspace, file_literal, spool_rows, stage_text
from bakeoff.datasets.subtotals import remove_subtotals
from bakeoff.datasets.workbooks import read_sheet
from bakeoff.errors import InputError

_FIRST_ROWS = 500
_BULK_BYTES = 1 << 20
_BLOCK = 1 << 22


def stage_sheet(workspace: StagingWorkspace, source: DataSource) -> StagedTable:
    grid, typed_as_text = read_sheet(source)
    _stage_lines(workspace, grid, source)
    columns = _tidy(workspace.connection, grid)
    text = frozenset(name for name, cell in columns.items() if int(cell[1:]) in typed_as_text)
    return StagedTable(columns, grid.notes, decimal_points=True, declared_text=text)


def stage_delimited(workspace: StagingWorkspace, source: DataSource) -> StagedTable:
    with TextFile(source.file, source.encoding) as text:
        grid, separator = read_delimited(text, source)
        if source.file.stat().st_size < _BULK_BYTES or not _stage_in_bulk(workspace, grid, text, separator):
            text.seek(0)
            grid, _ = read_delimited(text, source)
            _stage_lines(workspace, grid, source)
    return StagedTable(_tidy(workspace.connection, grid), grid.notes, comma_separated=separator == ",")


def fitted_rows(grid: RawTable, source: DataSource) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells. A line with more cells than the header is refused; a short one is noted."""
    width = len(grid.header.cells)
    short = []
    for number, cells in grid.body:
        if len(cells) > width and filled(cells[width:]):
            raise InputError(
                f"{source.place}, line {number}: it has {len(cells)} cells, but the header on line "
                f"{grid.header.number} has {width}: {quote_row(cells)}. Put quotation marks around a cell "
                "that holds the separator, or name the extra column."
            )
        if len(cells) < width and filled(grid.header.cells[len(cells) :]):
            short.append(number)
        yield number, cells
    if short:
        lines = ", ".join(map(str, short[:3])) + (f" and {len(short) - 3:,} more" if len(short) > 3 else "")
        grid.notes.append(f"too few cells on line {lines}; the missing ones are read as empty.")


def _stage_lines(workspace: StagingWorkspace, grid: RawTable, source: DataSource) -> None:
    rows = (cells for _, cells in fitted_rows(replace(grid, body=rows_of_one_table(grid, source)), source))
    stage_text(workspace.connection, spool_rows(workspace, rows, len(grid.header.cells)), len(grid.header.cells))


def _stage_in_bulk(workspace: StagingWorkspace, grid: RawTable, text: TextFile, separator: str) -> bool:
    """Has DuckDB parse a large file, strictly and with no guessing. False if any line is irregular."""
    body = workspace.folder / "body.csv"
    text.seek(0)
    # An empty row above one that starts with words may mean a second table, which only the slow path can tell.
    before_words = re.compile(rf"\n{re.escape(separator)}*\n[^\d\n]*[^\W\d]")
    with body.open("w", encoding="utf-8", newline="") as copy:
        for _ in range(grid.header.number + "".join(grid.header.cells).count("\n")):
            text.readline()
        end = ""
        while block := text.read(_BLOCK):
            if before_words.search(end + block):
                return False
            end = block[-2 * MAX_COLUMNS :]
            copy.write(block.replace("\0", ""))
    width = len(grid.header.cells)
    columns = ", ".join(f"c{position}: 'VARCHAR'" for position in range(width))
    query = (
        f"FROM read_csv({file_literal(body)}, auto_detect = false, header = false, delim = {literal(separator)}, "
        f"""quote = '"', escape = '"', new_line = '\\n', columns = {{{columns}}}, hive_partitioning = false)"""
    )
    try:
        stage_text(workspace.connection, query, width)
    except duckdb.InvalidInputException:
        return False
    finally:
        body.unlink()
    return True


def _tidy(connection: duckdb.DuckDBPyConnection, grid: RawTable) -> dict[str, str]:
    """Removes the rows that are not data, and returns the columns that have a name or a value."""
    header = {f"c{position}": name.strip() for position, name in enumerate(grid.header.cells)}
    connection.execute(f"DELETE FROM {RAW} WHERE coalesce({', '.join(header)}) IS NULL")
    if len(filled(header.values())) > 1:
        same = " AND ".join(f"{cell} = {literal(name)}" for cell, name in header.items() if name)
        if repeats := connection.execute(f"DELETE FROM {RAW} WHERE {same}").fetchall()[0][0]:
            grid.notes.append(
                f"left out {repeats:,} {'row that repeats' if repeats == 1 else 'rows that repeat'} the header."
            )
    _remove_units_and_footers(connection, grid.notes)
    remove_subtotals(connection, list(header), grid.notes)
    _note_headings(connection, list(header), grid.notes)
    if nameless := [cell for cell, name in header.items() if not name]:
        counts = connection.execute(f"SELECT {', '.join(f'count({cell})' for cell in nameless)} FROM {RAW}").fetchall()
        for cell, count in zip(nameless, counts[0], strict=True):
            if not count:
                del header[cell]
    return dict(zip(column_names(list(header.values()), grid.notes), header, strict=True))


def _note_headings(connection: duckdb.DuckDBPyConnection, cells: list[str], notes: list[str]) -> None:
    """A row with only its first cell may be a section's heading or a remark, or data with gaps."""
    if len(cells) > 2:
        query = f"SELECT count(*), arg_min(c0, rowid) FROM {RAW} WHERE coalesce({', '.join(cells[1:])}) IS NULL"
        ((count, first),) = connection.execute(query).fetchall()
        if count and not is_figure(first):
            notes.append(
                f"kept {count:,} {'row' if count == 1 else 'rows'} with only a first cell, such as "
                f"{quote_row([first])}. Delete any that are headings or remarks, or counts will include them."
            )


def _remove_units_and_footers(connection: duckdb.DuckDBPyConnection, notes: list[str]) -> None:
    def rows(query: str) -> dict[int, list[str | None]]:
        return {row[0]: list(row[1:]) for row in connection.execute(f"SELECT rowid, * FROM {RAW} {query}").fetchall()}

    def remove(rowid: int, cells: list[str | None], what: str) -> None:
        connection.execute(f"DELETE FROM {RAW} WHERE rowid = {rowid}")
        first.pop(rowid, None)
        last.pop(rowid, None)
        notes.append(f"left out {what}: {quote_row(cells)}.")

    first = rows(f"LIMIT {_FIRST_ROWS}")
    last = rows(f"ORDER BY rowid DESC LIMIT {TAIL_ROWS}")
    if not first:
        return
    top, *below = first.values()
    if is_units_row(top, below):
        remove(min(first), top, "a row of units")
    for rowid, cells in list(last.items()):
        above = [row for other, row in first.items() if other < rowid]
        if not is_closing_row(cells, above, partial(_sums_above, connection, rowid)):
            break
        remove(rowid, cells, "a total or footer")


def _sums_above(connection: duckdb.DuckDBPyConnection, rowid: int, position: int, total: str) -> bool:
    column = f"c{position}"
    sample = connection.execute(f"SELECT {column} FROM {RAW} WHERE {column} ~ '.*\\d.*' LIMIT {_FIRST_ROWS}").fetchall()
    for parser in number_parsers({total, *(cell for (cell,) in sample)}):
        query = f"SELECT sum({parser.value(column)}), {parser.value(literal(total))} FROM {RAW} WHERE rowid < {rowid}"
        actual, stated = connection.execute(query).fetchall()[0]
        if actual and is_sum(actual, stated, total):
            return True
    return False
