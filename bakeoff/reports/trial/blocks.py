"""Headings, paragraphs, quotes and tables, which the terminal, Markdown and the page each draw in their own way.

A block's text is raw: the code that draws it must escape it.
"""

import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

MarkKind = Literal["good", "bad", "neutral", "unknown"]
SIGNS: dict[MarkKind, str] = {"good": "✓", "bad": "✗", "neutral": "–", "unknown": "?"}
_FIGURE = re.compile(r"([-+−]?)[$€£¥]?((?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d+)?) ?%?")


@dataclass(frozen=True)
class Heading:
    text: str
    aside: str = ""
    minor: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    mark: MarkKind | None = None
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Quote:
    """Text from a user, a model or a tool. Prose is rendered as Markdown, and the other kinds as they are."""

    text: str
    kind: Literal["prose", "code", "output", "error"]
    label: str = ""


@dataclass(frozen=True)
class TableBlock:
    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    wrong: frozenset[tuple[int, int]] = frozenset()  # (row, column)
    rows_left_out: int = 0
    chart: Literal["table", "line", "bar"] = "table"
    minor: bool = False  # shown dimmed or folded, as a tool's result is

    def described_rows(self) -> list[list[tuple[str, bool, bool]]]:
        """Each cell, whether its column is numeric, and whether it is wrong."""
        return [
            [(cell, column in self.numeric, (row, column) in self.wrong) for column, cell in enumerate(cells)]
            for row, cells in enumerate(self.rows)
        ]

    def signed_rows(self) -> list[list[str]]:
        return [
            [f"{SIGNS['bad']} {cell}" if wrong else cell for cell, _, wrong in row] for row in self.described_rows()
        ]

    @cached_property
    def numeric(self) -> frozenset[int]:
        """The columns that are mostly figures, which are set flush right."""
        return frozenset(
            position
            for position, cells in enumerate(zip(*self.rows, strict=True))
            if 2 * sum(bool(_FIGURE.fullmatch(cell)) or cell in ("–", "missing") for cell in cells) > len(cells)
        )


Block = Heading | Paragraph | Quote | TableBlock


class Detail(NamedTuple):
    """How much to keep of whatever is long. At 0, that part is left out."""

    prose: int = sys.maxsize  # characters of a prompt, an answer or an explanation
    code: int = sys.maxsize  # characters of a tool call
    output: int = sys.maxsize  # rows or lines of a tool's result
    rows: int = sys.maxsize  # of a canvas or a truth
    lines: int = sys.maxsize  # of a list, such as steps or criteria

    @property
    def output_length(self) -> int:
        return self.output * 120


def excerpt(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    whole_lines = text[:limit].rpartition("\n")[0]
    return f"{whole_lines}\n[…]" if len(whole_lines) > limit / 2 else f"{text[:limit].rstrip()} […]"


def table_of(caption: str, columns: Sequence[str], rows: Sequence[Sequence[object]], detail: Detail) -> TableBlock:
    """A model's or a task's own values, with all their digits."""
    length = max(detail.code, 80)
    cells = tuple(
        tuple("–" if cell in (None, "") else excerpt(str(cell), length) for cell in row) for row in rows[: detail.rows]
    )
    names = tuple(excerpt(name, length) for name in columns)
    return TableBlock(excerpt(caption, length), names, cells, rows_left_out=len(rows) - len(cells))


def without_noise(cell: object) -> object:
    """A sum of floats is off in its last digits: 477.53000000000026 is 477.53. Large sums keep their cents."""
    if not isinstance(cell, float) or not math.isfinite(cell):
        return cell
    return format(Decimal(f"{cell:.12g}" if abs(cell) < 1e10 else f"{cell:.2f}").normalize(), "f")


def figure_in(cell: str) -> float | None:
    """The cell's number, if it can be read in only one way. A misread one would be charted as the model's own."""
    match = _FIGURE.fullmatch(cell.strip())
    return float(match[1].replace("−", "-") + match[2].replace(",", "")) if match else None
