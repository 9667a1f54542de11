"""Truths and answers written in a line or two, for the grader's tests."""

from bakeoff.domain.rubric import Rubric, Truth
from bakeoff.domain.task import Case, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Canvas, Trial
from bakeoff.grading.trial_grading import TrialGrader

KINDS = {bool: "boolean", int: "integer", float: "number", str: "text"}


def truth(columns, rows, **fields):
    """Each column's kind is that of its first value, or of its first decimal."""
    values = [[row[at] for row in rows if row[at] is not None] for at in range(len(columns))]
    kinds = [KINDS[float if float in map(type, column) else type(column[0])] if column else "text" for column in values]
    return Truth(columns=columns, kinds=kinds, rows=rows, **fields)


def one_tier(table):
    return Rubric(truth={"table": table}, tiers=[{"name": "Right", "points": 100, "matches": "table"}])


def canvas(columns, rows, title="Result"):
    return Canvas(title=title, columns=columns, rows=rows)


def markdown(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join("| " + " | ".join("" if cell is None else str(cell) for cell in line) + " |" for line in lines)


def case_of(rubric, question="What are they?"):
    return Case(id="case", prompt=[{"role": "user", "content": question}], rubric=rubric)


def grading(answer, case, verdicts=(), judge="judge", records=()):
    trial = Trial(model="kestrel", case=case.id, repeat=0, outcome="answered", answer=answer)
    task = Task(name="task", source="task", folder=".", cases=[case])
    return TrialGrader(task, case, Transcript(trial, case.prompt, lambda: records), verdicts, judge)


def grade(answer, rubric, question="What are they?"):
    """With no judge."""
    return grading(answer, case_of(rubric, question)).grade(None)
