"""Prints the trials and the spend that `run --dry-run` estimates."""

import shlex
import sys

from bakeoff.domain.estimate import Estimate
from bakeoff.reports.figures import dollars
from bakeoff.reports.tabular import print_csv, print_rows
from bakeoff.reports.text import plain


def print_estimate(estimate: Estimate, budget: float | None, format: str) -> None:
    if format == "json":
        print(estimate.model_dump_json(indent=2))
    elif format == "csv":
        print_csv([row.model_dump() for row in estimate.rows])
    else:
        shown = [(row.model, row.trials, row.earlier_trials, dollars(row.estimate_usd)) for row in estimate.rows]
        print_rows(("Model", "Trials", "Earlier trials", "Estimate"), shown, format)
        print()
    print(plain(_summary(estimate, budget)), file=sys.stderr if format in ("json", "csv") else sys.stdout)


def _summary(estimate: Estimate, budget: float | None) -> str:
    shape = f"cases: {len(estimate.cases)}, repeats: {estimate.repeats}"
    plan = f"Nothing was spent. Trials to run: {estimate.trials} ({shape})."
    if estimate.estimate_usd is None:
        unknown = ", ".join(row.model for row in estimate.rows if row.estimate_usd is None)
        single = f"--cases {shlex.quote(estimate.cases[0])}{' --repeats 1' * (estimate.repeats > 1)}"
        return (
            f"{plan}\nThere is no priced trial of {unknown} on these tasks to estimate from. To get an estimate, run "
            f"a single case first: this command with {single} in place of --dry-run."
        )
    over = budget is not None and estimate.estimate_usd > budget
    caveat = f", which is over the budget of ${budget:g}" if over else ""
    return f"{plan}\nFrom earlier trials, all of them would cost about {dollars(estimate.estimate_usd)}{caveat}."
