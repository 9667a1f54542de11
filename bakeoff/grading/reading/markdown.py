"""An answer's text, sorted into tables, lists and lines of prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit

from bakeoff.grading.reading.grid import Caption, Column, Grid, columns_from
from bakeoff.grading.reading.html_tables import html_tables_as_markdown
from bakeoff.grading.reading.words import LONGEST_LABEL

LONGEST_LINE = 2000  # characters of a list line or a line of prose that are read

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "code", "html_block", "reference", "lheading"])
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_RICH = re.compile(r"\]\(|</?[a-zA-Z]|~~|&#?\w{1,8};|\\")
_EMPHASIS = re.compile(r"[*`]+|(?<![^\W_])_+|(?<!_)_+(?![^\W])")
_ANY_MARKUP = re.compile(r"[*`_\]<~&\\]")
_BOLD = re.compile(r"\*\*([^*]{1,200})\*\*")
_FENCE = re.compile(r"(?:```|~~~)[`~]*\s*([\w+-]*)")
_PROGRAMS = {"sql", "duckdb", "python", "py", "json", "bash", "sh", "r", "js", "javascript", "yaml", "csv", "mermaid"}
_BULLET = re.compile(r"^(\s*)[•◦▪●‣–—] +")
_NUMBERED = re.compile(r"\s*(\d{1,9})\.(?:\s|$)")
_SECTION_NUMBER = re.compile(r"^(\**)[1-9][.)] (?=[^.]*$)")  # of a heading: it is no figure
_LABELLED = re.compile(r"[^:.!?]{1,60}(?::| [-–—=→] )\D{0,40}\d")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_SPOKEN = re.compile(r"(?:Here|Below|These|This|I|We|Let)\b")
_REASONING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
# Code outside a fence: an error of the database's, a query, and a tool's definition.
_ECHOED = re.compile(
    r"^(?:Error: )?(?:Parser|Binder|Catalog|Conversion) Error: [A-Za-z].*(?:(?:\n.*){0,3}?\n(?:LINE|Line) \d+:.*)?"
    r"|^SELECT [^|\n]*$(?:\n[ \t]*(?:FROM|WHERE|AND|(?:[A-Z]+ )?JOIN|(?:GROUP|ORDER) BY|HAVING|LIMIT) .*)+"
    r'|^\{"type": "function".*',
    re.MULTILINE,
)


class Item(NamedTuple):
    text: str
    parents: tuple[str, ...]  # the items that it is nested under, outermost first
    number: int | None
    line: int


@dataclass
class ItemList:
    caption: Caption
    items: list[Item] = field(default_factory=list)


class Line(NamedTuple):
    """A line of text outside any table."""

    text: str
    bold: tuple[str, ...]
    caption: Caption | None  # of its list, when it is an item


@dataclass
class Document:
    tables: list[Grid] = field(default_factory=list)
    lists: list[ItemList] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    source: list[str] = field(default_factory=list)  # the text line by line, with its tables blanked


def plain(markdown: str) -> str:
    """The text that a reader sees. What is struck through is withdrawn."""
    if len(markdown) <= LONGEST_LINE and _RICH.search(markdown):
        parts, struck = [], 0
        for token in _INLINE.parseInline(markdown)[0].children or ():
            struck += token.nesting if token.tag == "s" else 0
            if not struck:
                parts.append(" " if token.type == "html_inline" else token.content)
        markdown = "".join(parts)
    return _EMPHASIS.sub("", markdown).strip()


def read_markdown(text: str) -> Document:
    lines = _without_programs(_ECHOED.sub("", _REASONING.sub("", text)).replace("\0", " ").splitlines())
    lines = html_tables_as_markdown(lines)
    tables = dict(_cut_tables(lines))
    # Each table leaves a rule in its place, so that it is met in order among the headings and paragraphs.
    marked = ["___" if at in tables else _BULLET.sub(r"\1- ", line[:LONGEST_LINE]) for at, line in enumerate(lines)]
    walk = _Walk(Document(source=lines))
    parsed = _BLOCKS.parse("\n".join(_with_figures_escaped(marked)))
    for at, token in enumerate(parsed):
        line = token.map[0] if token.map else 0
        if token.type == "hr" and line in tables:
            walk.table(tables[line])
        elif token.type == "list_item_open":
            walk.open_item(int(token.info) if token.info else None)
        elif token.type == "list_item_close":
            walk.close_item()
        elif token.type == "inline" and parsed[at - 1].type == "heading_open":
            walk.heading(int(parsed[at - 1].tag[1]), token.content)
        elif token.type == "inline":
            walk.paragraph(token.content.split("\n"), line)
    return walk.document


def _without_programs(lines: list[str]) -> list[str]:
    """Fences are opened, since models put tables in them, and code is left out."""
    kept, language = [], None
    for line in lines:
        if fence := _FENCE.fullmatch(line.strip()):
            language = fence[1].lower() if language is None else None
        kept.append("" if fence or (language in _PROGRAMS and not line.lstrip().startswith("|")) else line)
    return kept


def _with_figures_escaped(lines: list[str]) -> list[str]:
    """Markdown takes the 389 of "389. That is all." for an item's number. Items count from 1 or follow each other."""
    numbered = [(at, int(found[1])) for at, line in enumerate(lines) if (found := _NUMBERED.match(line))]
    escaped = list(lines)
    for place, (at, number) in enumerate(numbered):
        counted = 1 <= number <= len(numbered) and lines[at].strip() != "1."
        neighbours = numbered[max(place - 1, 0) : place] + numbered[place + 1 : place + 2]
        if not counted and all(abs(number - other) >= len(numbered) for _, other in neighbours):
            escaped[at] = lines[at][: LONGEST_LINE - 1].replace(".", "\\.", 1)
    return escaped


def _cut_tables(lines: list[str]) -> Iterator[tuple[int, list[Column]]]:
    """Blanks each table's lines. markdown-it's own rule misses the tables that models leave in odd places,
    and makes three tokens of each cell, which takes seconds for a long table."""
    start = 0
    while start < len(lines):
        end = start + 1
        if _starts_table(lines, start):
            fenced = lines[start].lstrip(" >\t").startswith("|")
            while end < len(lines) and _continues_table(lines, end, start, fenced):
                end += 1
            headers, *rows = [_cells(line) for line in lines[start:end] if not _is_ruler(line)]
            lines[start:end] = [""] * (end - start)
            yield start, columns_from(headers, rows)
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
    cells = escapedSplit(line) if "\\" in line else line.split("|")
    if not _ANY_MARKUP.search(line):
        return [cell.strip() for cell in cells]
    return [plain(cell) if _ANY_MARKUP.search(cell) else cell.strip() for cell in cells]


class _Walk:
    """Keeps track of what stands above each block."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._headings: dict[int, str] = {}
        self._above = ""  # the line just before
        self._tabled = False  # since the last heading
        self._list: ItemList | None = None
        self._bulleted = False
        self._open: list[tuple[int | None, str | None]] = []  # the number and text of each open item

    def heading(self, level: int, markdown: str) -> None:
        self._headings = {above: text for above, text in self._headings.items() if above < level}
        self._headings[level] = plain(markdown)[:LONGEST_LABEL]
        self._above, self._list, self._tabled = "", None, False
        self._say(_SECTION_NUMBER.sub(r"\1", markdown), None)

    def table(self, columns: list[Column]) -> None:
        self.document.tables.append(Grid(columns, self._caption()))
        self._above, self._list, self._tabled = "", None, True

    def open_item(self, number: int | None) -> None:
        self._open.append((number, None))

    def close_item(self) -> None:
        self._open.pop()

    def paragraph(self, lines: list[str], first: int) -> None:
        for at, markdown in enumerate(lines, first):
            text = plain(markdown)
            short = len(lines) > 1 and len(text.split()) <= 8 and not text.endswith((".", ":", "!", "?"))
            if self._open:
                self._item(markdown, at)
            elif not text:
                continue  # a bare <div> does not part a table from its title
            elif _BOLD.fullmatch(markdown.strip().removesuffix(":")) and not _LABELLED.match(text):
                self.heading(7, markdown)
            elif short or _LABELLED.match(text):
                self._add(Item(text, (), None, at), markdown, bulleted=False)
            else:
                self._above, self._list = text, None
                self._say(markdown, None)

    def _item(self, markdown: str, line: int) -> None:
        """Further lines of an item are read as nested under its first."""
        number, first = self._open[-1]
        parents = tuple(text for _, text in self._open if text is not None)
        if first is None:
            self._open[-1] = (number, plain(markdown))
        self._add(Item(plain(markdown), parents, number if first is None else None, line), markdown, bulleted=True)

    def _add(self, item: Item, markdown: str, *, bulleted: bool) -> None:
        if self._list is None or bulleted != self._bulleted:
            self._list, self._bulleted = ItemList(self._caption()), bulleted
            self.document.lists.append(self._list)
        self._list.items.append(item)
        self._say(markdown, self._list.caption)
        self._above = item.text if bulleted is False or not any(map(str.isdigit, item.text[-12:])) else ""

    def _say(self, markdown: str, caption: Caption | None) -> None:
        self.document.lines.append(Line(plain(markdown), tuple(_BOLD.findall(markdown)), caption))

    def _caption(self) -> Caption:
        titles = tuple(self._headings[level] for level in sorted(self._headings, reverse=True))
        lead = _SENTENCE_END.split(self._above)[-1][-LONGEST_LABEL:]
        if lead and len(lead.split()) <= 8 and not lead.endswith((".", "!", "?")) and not _SPOKEN.match(lead):
            return Caption((lead.removesuffix(":"), *titles))
        return Caption(titles, lead, shared=self._tabled and not lead)
