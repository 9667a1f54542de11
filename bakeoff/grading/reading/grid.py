"""Grid: a stated table, whether it came from a canvas, from Markdown or from list lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from bakeoff.domain.base import Cell
from bakeoff.domain.trial import Canvas
from bakeoff.grading.reading.words import LONGEST_LABEL, cell_text

T = TypeVar("T")


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[Cell]
    aside: bool = False  # said in passing, as a bracketed figure or a remark on a list line is


@dataclass(frozen=True)
class Caption:
    """What stands above a table or a list."""

    titles: tuple[str, ...] = ()  # nearest first
    lead: str = ""  # the sentence that leads into it
    shared: bool = False  # it is only the headings over an earlier table too


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Column]  # at least one, all of one length
    caption: Caption
    source: Literal["table", "list", "prose"] = "table"
    canvas: int | None = None  # a position in Answer.canvases
    turned: bool = False
    sectioned: bool = False  # its first column was made from the rows that head its sections

    @property
    def height(self) -> int:
        return len(self.columns[0].cells)

    def turn(self) -> "Grid":
        """With rows and columns exchanged."""
        lines = zip(*([column.header, *column.cells] for column in self.columns), strict=True)
        return replace(self, columns=[Column(cell_text(line[0]), line[1:]) for line in lines], turned=True)


def columns_from(headers: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[Column]:
    """Short rows are padded and long ones cut, as Markdown does."""
    width = len(headers)
    even = [row if len(row) == width else [*row, *[None] * width][:width] for row in rows]
    cells = zip(*even, strict=True) if even else [()] * width
    return [Column(header[:LONGEST_LABEL], column) for header, column in zip(headers, cells, strict=True)]


def canvas_grid(canvas: Canvas, position: int | None) -> Grid:
    """A canvas with no position holds figures that a judge copied from the prose."""
    caption = Caption((canvas.title[:LONGEST_LABEL],))
    columns = columns_from(canvas.columns, canvas.rows)
    return Grid(columns, caption, "prose" if position is None else "table", position)


def standing_grids(canvases: Sequence[Canvas]) -> list[Grid]:
    """A canvas attached again under the same title replaces the earlier one."""
    latest = {" ".join(canvas.title.casefold().split()) or at: at for at, canvas in enumerate(canvases)}
    return [canvas_grid(canvases[at], at) for at in sorted(latest.values()) if canvases[at].columns]


def sample(items: Sequence[T], size: int = 30) -> Sequence[T]:
    """The first items, and as many again from all through the rest: enough to tell what a column is."""
    if len(items) <= 2 * size:
        return items
    return [*items[:size], *items[size :: len(items) // size]]
