"""The part of a report that says what was asked, how it was scored, and what the truth is."""

import json
from collections.abc import Iterator

from bakeoff.domain.rubric import Rubric, Rule
from bakeoff.domain.task import Case
from bakeoff.reports.content.report_data import Report
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Paragraph, Quote, excerpt, table_of, without_noise
from bakeoff.reports.trial.trial_sections import prompt_blocks
from bakeoff.values.phrases import counted, exact, exact_points, listed


def scoring_rules(report: Report) -> list[tuple[str, str]]:
    policy, manifest = report.board.policy, report.run.manifest
    rubrics = [case.rubric for case in report.run.cases().values()]
    scored = [
        "The scores were imported as they stood." * (manifest.origin == "import"),
        "The figures in an answer are compared, cell by cell, with tables worked out from the data. Code reads "
        "the answers that are plain. For the rest, a judge model that never sees the truth copies out the figures."
        * any(rubric.truth for rubric in rubrics),
        "Where a model must act, its own copy of the tables is compared with the right change, row by row."
        * any("change" in rubric.expect for rubric in rubrics),
        "A judge model says which of a case's weighted criteria an answer meets."
        * any(rubric.criteria for rubric in rubrics),
        "A model's score is its mean over the cases, from 0 to 100.",
    ]
    rules = [("Task", " ".join(filter(None, scored)))]
    if any(rubric.depth for rubric in rubrics):
        rules.append(("Depth", "Extra points for right figures beyond those asked for. They never change the rank."))
    rules.append(
        (
            "Cost and speed",
            "The mean dollars and working seconds of a trial, which is one model answering one case.",
        )
    )
    gates = [
        *([f"score at least {policy.min_task:g}"] if policy.min_task is not None else []),
        *([f"cost at most ${exact(policy.max_cost)} a trial"] if policy.max_cost is not None else []),
        *([f"take at most {exact(policy.max_seconds)}s a trial"] if policy.max_seconds is not None else []),
        *(["fail no blocking check"] if any(check.blocking for each in rubrics for check in each.checks) else []),
    ]
    pick = "cheapest" if policy.prefer == "cost" else "fastest"
    default = f"The {pick} model that scores above 0 and within {exact_points(policy.margin)} of the best."
    if manifest.race:
        default += " This run was a race, which forecast that model without running every trial."
    rules.append(("The default", default + (f" To be considered, it must {' and '.join(gates)}." if gates else "")))
    if any(spec.kind == "model" for spec in manifest.candidates):
        limits = f"{counted(manifest.options.max_steps, 'step')} and {counted(manifest.options.timeout, 'second')}"
        same = "ran inside the team's own agent, with" if manifest.agent else "had the same prompt and tools, and"
        harness = f"Every model {same} up to {limits} a trial."
        if manifest.agent and manifest.agent.swap:
            harness += (
                f" It stood in for {listed(manifest.agent.swap)}; cost and time include the agent's other models."
            )
        if manifest.user:
            harness += f" {manifest.user.spec.name} played the users; its cost and time are no model's."
        if pipelines := [spec.name for spec in manifest.candidates if spec.kind != "model"]:
            harness += f" Pipelines used their own: {listed(pipelines)}."
        rules.append(("The harness", harness))
    return rules


def task_blocks(report: Report, detail: Detail) -> Iterator[Block]:
    tasks = report.run.tasks()
    for task in tasks[: detail.lines]:
        yield Heading(task.name, counted(len(task.cases), "case") + (f", as of {task.as_of}" if task.as_of else ""))
        if context := "\n\n".join(filter(None, [task.system_prompt, task.context])):
            yield Quote(excerpt(context, max(detail.prose, 300)), "prose")
        if task.tables:
            tables = ", ".join(f"{table.name} ({counted(table.rows, 'row')})" for table in task.tables)
            yield Paragraph(f"Data: {tables}.")
    if len(tasks) > detail.lines:
        yield Paragraph(f"And {counted(len(tasks) - detail.lines, 'more task')}.")


def case_blocks(case: Case, detail: Detail) -> Iterator[Block]:
    yield from prompt_blocks(case, detail)
    if case.user and detail.prose:
        told = [excerpt(line, detail.prose) for line in case.user.replies or [case.user.persona or ""]]
        yield Paragraph(
            "The user's brief" if case.user.persona else "The user's replies", details=(*told[: detail.lines],)
        )
    if detail.prose:
        rules = [excerpt(rule, detail.prose) for rule in _rubric_lines(case.rubric)]
        more = [f"And {len(rules) - detail.lines} more."] if len(rules) > detail.lines else []
        yield Paragraph("Scoring", details=(*rules[: detail.lines], *more))
    for name, truth in case.rubric.truth.items() if detail.rows else ():
        rows = [
            *([without_noise(cell) for cell in row] for row in truth.rows[: detail.rows]),
            *truth.rows[detail.rows :],
        ]
        yield table_of(f"Truth: {name}", truth.columns, rows, detail)
        if truth.sql and detail.code:
            yield Quote(excerpt(truth.sql, detail.code), "code")


def _rubric_lines(rubric: Rubric) -> Iterator[str]:
    yield from (f"{counted(rule.points, 'point')}: {_rule(rule)}" for rule in rubric.tiers)
    yield from (f"0, whatever else is right: {_rule(rule)}" for rule in rubric.zero_if)
    yield from (f"{counted(rule.points, 'depth point')}: {_rule(rule)}" for rule in rubric.depth)
    for kind, value in rubric.expect.items():
        gold = (value["sql"] or "none") if kind == "change" and isinstance(value, dict) else None
        yield f"Expects {kind}: {gold or json.dumps(value, ensure_ascii=False)}"
    yield from (f"{criterion.points:+g}: {criterion.criterion}" for criterion in rubric.criteria)
    for check in rubric.checks:
        yield f"{'Must' if check.must else 'Must not'}{' (blocking)' * check.blocking}: {check.name}"


def _rule(rule: Rule) -> str:
    test = f"matches the truth “{rule.matches}”" if rule.matches else f"contradicts the truth “{rule.contradicts}”"
    columns = f" in {', '.join(rule.columns)}" if rule.columns else ""
    rows = f", in {counted(len(rule.rows), 'chosen row')}" if rule.rows else ""
    return f"{rule.name} ({test}{columns}{rows})"
