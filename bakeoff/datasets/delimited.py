"""Reads CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from bakeoff.datasets.decoding import TextFile
from bakeoff.datasets.find_table import HEAD_ROWS, RawTable, SourceRow, find_grid, is_figure
from bakeoff.datasets.source import DataSource
from bakeoff.errors import InputError

MAX_CELL = 16_000_000
ONE_COLUMN = "\x1f"
_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.I)
_OTHER_FORMAT = re.compile(r"\s*<(\?xml|html|!doctype|table)|%PDF|.{0,200}?[\x00-\x08]", re.I)


def read_delimited(text: TextFile, source: DataSource) -> tuple[RawTable, str]:
    """The file's table, and its separator."""
    csv.field_size_limit(MAX_CELL)
    head = list(islice(text, HEAD_ROWS + (source.header_row or 0)))
    if _OTHER_FORMAT.match("".join(head)):
        raise InputError(
            f"{source.file}: this is not a CSV, TSV, Excel, JSON, JSON Lines, Parquet, SQLite or DuckDB file. "
            "Save it as one, with text in UTF-8."
        )
    if declared := _SEPARATOR_LINE.fullmatch(head[0] if head else ""):
        separator, head[0] = declared[1], "\n"
    else:
        separator = _separator(head[(source.header_row or 1) - 1 :], is_header_known=bool(source.header_row))
    grid = find_grid(_lines(chain(head, text), separator, source), source)
    grid.notes.extend(text.notes)
    return grid, separator


def _separator(lines: list[str], *, is_header_known: bool) -> str:
    """The one that splits most lines into the same number of cells."""
    scores = {}
    for separator in _SEPARATORS:
        widths = [len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
        counts = Counter(widths[:1] if is_header_known else widths)
        split = max(((count, width) for width, count in counts.items() if width > 1), default=None)
        # It may be missing from a few titles, but not from the first line and most others.
        if split and (widths[0] > 1 or (split[0] > 1 and 2 * counts[1] <= len(widths))):
            scores[separator] = split
    best = max(scores, key=scores.__getitem__, default=ONE_COLUMN)
    if best == "," and "," not in lines[0] and all(is_figure(line.strip()) for line in lines[1:] if line.strip()):
        return ONE_COLUMN  # of numbers such as 1,5
    return best


def _lines(text: Iterable[str], separator: str, source: DataSource) -> Iterator[SourceRow]:
    row: list[str] = []

    def recorded() -> Iterator[str]:
        for line in chain(text, ["\n"]):  # with a line after the last, an open quote always spans two
            row.append(line.replace("\0", ""))
            yield row[-1]

    number = 1
    try:
        for cells in csv.reader(recorded(), delimiter=separator, skipinitialspace=True):
            if len(row) > 1:
                _refuse_stray_quote(row, separator)
            yield SourceRow(number, cells)
            number += len(row)
            row.clear()
    except csv.Error as error:
        raise InputError(f"{source.file}, line {number}: {error}.") from None


def _refuse_stray_quote(lines: list[str], separator: str) -> None:
    """Within a line it is harmless. Across lines, it would swallow the rows up to the next one."""
    unpadded = (re.sub('" +', '"', line) for line in lines)
    try:
        next(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise csv.Error("a quotation mark opens here and is never closed at the end of a cell") from None
