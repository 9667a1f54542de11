"""Blocks as Markdown. Quoted text goes in a fence, where it can't become a link, an image or a mention."""

import re
from collections.abc import Iterable

from bakeoff.leaderboard.phrases import counted
from bakeoff.reports.tabular import markdown_table
from bakeoff.reports.text import markdown_cell, plain
from bakeoff.reports.trial.blocks import SIGNS, Block, Heading, Line, Quote, Table


def blocks_markdown(blocks: Iterable[Block], level: int = 2) -> str:
    return "\n\n".join(_draw(block, level) for block in blocks)


def _draw(block: Block, level: int) -> str:
    match block:
        case Heading():
            aside = f" · {markdown_cell(block.aside)}" if block.aside else ""
            return f"{'#' * (level + block.minor)} {markdown_cell(block.text)}{aside}"
        case Line():
            sign = f"{SIGNS[block.mark]} " if block.mark else ""
            return "\n".join(
                [sign + markdown_cell(block.text), *(f"- {markdown_cell(each)}" for each in block.details)]
            )
        case Quote():
            text = plain(block.text).strip("\n")
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            label = f"{markdown_cell(block.label)}:\n\n" if block.label else ""
            return f"{label}{fence}text\n{text}\n{fence}"
        case Table():
            return _table(block)


def _table(table: Table) -> str:
    parts = [
        f"**{markdown_cell(table.caption)}**" if table.caption else "",
        markdown_table(table.columns, table.signed_rows(), table.numeric),
        f"And {counted(table.rows_left_out, 'more row')}." if table.rows_left_out else "",
    ]
    return "\n\n".join(filter(None, parts))
