"""Splits an answer into grids and prose. A grid is a canvas, a table, or a list whose lines are all alike."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from bakeoff.domain.base import Cell
from bakeoff.domain.trial import Answer
from bakeoff.grading.prompts import final_canvases
from bakeoff.grading.tables.html_tables import html_tables_as_markdown
from bakeoff.values.numbers import find_figures, read_figure, without_typesetting
from bakeoff.values.periods import read_period
from bakeoff.values.words import WORD, cell_text, stems

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

T = TypeVar("T")

LONGEST_LABEL = 400  # characters of a header, a title or a list's line that are read

_RICH = re.compile(r"\]\(|</?[a-zA-Z]|~~|&#?\w{1,8};|\\")
_EMPHASIS = re.compile(r"[*`]+|(?<![^\W_])_+|(?<!_)_+(?![^\W])")
_ANY_MARKUP = re.compile(r"[*`_\]<~&\\]")
_FENCE = re.compile(r"(?:```|~~~)[`~]*\s*([\w+-]*)")
_CODE_LANGUAGES = {"sql", "duckdb", "python", "py"}
_BULLET = re.compile(r"\s*(?:[-*+•◦▪●‣–—]|\d{1,2}[.)])\s+(?=\S)")
_AFTER_LABEL = re.compile(r": | [-–—=→] ")
_BETWEEN_FIGURES = re.compile(r"[,;] | [|·(]")


@dataclass(frozen=True)
class GridColumn:
    header: str
    cells: Sequence[Cell]

    @cached_property
    def holds_words(self) -> bool:
        return holds_words(self.cells)


@dataclass(frozen=True, eq=False)
class AnswerGrid:
    columns: Sequence[GridColumn]  # at least one, all of one length
    title: str = ""
    canvas: int | None = None  # a position in Answer.canvases
    lines: range = range(0)  # in the text
    is_list: bool = False
    transposed: bool = False

    @property
    def height(self) -> int:
        return len(self.columns[0].cells)

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def place(self) -> tuple[int | None, range]:
        """Its position in the answer, which transposing does not change."""
        return self.canvas, self.lines

    @cached_property
    def transposition(self) -> "AnswerGrid":
        lines: list[Sequence[Cell]] = [self.headers, *self.rows]
        return replace(self, columns=[GridColumn(cell_text(line[0]), line[1:]) for line in lines], transposed=True)

    def as_text(self) -> str:
        cells = (cell for column in self.columns for cell in (column.header, *column.cells))
        return " | ".join([self.title, *map(cell_text, cells)])


class ParsedAnswer(NamedTuple):
    grids: list[AnswerGrid]
    lines: list[str]  # as a reader sees them, without tables and queries; a list's lines are still here
    source: list[str]  # as written, with HTML tables as Markdown


def read_answer(answer: Answer) -> ParsedAnswer:
    source = html_tables_as_markdown(without_typesetting(answer.text).replace("\0", " ").splitlines())
    lines = _without_code(source)
    tables = list(_cut_tables(lines))
    lists = list(_lists(lines))
    lines = [plain_text(_BULLET.sub("", line, 1) if _is_item(line, len(lines)) else line) for line in lines]
    titled = [replace(grid, title=_title(lines, grid.lines.start)) for grid in (*tables, *lists)]
    canvases = [
        AnswerGrid(columns_from(canvas.columns, canvas.rows), canvas.title[:LONGEST_LABEL], position)
        for position, canvas in final_canvases(answer)
        if canvas.columns
    ]
    return ParsedAnswer([*canvases, *titled], lines, source)


def columns_from(headers: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[GridColumn]:
    """Short rows are padded and long ones cut, as Markdown does."""
    width = len(headers)
    even = [row if len(row) == width else [*row, *[None] * width][:width] for row in rows]
    cells = zip(*even, strict=True) if even else [()] * width
    return [GridColumn(header[:LONGEST_LABEL], column) for header, column in zip(headers, cells, strict=True)]


def sample(items: Sequence[T], size: int = 30) -> Sequence[T]:
    """The first items, and as many again from all through the rest: enough to tell what a column is."""
    return items if len(items) <= 2 * size else [*items[:size], *items[size :: len(items) // size]]


def holds_words(cells: Sequence[Cell]) -> bool:
    """Whether a column names things, and does not measure them."""
    return sum(map(_vote_for_words, sample(cells, 8))) > 0


@lru_cache(maxsize=4096, typed=True)
def _vote_for_words(cell: Cell) -> int:
    """1 for a name or a date, -1 for a figure, and 0 for a blank."""
    if not WORD.search(cell_text(cell)):
        return 0
    return 1 if read_figure(cell) is None or _is_date(cell) else -1


def _is_date(cell: Cell) -> bool:
    """2025 and 2025.04 are likelier to be figures."""
    return isinstance(cell, str) and len(cell) > 4 and "." not in cell and read_period(cell) is not None


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and few answers have markup that needs it

    return MarkdownIt("commonmark").enable("strikethrough")


def plain_text(markdown: str) -> str:
    """The text that a reader sees. Struck-through text is dropped."""
    if len(markdown) <= 5 * LONGEST_LABEL and _RICH.search(markdown):
        parts, struck = [], 0
        for token in _inline_parser().parseInline(markdown)[0].children or ():
            struck += token.nesting if token.tag == "s" else 0
            if not struck:
                parts.append(" " if token.type == "html_inline" else token.content)
        markdown = "".join(parts)
    return _EMPHASIS.sub(lambda found: "" if found[0][0] != "_" else " ", markdown).strip()


def _is_item(line: str, lines: int) -> bool:
    """A lone "42. That is all." starts with a figure, not with an item's number."""
    bullet = _BULLET.match(line)
    return bool(bullet) and not (bullet and bullet[0].strip()[0].isdigit() and int(bullet[0].strip()[:-1]) >= lines)


def _title(lines: list[str], start: int) -> str:
    above = (line.lstrip("#> ") for line in reversed(lines[max(start - 3, 0) : start]))
    return next(filter(None, above), "")[-LONGEST_LABEL:]


def _without_code(lines: list[str]) -> list[str]:
    """Blanks code fences, and the SQL or Python in them. Other fenced text stays, since it is often a table."""
    kept, language = [], None
    for line in lines:
        if fence := _FENCE.fullmatch(line.strip()):
            language = fence[1].lower() if language is None else None
        kept.append("" if fence or (language in _CODE_LANGUAGES and not line.lstrip().startswith("|")) else line)
    return kept


def _cut_tables(lines: list[str]) -> Iterator[AnswerGrid]:
    """Yields each Markdown table, and blanks its lines.

    markdown-it misses the tables that models leave in odd places, and takes seconds over a long one.
    """
    start = 0
    while start < len(lines):
        end = start + 1
        if _starts_table(lines, start):
            fenced = lines[start].lstrip(" >\t").startswith("|")
            while end < len(lines) and _continues_table(lines, end, start, fenced):
                end += 1
            headers, *rows = [_cells(line) for line in lines[start:end] if not _is_ruler(line)]
            lines[start:end] = [""] * (end - start)
            yield AnswerGrid(columns_from(headers, rows), lines=range(start, end))
        start = end


def _is_ruler(line: str) -> bool:
    return not line.strip("|-:+= >\t–—") and ("--" in line or ":-" in line or "|-" in line or "==" in line)


def _starts_table(lines: list[str], at: int) -> bool:
    if "|" not in lines[at] or at + 1 == len(lines) or _is_ruler(lines[at]):
        return False
    first, second = lines[at].strip(), lines[at + 1].strip()
    if _is_ruler(second) or (second.count("-") > 1 and not second.strip("|- ")):
        return "|" in second or "+" in second
    return all(len(line) > 1 and line[0] == line[-1] == "|" for line in (first, second))


def _continues_table(lines: list[str], at: int, start: int, fenced: bool) -> bool:
    line = lines[at]
    if _is_ruler(line):
        return "|" in line or "+" in line
    return "|" in line and (not fenced or at == start + 1 or "|" in (line.lstrip(" >\t")[:1], line.rstrip()[-1]))


def _cells(line: str) -> list[str]:
    line = line.strip().lstrip("> ").removeprefix("|")
    if not line.endswith("\\|"):
        line = line.removesuffix("|")
    if "\\" in line:
        from markdown_it.rules_block.table import escapedSplit  # slow to import

        cells = escapedSplit(line)
    else:
        cells = line.split("|")
    if not _ANY_MARKUP.search(line):
        return [cell.strip() for cell in cells]
    return [plain_text(cell) if _ANY_MARKUP.search(cell) else cell.strip() for cell in cells]


def _lists(lines: list[str]) -> Iterator[AnswerGrid]:
    """Runs of bullets, or of lines such as "North: 41". Only one whose lines are all alike is a grid."""
    start, kinds = 0, [bool(_BULLET.match(line)) or (None if _AFTER_LABEL.search(line) else False) for line in lines]
    for end in range(1, len(lines) + 1):
        if end == len(lines) or kinds[end] != kinds[start]:
            if kinds[start] is not False and (columns := _list_columns(lines[start:end], bulleted=bool(kinds[start]))):
                yield AnswerGrid(columns, lines=range(start, end), is_list=True)
            start = end


def _list_columns(lines: list[str], *, bulleted: bool) -> list[GridColumn]:
    if any(len(line) > LONGEST_LABEL for line in lines) or len({len(line) - len(line.lstrip()) for line in lines}) > 1:
        return []
    items = [_AFTER_LABEL.split(plain_text(_BULLET.sub("", line, 1) if bulleted else line), 1) for line in lines]
    labels = GridColumn("", [item[0] for item in items])
    if all(len(item) == 1 for item in items):
        return [labels] if bulleted else []
    rows = []
    for item in items:
        pieces = [(piece, list(find_figures(piece))) for piece in _BETWEEN_FIGURES.split(item[-1])]
        if len(item) == 1 or any(len(figures) != 1 for _, figures in pieces):
            return []
        rows.append([(piece.replace(figure.text, " ", 1).strip(" .)"), figure.text) for piece, [figure] in pieces])
    if len({tuple(stems(words) for words, _ in row) for row in rows}) > 1:
        return []
    return [labels, *columns_from([words for words, _ in rows[0]], [[text for _, text in row] for row in rows])]
