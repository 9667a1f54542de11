"""Shows a judge an answer's tables. For a long one it only names the columns, and code reads the cells."""

from collections.abc import Sequence

from bakeoff.domain.trial import JsonObject
from bakeoff.grading.interface import UnreadableError
from bakeoff.grading.prompts import table_as_text
from bakeoff.grading.tables.grids import AnswerGrid, GridColumn, ParsedAnswer
from bakeoff.grading.tables.truth import TruthIndex

_MOST_ROWS_TO_COPY = 25
_FIRST_ROWS_SHOWN, _LAST_ROWS_SHOWN = 140, 10


def long_tables(document: ParsedAnswer) -> dict[int, AnswerGrid]:
    """Numbered from 1, as the judge sees them."""
    grids = (grid for grid in document.grids if grid.height > _MOST_ROWS_TO_COPY and not grid.is_list)
    return dict(enumerate(grids, 1))


def shown_answer(document: ParsedAnswer) -> str:
    """The text with a marker for each long table, then the canvases, then the long tables with their rows numbered."""
    long = long_tables(document)
    lines: list[str | None] = list(document.source)
    for number, grid in long.items():
        if grid.lines:
            lines[grid.lines.start : grid.lines.stop] = [f"[Long table {number}]", *[None] * (len(grid.lines) - 1)]
    parts = ["\n".join(line for line in lines if line is not None)]
    for grid in document.grids:
        if grid.canvas is not None and grid not in long.values():
            parts.append(table_as_text(f"Attached table: {grid.title}", grid.headers, grid.rows))
    for number, grid in long.items():
        rows: list[Sequence[object]] = [(row, *cells) for row, cells in enumerate(grid.rows, 1)]
        if len(rows) > _FIRST_ROWS_SHOWN + _LAST_ROWS_SHOWN:
            rows[_FIRST_ROWS_SHOWN:-_LAST_ROWS_SHOWN] = [["…"]]
        parts.append(table_as_text(f"Long table {number}: {grid.title}", ["(row)", *grid.headers], rows))
    return "\n\n".join(filter(None, parts))


def described_columns(described: JsonObject, document: ParsedAnswer, index: TruthIndex) -> list[GridColumn]:
    """The truth's columns, out of the table that a judge described. A list of headers is a pivot."""
    grid = long_tables(document)[int(described["number"])]
    skipped = {int(row) - 1 for row in described.get("skip_rows") or ()}
    kept = [row for row in range(grid.height) if row not in skipped]
    by_header = {column.header.strip().casefold(): column for column in grid.columns}
    across = next((headers for headers in described["columns"].values() if isinstance(headers, list)), [None])
    measures = [measure.name for measure in index.measures]

    def headed(header: str) -> GridColumn:
        if (column := by_header.get(header.strip().casefold())) is None:
            raise UnreadableError(f"Long table {described['number']} has no header {header!r}.")
        return column

    def column(name: str) -> GridColumn:
        headers = described["columns"].get(name)
        if headers is None:  # the key that runs across a pivot, or a column that the table lacks
            return GridColumn(name, ([None] * len(across) if name in measures else across) * len(kept))
        own = list(map(headed, headers)) if isinstance(headers, list) else [headed(headers)] * len(across)
        if len(own) != len(across):
            raise UnreadableError("Each list of headers must be as long as the others.")
        return GridColumn(own[0].header, [each.cells[row] for row in kept for each in own])

    return list(map(column, index.truth.columns))
