"""The leaderboard in a terminal. No name or figure is ever cut: what does not fit moves to another line."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from bakeoff.domain.leaderboard import Leaderboard, Row
from bakeoff.reports.leaderboard.columns import (
    FRONTIER_LEGEND,
    POINTS_LEGEND,
    RECOMMEND,
    ExtraSections,
    ScoreColumn,
    failure_lines,
    failures_title,
    heading,
    rank_label,
    recommend_label,
    score_columns,
    sections,
    separating_cases,
    shows_frontier,
)
from bakeoff.reports.tabular import bare_table
from bakeoff.reports.text import one_line

_GAP = 2
_PROSE_WIDTH = 110  # longer lines are hard to follow
_ROUTINE_NOTES = 10  # further down, a note is shown only if it holds a warning
_NOTE_WIDTH = 50  # the least that a note needs beside its model's name
_STYLES = {"default": "bold green", "extra-depth": "cyan", "neither": ""}


class _TextColumn(NamedTuple):
    """A column, ready to print."""

    header: str
    cells: list[Text]
    justify: Literal["left", "right"] = "left"

    @property
    def width(self) -> int:
        return max(*map(cell_len, self.header.split("\n")), *(cell.cell_len for cell in self.cells))


def print_leaderboard(board: Leaderboard, view: ExtraSections, console: Console) -> None:
    for line in _lines(board, view, console):
        line.rstrip()
        console.print(line, soft_wrap=True)


def _lines(board: Leaderboard, view: ExtraSections, console: Console) -> Iterator[Text]:
    yield from _opening(board, console)
    yield Text()
    yield from _paragraph(heading(board), console, "dim")
    yield Text()
    table, shown = _score_table(board, console)
    yield from table
    if shows_frontier(board):
        yield from _paragraph(FRONTIER_LEGEND, console, "dim")
    if any(header.endswith("(pts)") for header in shown):
        yield from _paragraph(POINTS_LEGEND, console, "dim")
    if "Out" in shown:
        yield from _paragraph("Out is output tokens.", console, "dim")
    yield Text()
    noted = [row for row in board.rows if view.details or row.rank <= _ROUTINE_NOTES or not _is_routine(row)]
    yield from _notes(noted, shown, console)
    if len(noted) < len(board.rows):
        yield from _paragraph(
            f"--details has the notes left out here ({len(board.rows) - len(noted)}).", console, "dim"
        )
    for title, columns in sections(board, view):
        yield from (Text(), Text(title, "bold"))
        yield from _split_table(board, [_aligned(column) for column in columns], console)
    if view.details and (lines := separating_cases(board)):
        yield Text()
        for line in lines:
            yield from _paragraph(line, console)
    if board.limits:
        yield Text()
        style = "" if any(row.status == "incomplete" for row in board.rows) else "dim"
        for line in (*board.limits, *board.fixes):
            yield from _paragraph(line, console, style)


def _opening(board: Leaderboard, console: Console) -> Iterator[Text]:
    decision = board.decision
    yield from _paragraph(decision.headline, console, "bold green" if decision.firm else "bold yellow")
    for sentence in filter(None, (decision.saving, decision.bill, *decision.risk)):
        yield from _paragraph(sentence, console)
    if board.failures:
        yield Text()
        yield from _paragraph(failures_title(board), console, "bold")
    for asked, outcome in map(failure_lines, board.failures):
        yield from _paragraph(asked, console, indent=_GAP)
        yield from _paragraph(outcome, console, "dim", indent=2 * _GAP)


def _score_table(board: Leaderboard, console: Console) -> tuple[list[Text], set[str]]:
    """The lines of the fullest table that fits the width, and the headers of its columns."""
    rows = board.rows
    vendors = [_TextColumn("Vendor", [Text(row.vendor or "", "dim") for row in rows])] * any(row.vendor for row in rows)
    recommend = [_TextColumn("Recommend", [Text(recommend_label(row, board), _STYLES[row.recommend]) for row in rows])]
    figures = [_aligned(column) for column in score_columns(board)]
    needed = [_aligned(column) for column in score_columns(board, with_points=False)]
    narrow = [column._replace(header=column.header.replace("Out tok", "Out")) for column in needed]
    for columns in (
        vendors + figures + recommend,
        figures + recommend,
        vendors + needed + recommend,
        needed + recommend,
        narrow + recommend,
        vendors + needed,
        needed,
        narrow,
    ):
        columns = [_ranks(board), _names(rows), *columns]
        if _width(columns) <= console.width:
            return _table(columns, console), {column.header for column in columns}
    return list(_split_table(board, needed, console, together=True)), set()


def _split_table(
    board: Leaderboard, columns: list[_TextColumn], console: Console, together: bool = False
) -> Iterator[Text]:
    """As many tables as the width demands. A name too long for its column goes on a line above its figures."""
    ranks, names = _ranks(board), _names(board.rows)
    room = max(console.width - _width([ranks, *columns]) - _GAP, 0 if together else console.width // 3)
    fits = [name.cell_len <= room for name in names.cells]
    lead = [
        column._replace(
            cells=[cell if fit else Text(" " * blank) for cell, fit in zip(column.cells, fits, strict=True)]
        )
        for column, blank in ((ranks, ranks.width), (names, 0))
    ]
    groups: list[list[_TextColumn]] = [[]]
    for column in columns:
        if groups[-1] and _width([*lead, *groups[-1], column]) > console.width:
            groups.append([])
        groups[-1].append(column)
    for group in groups:
        lines = _table(lead + group, console)
        if group is not groups[0]:
            yield Text()
        yield from lines[: -len(fits)]
        for rank, name, fit, figures in zip(ranks.cells, names.cells, fits, lines[-len(fits) :], strict=True):
            if not fit:
                yield Text.assemble(rank, " " * (ranks.width - rank.cell_len + _GAP), name)
            yield figures


def _ranks(board: Leaderboard) -> _TextColumn:
    digits = len(str(len(board.rows)))
    labels = [" " * (digits - len(str(row.rank))) + rank_label(row, board) for row in board.rows]
    return _TextColumn("#".rjust(digits), [Text(label, "dim") for label in labels])


def _names(rows: Sequence[Row]) -> _TextColumn:
    styles = [_STYLES[row.recommend] if row.status == "complete" else "italic" for row in rows]
    return _TextColumn("Model", [Text(one_line(row.model), style) for row, style in zip(rows, styles, strict=True)])


def _aligned(column: ScoreColumn) -> _TextColumn:
    aside = max(len(figure.aside) for figure in column.figures)
    cells = [Text.assemble(figure.main, figure.aside.rjust(aside + 1) if aside else "") for figure in column.figures]
    for cell in cells:
        cell.highlight_regex(r"\(.*\)", "dim")
    return _TextColumn(column.header, cells, "right")


def _width(columns: Sequence[_TextColumn]) -> int:
    return sum(column.width + _GAP for column in columns) - _GAP


def _table(columns: Sequence[_TextColumn], console: Console) -> list[Text]:
    table = bare_table()
    for column in columns:
        table.add_column(Text(column.header), justify=column.justify, width=column.width, no_wrap=True)
    for cells in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*cells)
    lines = console.render_lines(table, console.options.update_width(_width(columns) + _GAP), pad=False)
    return [Text.assemble(*((segment.text, segment.style or "") for segment in line)) for line in lines]


def _is_routine(row: Row) -> bool:
    """Whether its note only explains figures that the table shows."""
    flagged = row.overrides or row.substitutes or row.unreadable or 0 < row.priced_trials < row.trials
    passed = row.checks_passed == row.checks_total
    return row.recommend == "neither" and row.status == "complete" and passed and not flagged


def _notes(rows: Sequence[Row], shown: set[str], console: Console) -> Iterator[Text]:
    """They also carry the vendor and the recommendation when the table had no room for them."""
    labels = _names(rows).cells
    for label, row in zip(labels, rows, strict=True):
        if row.vendor and "Vendor" not in shown:
            label.append(f" ({row.vendor})", "not bold dim default")
    indent = max(label.cell_len for label in labels) + _GAP
    beside = console.width - indent >= _NOTE_WIDTH
    for label, row in zip(labels, rows, strict=True):
        prefix = f"{RECOMMEND[row.recommend]}. " if row.recommend != "neither" and "Recommend" not in shown else ""
        lines = _paragraph(prefix + row.note, console, indent=indent if beside else _GAP)
        yield Text.assemble(label, lines.pop(0)[label.cell_len :]) if beside else label
        yield from lines


def _paragraph(text: str, console: Console, style: str = "", indent: int = 0) -> list[Text]:
    width = max(10, min(console.width - indent, _PROSE_WIDTH))
    lines = Text(one_line(text), style).wrap(console, width, overflow="fold")
    return [Text.assemble(" " * indent, line) for line in lines]
