"""CPU time to grade a large answer, one ten times as large, and long odd text.

Run: python benchmarks/grading.py [ROWS]
"""

import random
import sys
import time

from bakeoff.domain.rubric import Rubric, Rule, Truth
from bakeoff.domain.task import Case, Message, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Answer, Canvas, Trial
from bakeoff.grading.trial_grading import TrialGrader

MEASURES = ("orders", "units", "returns", "visits", "revenue", "cost", "avg_price", "avg_weight", "margin_pct")
ODD_PIECES = ("|", "[", "*a", "1,", "> ", "- x\n", "(1 ", "Jan 1 or ", "_", " ", "| a | 1 |\n|-|-|\n\n", "Ab 12. ")


def rubric_for(truth: Truth) -> Rubric:
    return Rubric(truth={"table": truth}, tiers=(Rule(name="Right", points=100, matches="table"),))


def large_truth(size: int) -> Truth:
    rng = random.Random(0)
    rows = tuple(
        (f"Store {number}", *(rng.randint(1, 5000) for _ in range(4)), *(rng.uniform(1, 99) for _ in range(5)))
        for number in range(size)
    )
    return Truth(
        columns=("store", *MEASURES), kinds=("text", *["integer"] * 4, *["number"] * 5), rows=rows, key=("store",)
    )


def restatings(truth: Truth) -> dict[str, Answer]:
    """Other headers, another order, and rounded, so that no cell is settled by being identical."""
    headers = tuple(name.replace("_", " ").title() for name in truth.columns)
    rows = tuple(tuple(round(c, 2) if isinstance(c, float) else c for c in row) for row in reversed(truth.rows))
    lines = [headers, ["---"] * len(headers), *rows]
    return {
        "canvas": Answer(canvases=(Canvas(columns=headers, rows=rows),)),
        "Markdown": Answer(text="\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)),
    }


def seconds(answer: Answer, rubric: Rubric, score: float, repeats: int = 2) -> float:
    case = Case(id="case", prompt=(Message(role="user", content="Figures by store?"),), rubric=rubric)
    task = Task(name="task", source="task", folder=".", cases=(case,))
    trial = Trial(model="scripted", case=case.id, repeat=0, outcome="answered", answer=answer)
    times = []
    for _ in range(repeats):
        start = time.process_time()
        grade = TrialGrader(task, case, Transcript(trial, case.prompt), (), None).grade(None)
        times.append(time.process_time() - start)
        if grade.task != score or (score and not grade.sure):
            sys.exit(f"Scored {grade.task}, not {score}: {grade.summary}")
    return min(times)


def main(rows: int) -> None:
    taken = {}
    for size in (10, rows, 10 * rows):
        truth = large_truth(size)
        for form, answer in restatings(truth).items():
            taken[form, size] = seconds(answer, rubric_for(truth), 100, 5 if size == 10 else 2)
    for form in ("canvas", "Markdown"):
        small, one, ten = (taken[form, size] for size in (10, rows, 10 * rows))
        print(f"{form}: 10 rows {small * 1000:.1f} ms; {rows:,} rows {one:.2f} s; ten times that, {ten / one:.1f}×")
    figure = Truth(columns=("total",), kinds=("number",), rows=((7307.25,),))
    both = Rubric(truth={"table": large_truth(10), "figure": figure}, tiers=rubric_for(figure).tiers)
    for piece in ODD_PIECES:
        one, ten = (seconds(Answer(text=piece * (size // len(piece))), both, 0, 1) for size in (50_000, 500_000))
        print(f"{piece!r} repeated: 50 kB {one:.3f} s; 500 kB {ten:.3f} s")
    print(f"scipy imported: {'scipy' in sys.modules}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
