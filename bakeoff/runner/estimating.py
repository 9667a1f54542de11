"""Estimates what a run would cost, from the trials of earlier runs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from bakeoff.domain.agent import AgentSpec
from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.estimate import Estimate, EstimateRow
from bakeoff.domain.run import Options
from bakeoff.domain.task import Case, Task
from bakeoff.domain.trial import Outcome
from bakeoff.errors import InputError
from bakeoff.grading.criteria import judged_criteria
from bakeoff.runner.acting import check_cases, choose_user
from bakeoff.runner.agent_setup import choose_agent
from bakeoff.runner.request import RunContext, RunRequest
from bakeoff.runner.selection import choose_cases
from bakeoff.runner.setup import check_judge, make_gateway, resolve_candidates, resolve_judge, warn_of_few_cases
from bakeoff.store.reader import Run, all_runs

Costs = dict[str, dict[str, list[float]]]  # task -> case -> what each earlier trial cost; for a judge, a question


def estimate_run(request: RunRequest, context: RunContext) -> Estimate:
    options = request.options
    candidates = resolve_candidates(request.models, context, options.base_url)
    judge = resolve_judge(request.judge, context, options.base_url) if request.judge else None
    with TemporaryDirectory() as scratch:
        tasks, _ = choose_cases(request, Path(scratch), context.observer)
    check_judge(tasks, candidates, judge, context.observer)
    user = choose_user(request, tasks, context)
    try:
        make_gateway([*candidates, judge, user.spec if user else None], {}, context)
    except InputError as error:  # an estimate needs no key
        context.observer.warn(f"The run itself would not start. {error}")
    warn_of_few_cases(request, tasks, context.observer)
    names = {task.name for task in tasks}
    earlier = [run for run in all_runs(request.runs_dir) if names & {task.name for task in run.manifest.tasks}]
    agent = choose_agent(request, context)
    check_cases(tasks, candidates, options, context, has_agent=agent is not None)
    alike = [run for run in earlier if _stored(run.manifest.agent) == _stored(agent)]
    rows = [_row(spec.name, tasks, options.repeats, _trial_costs(spec, alike, options)) for spec in candidates]
    trials = sum(row.trials for row in rows)
    if judge:
        judged = options.repeats * len(candidates)
        rows.append(_row(f"{judge.name} (judge)", tasks, judged, _judge_costs(judge, earlier), _questions))
    elif not options.no_judge and (costs := _default_judge_costs(earlier)):
        rows.append(_row("(default judge)", tasks, options.repeats * len(candidates), costs))
    if user:
        talks, costs = options.repeats * len(candidates), _user_costs(user.spec, earlier)
        rows.append(
            _row(f"{user.spec.name} (user)", tasks, talks, costs, lambda case: bool(case.user and case.user.persona))
        )
    spends = [row.estimate_usd for row in rows if row.estimate_usd is not None]
    return Estimate(
        cases=tuple(case.id for task in tasks for case in task.cases),
        repeats=options.repeats,
        trials=trials,
        estimate_usd=sum(spends) if len(spends) == len(rows) else None,
        rows=tuple(rows),
    )


def _stored(agent: AgentSpec | None) -> str | None:
    return agent.model_dump_json() if agent else None


def _row(
    name: str, tasks: Sequence[Task], trials_a_case: int, costs: Costs, size: Callable[[Case], int] = lambda _: 1
) -> EstimateRow:
    """A case is priced by its own earlier trials, else by its task's, else by any, in proportion to its `size`."""
    rates = {task.name: {case: fmean(paid) for case, paid in costs[task.name].items()} for task in tasks}
    known = [rate for own in rates.values() for rate in own.values()]
    total = 0.0
    for task in tasks if known else ():
        typical = fmean(rates[task.name].values() or known)
        total += sum(rates[task.name].get(case.id, typical) * size(case) for case in task.cases)
    return EstimateRow(
        model=name,
        trials=trials_a_case * sum(len(task.cases) for task in tasks),
        earlier_trials=sum(len(paid) for task in tasks for paid in costs[task.name].values()),
        estimate_usd=total * trials_a_case if known else None,
    )


def _trial_costs(spec: CandidateSpec, runs: Sequence[Run], options: Options) -> Costs:
    costs: Costs = defaultdict(lambda: defaultdict(list))
    for run in runs:
        names = {other.name for other in run.manifest.candidates if _same(spec, other)}
        task_of = {case.id: case.task for case in run.manifest.cases}
        trials = [
            (trial.case, trial.outcome, trial.usage.cost_usd)
            for trial in (run.trials() if names else ())
            if trial.model in names and trial.outcome
        ]
        if not _hit_lower_limit({outcome for _, outcome, _ in trials}, run.manifest.options, options):
            for case, _, cost in trials:
                if cost is not None:
                    costs[task_of[case]][case].append(cost)
    return costs


def _hit_lower_limit(outcomes: Collection[Outcome], then: Options, now: Options) -> bool:
    """Whether a model ran into a limit that this run would raise, as in a smoke test."""
    return ("out_of_steps" in outcomes and then.max_steps < now.max_steps) or (
        "out_of_time" in outcomes and then.timeout < now.timeout
    )


def _questions(case: Case) -> int:
    """About the most that a judge is asked of one trial: its criteria, and a reading of the answer."""
    return len(judged_criteria(case.rubric)) + bool(case.rubric.truth or case.rubric.expect)


def _judge_costs(judge: ModelSpec, runs: Sequence[Run]) -> Costs:
    costs: Costs = defaultdict(lambda: defaultdict(list))
    for run in runs:
        names = {other.name for other in run.manifest.judges if _same(judge, other)}
        task_of = {case.id: case.task for case in run.manifest.cases}
        paid = defaultdict(list)
        for verdict in run.verdicts() if names else ():
            if verdict.judge in names:
                paid[verdict.judge, verdict.key].append((verdict.question, verdict.cost_usd))
        for (_, key), calls in paid.items():
            if None not in (amounts := [cost for _, cost in calls]):
                asked = len({question for question, _ in calls})
                costs[task_of[key.case]][key.case].append(sum(filter(None, amounts)) / asked)
    return costs


def _default_judge_costs(runs: Sequence[Run]) -> Costs:
    """A share of each run's bill for every trial, since any answer may be the unsure one."""
    costs: Costs = defaultdict(lambda: defaultdict(list))
    for run in (run for run in runs if run.manifest.reading_tests and not run.manifest.judges):
        task_of = {case.id: case.task for case in run.manifest.cases}
        cases, paid = [trial.case for trial in run.trials() if trial.outcome], run.spend().judge_usd
        for case in cases if paid else ():
            costs[task_of[case]][case].append(paid / len(cases))
    return costs


def _user_costs(user: ModelSpec, runs: Sequence[Run]) -> Costs:
    costs: Costs = defaultdict(lambda: defaultdict(list))
    for run in (run for run in runs if run.manifest.user and _same(user, run.manifest.user.spec)):
        task_of = {case.id: case.task for case in run.manifest.cases}
        paid = defaultdict(list)
        for turn in run.user_turns():
            if turn.usage:
                paid[turn.key].append(turn.usage.cost_usd)
        for key, amounts in paid.items():
            if None not in amounts:
                costs[task_of[key.case]][key.case].append(sum(filter(None, amounts)))
    return costs


def _same(spec: CandidateSpec, other: CandidateSpec) -> bool:
    if isinstance(spec, ModelSpec) and isinstance(other, ModelSpec):
        return (spec.model, spec.params, spec.price) == (other.model, other.params, other.price)
    return spec == other
