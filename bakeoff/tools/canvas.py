"""The attach_canvas tool."""

import math
from collections.abc import Mapping

from bakeoff.domain.trial import Canvas
from bakeoff.tools.tool import Arguments, Environment, Output, Tool, failure

MAX_CELLS = 2_000_000
_CHARTS = ("table", "line", "bar")
_SCALARS = {str, int, float, bool, type(None)}


def read_canvas(fields: Mapping[str, object]) -> Canvas:
    """Raises ValueError, worded for whoever wrote the fields."""
    title, chart = fields.get("title") or "", fields.get("chart") or "table"
    columns, rows = fields.get("columns"), fields.get("rows")
    if not isinstance(title, str):
        raise ValueError('"title" must be a string.')
    if not isinstance(chart, str) or chart.lower() not in _CHARTS:
        raise ValueError('"chart" must be "table", "line" or "bar".')
    if not isinstance(columns, list) or not columns or not all(isinstance(name, str | int) for name in columns):
        raise ValueError('"columns" must be a list of names, as in ["Name", "Total"].')
    if not isinstance(rows, list):
        raise ValueError('"rows" must be a list of rows, each a list of cells, as in [["a", "1"], ["b", "2"]].')
    if len(rows) * len(columns) > MAX_CELLS:
        raise ValueError(f"A canvas holds at most {MAX_CELLS:,} cells.")
    for number, row in enumerate(rows, 1):
        _check_row(number, row, len(columns))
    return Canvas.model_construct(
        title=title,
        chart=chart.lower(),  # type: ignore[arg-type]
        columns=tuple(map(str, columns)),
        rows=tuple(map(tuple, rows)),
    )


def _check_row(number: int, row: object, width: int) -> None:
    if not isinstance(row, list) or len(row) != width:
        raise ValueError(f'Row {number} of "rows" must be a list of {width} cells, one for each of "columns".')
    for cell in row:
        if type(cell) not in _SCALARS or (type(cell) is float and not math.isfinite(cell)):
            raise ValueError(f'Row {number} of "rows" has a cell that is not a string, a finite number or null.')


async def _attach(arguments: Arguments, seconds_left: float, environment: Environment) -> Output:
    try:
        canvas = read_canvas(arguments)
    except ValueError as error:
        return failure(f"Nothing was attached. {error}")
    return Output(f"Attached, with {len(canvas.rows)} row{'' if len(canvas.rows) == 1 else 's'}.")


ATTACH_CANVAS = Tool(
    name="attach_canvas",
    description="Add a table of figures to your answer. The same title again replaces it.",
    parameters={
        "type": "object",
        "properties": {
            "title": {"type": "string"},
            "chart": {"type": "string", "enum": list(_CHARTS)},
            "columns": {"type": "array", "items": {"type": "string"}},
            # Cells are declared as strings because some providers refuse a union of types. Numbers and null are read.
            "rows": {
                "type": "array",
                "description": "Each row has one cell for each column. An empty string is no value.",
                "items": {"type": "array", "items": {"type": "string"}},
            },
        },
        "required": ["title", "chart", "columns", "rows"],
    },
    run=_attach,
)
