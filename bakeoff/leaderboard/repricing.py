"""A stored run at today's prices. A run is scored as it was paid for, but says when that is out of date."""

import math
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from bakeoff.domain.candidate import CandidateSpec, ModelSpec, UsedPrice
from bakeoff.domain.efforts import configured_as
from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result
from bakeoff.domain.trial import CostSource, TrialKey, Usage
from bakeoff.errors import InputError
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.leaderboard.results import read_results
from bakeoff.store.reader import Run
from bakeoff.values.phrases import counted, listed


class BoardAndResults(NamedTuple):
    board: Leaderboard
    results: list[Result]


class StoredCall(NamedTuple):
    model: str  # the candidate, or another model of the user's own agent
    usage: Usage


def score_today(
    run: Run, policy: Policy, judge: str | None = None, config: Path | None = None, *, reprice: bool = False
) -> BoardAndResults:
    manifest, results, spend = run.manifest, read_results(run, judge), run.spend()

    def at(prices: Mapping[str, UsedPrice]) -> BoardAndResults:
        repriced, kept = _repriced(run, results, prices)
        moved = any(new.cost_usd != old.cost_usd for new, old in zip(repriced, results, strict=True))
        board = build_leaderboard(manifest, repriced, spend, policy, judge, run.cases, repriced=moved)
        limits = ("Costs are the stored tokens at today's prices. The spend is what was paid.", *kept, *board.limits)
        return BoardAndResults(board.model_copy(update={"repriced": True, "limits": limits}), repriced)

    if reprice:
        if manifest.origin != "run":
            why = "was imported, with no tokens for each call" if manifest.origin == "import" else "is a scripted demo"
            raise InputError(f"--reprice: run {manifest.id} {why}, so it has nothing to price. Leave the flag out.")
        return at(todays_prices(run, config))
    board = build_leaderboard(manifest, results, spend, policy, judge, run.cases)
    if manifest.origin != "run" or len(manifest.models) == 1:
        return BoardAndResults(board, results)
    try:
        prices = todays_prices(run, config)
    except InputError:  # a config file that is being edited must not hide a stored run
        if config:
            raise
        return BoardAndResults(board, results)
    if changed := [name for name in prices if not _is_unchanged(name, prices, manifest.prices)]:
        board = _with_notice(board, at(prices).board, changed)
    return BoardAndResults(board, results)


def _with_notice(board: Leaderboard, today: Leaderboard, changed: Sequence[str]) -> Leaderboard:
    if today.default != board.default:
        effect = f"the default would be {today.default}" if today.default else "there would be no default"
    elif today.provisional and not board.provisional:
        effect = "the default would be provisional"
    else:
        return board
    headline = f"At today's prices {effect}. At the run's prices: {board.decision.headline}"
    return board.model_copy(
        update={
            "out_of_date": True,
            "decision": board.decision.model_copy(update={"headline": headline, "firm": False}),
            "limits": (f"The price of {listed(changed)} has changed. At today's prices {effect}.", *board.limits),
            "fixes": (f"To use today's prices: bakeoff leaderboard {board.run} --reprice", *board.fixes),
        }
    )


def todays_prices(run: Run, config: Path | None) -> dict[str, UsedPrice]:
    """The config's, else the list's. A model that the config no longer names keeps the price that it was given."""
    from bakeoff.gateway.price_list import used_prices  # slow to import, and an import or a demo has no prices

    manifest = run.manifest
    specs = {spec.name: spec for spec in manifest.candidates if isinstance(spec, ModelSpec)}
    not_candidates = {spec.name for spec in (*manifest.judges, *([manifest.user.spec] if manifest.user else []))}
    others = sorted(manifest.prices.keys() - specs.keys() - not_candidates) if manifest.agent else []
    configured, env = _configured([*specs, *others], config)
    for name in others:  # the agent's other models, of which a run stores only the name and the price
        was, now = manifest.prices[name], configured.get(name)
        plain = ModelSpec(name=name, model=name, price=was.price if was.source == "config" else None)
        spec = now if isinstance(now, ModelSpec) else plain
        specs[name] = spec.model_copy(update={"base_url": spec.base_url or manifest.options.base_url})
    for name, spec in specs.items():
        if isinstance(now := configured.get(name), ModelSpec) and now.model == spec.model:
            specs[name] = spec.model_copy(update={"price": now.price})
    return used_prices(list(specs.values()), env)


def _configured(names: Sequence[str], config: Path | None) -> tuple[dict[str, CandidateSpec | None], Mapping[str, str]]:
    if not (config or Path("bakeoff.yaml").exists() or Path(".env").exists()):  # their readers are slow to import
        return {}, os.environ
    from bakeoff.loading.config import read_config, read_environment

    named = read_config(config)
    return {name: configured_as(name, named) for name in names}, read_environment()


def _is_unchanged(name: str, prices: Mapping[str, UsedPrice], stored: Mapping[str, UsedPrice]) -> bool:
    return name in stored and prices[name].price.model_dump() == stored[name].price.model_dump()


def stored_calls(run: Run, model: str | None = None) -> dict[TrialKey, list[StoredCall]]:
    """The calls of each finished trial, if they account for all of its tokens."""
    steps: dict[TrialKey, dict[int, StoredCall]] = defaultdict(dict)
    for step in run.steps():
        if model in (None, step.model):
            steps[step.key][step.index] = StoredCall(
                step.request.model if step.request else step.model, step.reply.usage
            )
    found = {}
    for trial in run.trials():
        calls = [call for index, call in steps.pop(trial.key, {}).items() if index not in trial.abandoned_steps]
        if trial.outcome and calls and sum(call.usage.input_tokens or 0 for call in calls) == trial.usage.input_tokens:
            found[trial.key] = calls
    return found


def _repriced(run: Run, results: Sequence[Result], prices: Mapping[str, UsedPrice]) -> tuple[list[Result], list[str]]:
    """The results, and a limit that names those which keep their stored cost."""
    from bakeoff.gateway.meter import cost_at  # with the HTTP client, which is slow to import

    unchanged = {name for name in prices if _is_unchanged(name, prices, run.manifest.prices)}

    def today(call: StoredCall) -> tuple[float | None, CostSource | None]:
        used, usage = prices.get(call.model), call.usage
        if used is None or usage.substitute:
            return None, None
        if call.model in unchanged and usage.cost_source == used.source:  # the stored cost allows for hour and tier
            return usage.cost_usd, used.source
        return cost_at(usage, used.price), used.source

    calls, repriced, kept = stored_calls(run), [], []
    for result in results:
        own = calls.get(result.key, [])
        priced = [today(call) for call in own]
        # A call with no price today keeps its cost.
        costs = [call.usage.cost_usd if cost is None else cost for call, (cost, _) in zip(own, priced, strict=True)]
        sources = {source for cost, source in priced if cost is not None}
        if result.cost_usd and (not own or any(cost is None for cost, _ in priced)):
            kept.append(result.model)
        if sources and None not in costs:
            cost, source = math.fsum(filter(None, costs)), "list" if "list" in sources else sources.pop()
            if result.cost_source == "estimated":  # scale the cut-off call's estimate like the others
                paid = math.fsum(call.usage.cost_usd or 0 for call in own)
                cost, source = cost * (result.cost_usd or 0) / paid if paid else cost, "estimated"
            if result.cost_usd is None or not math.isclose(cost, result.cost_usd):
                result = result._replace(cost_usd=cost, cost_source=source)
        repriced.append(result)
    if not kept:
        return repriced, []
    trials, names = counted(len(kept), "trial"), listed(list(dict.fromkeys(kept)))
    return repriced, [f"With no price today or no count of tokens, the stored cost stands in {trials} of {names}."]
