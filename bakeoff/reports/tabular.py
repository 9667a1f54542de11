"""Any plain table, in the four formats."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from bakeoff.reports.figures import UNKNOWN
from bakeoff.reports.text import csv_cell, markdown_cell, one_line, plain

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

_FIGURE = re.compile(r"[-+−×$]?[\d,.]+[%s+]?|–")
_LONGEST_WHOLE_WORD = 24  # in a column of prose, longer ones may be folded


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[object]], format: str, title: str = "") -> None:
    """JSON is a list of objects. The title is left out of JSON and CSV."""
    if format == "json":
        print(json.dumps([dict(zip(columns, map(_json_value, row), strict=True)) for row in rows], indent=2))
    elif format == "csv":
        sys.stdout.write(csv_text(columns, rows))
    elif format == "markdown":
        heading = f"**{markdown_cell(title)}**\n\n" if title else ""
        print(heading + markdown_table(columns, [map(_shown, row) for row in rows], _numeric(columns, rows)))
    else:
        _print_table(columns, rows, title)


def print_csv(records: Sequence[Mapping[str, object]]) -> None:
    print_rows(list(records[0]), [list(record.values()) for record in records], "csv")


def print_sentences(sentences: list[str], format: str) -> None:
    """A paragraph under a table."""
    if not sentences:
        return
    print()
    if format == "markdown":
        print("\n".join(f"- {markdown_cell(sentence)}" for sentence in sentences))
    else:
        terminal().print("\n".join(map(one_line, sentences)))


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_cell, columns))
    writer.writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def markdown_table(columns: Sequence[str], rows: Iterable[Iterable[object]], right: Collection[int] = ()) -> str:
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
    """A table too wide to read is printed a row at a time, with a line for each column."""
    console, table, numeric = terminal(), bare_table(), _numeric(columns, rows)
    headers, lines = list(map(one_line, columns)), [list(map(_shown, row)) for row in rows]
    if title:
        console.print(one_line(title), style="bold")
    by_column = list(zip(headers, *lines, strict=True))
    room = console.width - 2 * (len(headers) - 1)
    if lines and sum(map(_least_width, by_column)) > room:
        table.show_header, table.box = False, None
        table.add_column(style="bold", no_wrap=True)
        table.add_column(overflow="fold")
        for line in lines:
            for header, cell in zip(headers, line, strict=True):
                table.add_row(f"{header} ", cell)
            table.add_row()
    else:
        for position, (header, width) in enumerate(zip(headers, _widths(by_column, room), strict=True)):
            table.add_column(header, justify="right" if position in numeric else "left", overflow="fold", width=width)
        for line in lines:
            table.add_row(*line)
    console.print(table)


def _widths(columns: Sequence[Sequence[str]], room: int) -> list[int]:
    """Spare room goes to the narrowest columns that need it. Rich's own layout would break words."""
    widths = [_least_width(cells) for cells in columns]
    full = [max(cell_len(line) for cell in cells for line in cell.expandtabs().split("\n")) for cells in columns]
    while sum(widths) < room and (short := [at for at, width in enumerate(widths) if width < full[at]]):
        widths[min(short, key=widths.__getitem__)] += 1
    return widths


def _least_width(cells: Sequence[str]) -> int:
    """A column of names or ids is never folded, since people copy them into commands."""
    longest = max((cell_len(word) for cell in cells for word in cell.split()), default=1)
    is_prose = any(len(cell.split()) > 1 for cell in cells[1:])  # the first is the header
    return min(longest, _LONGEST_WHOLE_WORD) if is_prose else longest


def _shown(cell: object) -> str:
    """A float loses the noise of its sums: 0.12, not 0.11999999999999998."""
    return UNKNOWN if cell is None else f"{cell:.12g}" if isinstance(cell, float) else plain(str(cell))


def _numeric(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> set[int]:
    def is_figure(cell: object) -> bool:
        return isinstance(cell, int | float | None) or bool(_FIGURE.fullmatch(str(cell)))

    return {position for position in range(len(columns)) if all(is_figure(row[position]) for row in rows)}


def _json_value(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value
