"""Reads a small table into Python: typed, for truth files, or as text, for lists of cases, results and labels."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from bakeoff.datasets.conversion import typed_select
from bakeoff.datasets.decoding import TextFile
from bakeoff.datasets.delimited import read_delimited
from bakeoff.datasets.find_table import RawTable, column_names
from bakeoff.datasets.formats import format_of, only_part, parts_of, stage
from bakeoff.datasets.query_result import QueryResult, fetch_rows
from bakeoff.datasets.sheets import fitted_rows
from bakeoff.datasets.source import BareFile, DataSource
from bakeoff.datasets.staging import RAW, StagingWorkspace, open_workspace
from bakeoff.datasets.workbooks import read_sheet


@dataclass(frozen=True)
class Records:
    """Every row below the header that has anything in it, totals and footers too. An empty cell is None."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]
    lines: tuple[int, ...]  # each row's line or sheet row; in other formats its position, from 1
    notes: tuple[str, ...] = ()


class RowReader(ExitStack):
    """Reads many files in one workspace, since opening one takes longer than reading a small file."""

    _workspace: StagingWorkspace | None = None

    def read(self, source: DataSource) -> QueryResult:
        """The file's table, typed as it would be in `data`."""
        part = only_part(source)
        # A workspace in which a read failed may still hold that file's rows, so it is not used again.
        workspace, self._workspace = self._workspace, None
        if workspace is None:
            self.close()
            workspace = self.enter_context(open_workspace())
        with stage(workspace, part) as staged:
            workspace.connection.execute("SET TimeZone = 'UTC'")
            rows = fetch_rows(workspace.connection, typed_select(workspace.connection, staged, part))
        self._workspace = workspace
        return replace(rows, notes=tuple(f"{part.place}: {note}" for note in staged.notes))


def read_rows(source: DataSource) -> QueryResult:
    with RowReader() as reader:
        return reader.read(source)


def read_records(path: Path) -> Records:
    """The file's table, or a workbook's first sheet, with its text untouched."""
    source = BareFile(file=path)
    match format_of(path):
        case "delimited":
            return _from_grid(read_delimited(TextFile(path), source)[0], source)
        case "workbook":
            part = next(iter(parts_of(source).values()))
            return _from_grid(read_sheet(part).grid, part)
    with open_workspace() as workspace, stage(workspace, only_part(source)) as staged:
        cells = ", ".join(f"nullif(CAST({cell} AS VARCHAR), '')" for cell in staged.columns.values())
        rows = tuple(workspace.connection.execute(f"SELECT {cells} FROM {RAW}").fetchall())
    notes = tuple(f"{source.place}: {note}" for note in staged.notes)
    return Records(tuple(staged.columns), rows, tuple(range(1, len(rows) + 1)), notes)


def _from_grid(grid: RawTable, source: DataSource) -> Records:
    header = grid.header.cells
    lines, rows = [], []
    for number, cells in fitted_rows(grid, source):
        if cells != header or len(header) == 1:
            lines.append(number)
            rows.append(cells + [""] * (len(header) - len(cells)))
    used = [position for position, name in enumerate(header) if name.strip() or any(r[position].strip() for r in rows)]
    return Records(
        columns=tuple(column_names([header[position] for position in used], grid.notes)),
        rows=tuple(tuple([row[position] or None for position in used]) for row in rows),
        lines=tuple(lines),
        notes=tuple(f"{source.place}: {note}" for note in grid.notes),
    )
