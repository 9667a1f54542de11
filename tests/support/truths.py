"""Truths and answers written in a line or two, for the grader's tests."""

from bakeoff.domain.rubric import Rubric, Truth
from bakeoff.domain.trial import Canvas

KINDS = {bool: "boolean", int: "integer", float: "number", str: "text"}


def truth(columns, rows, **fields):
    """Each column's kind is that of its first value."""
    values = [[row[at] for row in rows if row[at] is not None] for at in range(len(columns))]
    kinds = [KINDS[type(column[0])] if column else "text" for column in values]
    return Truth(columns=columns, kinds=kinds, rows=rows, **fields)


def one_tier(table):
    return Rubric(truth={"table": table}, tiers=[{"name": "Right", "points": 100, "matches": "table"}])


def canvas(columns, rows, title="Result"):
    return Canvas(title=title, columns=columns, rows=rows)


def markdown(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join("| " + " | ".join("" if cell is None else str(cell) for cell in line) + " |" for line in lines)
