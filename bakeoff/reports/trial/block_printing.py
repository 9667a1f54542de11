"""Draws blocks in a terminal or as Markdown. html/templates/blocks.html.j2 draws them in the page."""

import re
from collections.abc import Iterable, Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from bakeoff.reports.tabular import bare_table, markdown_table, terminal
from bakeoff.reports.text import markdown_cell, plain
from bakeoff.reports.trial.blocks import SIGNS, Block, Heading, Paragraph, Quote, TableBlock
from bakeoff.values.phrases import counted

_STYLES = {"good": "green", "bad": "bold red", "neutral": "dim", "unknown": "yellow"}
_NARROWEST_COLUMN = 9  # with less, figures would fold, so each row becomes a line of text
_QUOTE_STYLES = {"prose": "", "code": "cyan", "output": "dim", "error": "red"}


def print_blocks(blocks: Iterable[Block]) -> None:
    """Signs carry the meaning, and colour only repeats it."""
    console = terminal()
    after_heading = True
    for block in blocks:
        if not after_heading and (isinstance(block, Heading) or (isinstance(block, TableBlock) and not block.minor)):
            console.print()
        for renderable in _renderables(block, console):
            console.print(renderable)
        after_heading = isinstance(block, Heading)


def _renderables(block: Block, console: Console) -> Iterator[RenderableType]:
    match block:
        case Heading():
            title = (plain(block.text), "bold" if block.minor else "bold underline")
            yield Text.assemble(title, (f"  {plain(block.aside)}" if block.aside else "", "dim"))
        case Paragraph():
            sign = Text(f"{SIGNS[block.mark]} ", _STYLES[block.mark]) if block.mark else Text()
            yield _hanging(console, sign, Text(plain(block.text)))
            yield from (_hanging(console, Text("    "), Text(plain(detail), "dim")) for detail in block.details)
        case Quote():
            if block.label:
                yield Text(f"  {plain(block.label)}", "italic")
            bar = Text("  │ ", "dim")
            yield _hanging(console, bar, Text(plain(block.text).strip("\n"), _QUOTE_STYLES[block.kind]), bar)
        case TableBlock():
            kind = "" if block.chart == "table" else f" ({block.chart} chart)"
            yield _hanging(console, Text("  "), Text(plain(block.caption) + kind, "italic" if block.minor else "bold"))
            yield from _grid_or_lines(block, console)
            if block.rows_left_out:
                yield Text(f"    […] {counted(block.rows_left_out, 'more row')}", "dim")


def _hanging(console: Console, first: Text, text: Text, later: Text | None = None) -> Text:
    lines = text.wrap(console, max(console.width - len(first), 1))
    for line in lines:
        line.rstrip()
    indent = later or Text(" " * len(first))
    return Text("\n").join(Text.assemble(indent if number else first, line) for number, line in enumerate(lines))


def _grid(table: TableBlock) -> RenderableType:
    grid = bare_table()
    for position, name in enumerate(table.columns):
        grid.add_column(plain(name), justify="right" if position in table.numeric else "left", overflow="fold")
    for row, cells in enumerate(table.signed_rows()):
        styles = [_STYLES["bad"] if (row, column) in table.wrong else "" for column in range(len(cells))]
        grid.add_row(*map(Text, map(plain, cells), styles), style="dim" if table.minor else None)
    return grid


def _grid_or_lines(table: TableBlock, console: Console) -> Iterator[RenderableType]:
    if len(table.columns) * _NARROWEST_COLUMN <= console.width:
        yield Padding(_grid(table), (0, 0, 0, 4), expand=False)
        return
    for cells in table.signed_rows():
        named = "; ".join(f"{name}: {cell}" for name, cell in zip(table.columns, cells, strict=True))
        yield _hanging(console, Text("    · "), Text(plain(named)))


def blocks_markdown(blocks: Iterable[Block]) -> str:
    """Quoted text goes in a fence, where it can't become a link, an image or a mention."""
    return "\n\n".join(_markdown(block) for block in blocks)


def _markdown(block: Block) -> str:
    match block:
        case Heading():
            aside = f" · {markdown_cell(block.aside)}" if block.aside else ""
            return f"{'#' * (2 + block.minor)} {markdown_cell(block.text)}{aside}"
        case Paragraph():
            sign = f"{SIGNS[block.mark]} " if block.mark else ""
            return "\n".join(
                [sign + markdown_cell(block.text), *(f"- {markdown_cell(each)}" for each in block.details)]
            )
        case Quote():
            text = plain(block.text).strip("\n")
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            label = f"{markdown_cell(block.label)}:\n\n" if block.label else ""
            return f"{label}{fence}text\n{text}\n{fence}"
        case TableBlock():
            return _markdown_table(block)


def _markdown_table(table: TableBlock) -> str:
    parts = [
        f"**{markdown_cell(table.caption)}**" if table.caption else "",
        markdown_table(table.columns, table.signed_rows(), table.numeric),
        f"And {counted(table.rows_left_out, 'more row')}." if table.rows_left_out else "",
    ]
    return "\n\n".join(filter(None, parts))
