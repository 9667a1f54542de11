"""Scripted answers to the seed task, and a task of any number of one-number cases."""

import csv
import re

from support.cli import ROOT
from support.server import canvas, query, say

COUNT = "SELECT count(*) FROM evaluations"


def truth_canvas(name, change=lambda row: row):
    with (ROOT / f"ground_truth/evaluation-trends/{name}.csv").open() as file:
        header, *rows = csv.reader(file)
    stated = [change([key, int(count), round(float(mean), 2)]) for key, count, mean in rows]
    return canvas([header[0].title(), "Evaluations", "Mean score"], stated, title=f"By {header[0]}")


def right_in(steps, request, **meter):
    """Full marks on the seed task in this many steps: queries, then the canvas, then the answer."""
    left = steps - request.step
    if left <= 1:
        return say("See the canvas.", **meter)
    return say(calls=[truth_canvas("monthly") if left == 2 else query(COUNT)], **meter)


def boxes(count, tags=lambda number: []):
    cases = [
        {"id": f"c{n}", "prompt": f"How many are in box <{n}>?", "expect": "SELECT 42 AS items", "tags": tags(n)}
        for n in range(count)
    ]
    return {"cases": cases}


def box_of(request):
    return int(re.search(r"box <(\d+)>", request.text)[1])


def count_box(right=True, **meter):
    return say(f"There are {42 if right else 17}.", **meter)
