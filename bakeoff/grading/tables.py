"""Grade an answer against a rubric's truth tables.

`question` is the last user message. `prose` holds the figures that a judge copied out of the answer's prose, and is
None when there is no judge.
"""

import re
from collections.abc import Sequence

from bakeoff.domain.grade import TableGrade, TruthComparison
from bakeoff.domain.rubric import Rubric
from bakeoff.domain.trial import Answer, Canvas
from bakeoff.grading.comparison import lay_beside
from bakeoff.grading.matching.examine import examine
from bakeoff.grading.reading.grid import Grid, canvas_grid, standing_grids
from bakeoff.grading.reading.lists import is_plain_line
from bakeoff.grading.reading.markdown import Document, read_markdown
from bakeoff.grading.rules import MOST_EVIDENCE, apply_rubric

PROSE_NOT_CHECKED = "Prose was not checked: no judge is set"
_NONE = re.compile(r"\b(?:no|none|nobody|nothing|zero|0|(?:not|n't)(?: \w+)? any)\b(?! access)", re.IGNORECASE)


def grade_tables(
    answer: Answer, rubric: Rubric, *, question: str = "", prose: Sequence[Canvas] | None = None
) -> TableGrade:
    grids, text = _read(answer, prose)
    findings = examine(grids, text, rubric.truth, question)
    remarks = list(dict.fromkeys(remark for found in findings.values() for remark in found.remarks))[:MOST_EVIDENCE]
    if prose is None and _unread(text):
        remarks.append(PROSE_NOT_CHECKED)
    tabled = any(grid.height for grid in grids) or any(is_plain_line(item) for one in text.lists for item in one.items)
    readable = tabled or any(found.named or found.read_sentence for found in findings.values())
    says_none = not tabled and bool(grids or any(_NONE.search(line.text) for line in text.lines[:3]))
    return apply_rubric(rubric, findings, readable=readable, says_none=says_none, remarks=remarks)


def compare_tables(
    answer: Answer, rubric: Rubric, *, question: str = "", prose: Sequence[Canvas] | None = None
) -> list[TruthComparison]:
    findings = examine(*_read(answer, prose), rubric.truth, question)
    return [lay_beside(name, found) for name, found in findings.items()]


def unread_prose(text: str) -> str:
    """The text without the tables and the plain list lines, which are read without a judge."""
    return _unread(read_markdown(text))


def _read(answer: Answer, prose: Sequence[Canvas] | None) -> tuple[list[Grid], Document]:
    text = read_markdown(answer.text)
    copied = [canvas_grid(canvas, None) for canvas in prose or () if canvas.columns]
    return [*standing_grids(answer.canvases), *text.tables, *copied], text


def _unread(text: Document) -> str:
    read = {item.line for one in text.lists for item in one.items if is_plain_line(item)}
    kept = "\n".join(line for at, line in enumerate(text.source) if at not in read)
    return re.sub(r"\n{3,}", "\n\n", kept).strip()
