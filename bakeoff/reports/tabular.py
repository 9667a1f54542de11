"""Any plain table, in the four formats."""

import csv
import io
import json
import math
import sys
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from bakeoff.reports.figures import UNKNOWN
from bakeoff.reports.text import csv_cell, markdown_cell, one_line, plain

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[object]], format: str, title: str = "") -> None:
    """JSON is a list of objects. The title is left out of JSON and CSV."""
    if format == "json":
        print(json.dumps([dict(zip(columns, map(_json_value, row), strict=True)) for row in rows], indent=2))
    elif format == "csv":
        sys.stdout.write(csv_text(columns, rows))
    elif format == "markdown":
        heading = f"**{markdown_cell(title)}**\n\n" if title else ""
        print(heading + markdown_table(columns, rows, _numeric(columns, rows)))
    else:
        _print_table(columns, rows, title)


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_cell, columns))
    writer.writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def markdown_table(columns: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> str:
    """`right` holds the positions of the columns that are aligned right."""
    rule = ["--:" if position in right else "---" for position in range(len(columns))]
    lines = [map(markdown_cell, columns), rule, *(map(markdown_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def terminal() -> "Console":
    """Stdout, with nothing in a string read as markup. Rich itself heeds NO_COLOR, COLUMNS and pipes."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def bare_table() -> "Table":
    """The look that all our tables share: a rule under the header, and no frame."""
    from rich import box
    from rich.table import Table

    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[object]], title: str) -> None:
    console, table, numeric = terminal(), bare_table(), _numeric(columns, rows)
    for position, column in enumerate(columns):
        table.add_column(one_line(column), justify="right" if position in numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(UNKNOWN if cell is None else plain(str(cell)) for cell in row))
    if title:
        console.print(one_line(title), style="bold")
    # In a terminal too narrow for its columns, Rich would leave some out.
    console.width = max(console.width, 8 * len(columns))
    console.print(table)


def _numeric(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> set[int]:
    return {
        position
        for position in range(len(columns))
        if all(isinstance(row[position], int | float | Decimal | None) for row in rows)
    }


def _json_value(value: object) -> object:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    return value if isinstance(value, str | int | None) else str(value)
