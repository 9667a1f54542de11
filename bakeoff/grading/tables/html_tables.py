"""HTML tables in an answer's text, written again as Markdown so that one reader serves both."""

import re
from typing import NamedTuple

from bakeoff.values.numbers import read_figure
from bakeoff.values.periods import read_period

_OPENING = r"<table\b[^<>]*>\s*(?=<(?:caption|col|colgroup|thead|tbody|tr)\b)"
# An answer that is cut off leaves its table open.
_TABLE = re.compile(rf"{_OPENING}(.*?)(?:</table>|(?={_OPENING})|\Z)", re.IGNORECASE | re.DOTALL)
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(style|script)>.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)
_PART = re.compile(r"<(/?(?:caption|tr|th|td|thead|tbody|tfoot))\b([^<>]*)>", re.IGNORECASE)
_SPAN = re.compile(r"\b(col|row)span\W{1,4}([1-9]\d{0,3})", re.IGNORECASE)
_STRUCK = re.compile(r"</?(?:s|del|strike)>", re.IGNORECASE)
_MOST_SPANNED = 60  # columns; past them a span is ignored, so that a short text cannot make a vast table


class _Cell(NamedTuple):
    text: str
    is_header: bool
    columns: int
    rows: int


def html_tables_as_markdown(lines: list[str]) -> list[str]:
    text = "\n".join(lines)
    if "<table" not in text.lower():
        return lines
    return _TABLE.sub(_as_markdown, _UNSEEN.sub("", text)).split("\n")


def _as_markdown(table: re.Match[str]) -> str:
    caption, rows = _read(table[1])
    if not rows:
        return table[0]
    heads = next((at for at, row in enumerate(rows) if not all(cell.is_header or not cell.text for cell in row)), 1)
    if not heads and not any(read_figure(cell.text) and not read_period(cell.text) for cell in rows[0]):
        heads = 1
    texts = _spread(rows, heads)
    # "Web" over "Orders" is one header, "Web Orders".
    headers = [
        " ".join(dict.fromkeys(row[at] for row in texts[:heads] if at < len(row))) for at in range(max(map(len, texts)))
    ]
    lines = (f"| {' | '.join(row)} |" for row in (headers, ["---"], *texts[heads:]))
    return "\n".join(["", "", caption, "", *lines, "", ""])


def _read(html: str) -> tuple[str, list[list[_Cell]]]:
    """The caption and the rows. Closing tags are optional, so any tag of the table's own ends a cell."""
    caption = ""
    rows: list[list[_Cell]] = [[]]
    pieces = _PART.split(html)
    for tag, attributes, inner in zip(map(str.lower, pieces[1::3]), pieces[2::3], pieces[3::3], strict=True):
        text = " ".join(_STRUCK.sub("~~", inner).split()).replace("|", r"\|")
        if tag == "caption":
            caption = text
        elif tag in ("th", "td"):
            spans = {way.lower(): int(size) for way, size in _SPAN.findall(attributes)}
            rows[-1].append(_Cell(text, tag == "th", spans.get("col", 1), spans.get("row", 1)))
        elif tag in ("tr", "/tr"):
            rows.append([])
    return caption, [row for row in rows if row]


def _spread(rows: list[list[_Cell]], heads: int) -> list[list[str]]:
    """Repeats a cell down the rows that it spans. In the first `heads` rows, repeats it across its columns too."""
    filled: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        at = 0
        for cell in row:
            for step in range(cell.columns):
                while at in filled[number]:
                    at += 1
                if at >= _MOST_SPANNED:
                    filled[number][at] = cell.text
                    break
                for spanned in filled[number : number + cell.rows]:
                    spanned[at] = cell.text if number < heads or not step else ""
    return [[row.get(at, "") for at in range(max(row) + 1)] for row in filled]
