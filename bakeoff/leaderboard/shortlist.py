"""Which models are worth trying: what each would cost on a run's tokens, and a few to add to it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from bakeoff.domain.candidate import ModelSpec, Price
from bakeoff.domain.leaderboard import Leaderboard
from bakeoff.domain.model_names import identity, maker
from bakeoff.errors import InputError
from bakeoff.gateway.catalog import AvailableModel, at_gateway, at_providers
from bakeoff.gateway.meter import cost_at
from bakeoff.gateway.price_list import PriceList, with_cache_rates
from bakeoff.leaderboard.repricing import StoredCall, stored_calls
from bakeoff.leaderboard.results import score_run
from bakeoff.loading.config import SHARED_KEY, read_config, read_environment
from bakeoff.stats.intervals import FULL_SCORE
from bakeoff.store.reader import Run

_MOST_TO_ADD = 5
_MOST_TRIALS = 200  # priced for each model; a gateway may have hundreds of models
_CHEAPER = 0.8  # of the default's cost: a smaller saving is lost in the two models' use of tokens
_SPECIALIST = re.compile(r"audio|realtime|search|research|computer-use|image|robotics|guard|voxtral|tts|:free$")


class Prospect(NamedTuple):
    """Its fields are the public JSON."""

    model: str
    calls_tools: bool | None  # None: nothing says
    input_price: float | None  # dollars per million tokens
    output_price: float | None
    cost_usd: float | None  # of a trial, on the tokens of the run's default
    run_usd: float | None  # of adding it to the run
    in_run: bool
    worth_adding: bool = False


class Shortlist(NamedTuple):
    prospects: list[Prospect]  # the cheapest first
    basis: str | None  # the model whose tokens are priced


def shortlist(run: Run | None, base_url: str | None, config: Path | None) -> Shortlist:
    offers = _reachable(base_url, config, read_environment())
    board = score_run(run, run.manifest.policy) if run else None
    metered = [row for row in board.rows if row.input_tokens] if board else []
    basis = next((row for row in metered if row.recommend == "default"), metered[0] if metered else None)
    trials = list(stored_calls(run, basis.model).values()) if run and basis else []
    trials = trials[:: 1 + len(trials) // _MOST_TRIALS]
    planned = len(run.manifest.cases) * run.manifest.options.repeats if run else 0
    ran = [spec for spec in run.manifest.candidates if isinstance(spec, ModelSpec)] if run else []
    names, tried = {spec.name for spec in ran}, {identity(spec.model) for spec in ran}
    prospects = []
    for spec, calls_tools in offers:
        price = spec.price
        cost = _mean_cost(trials, basis.model, price) if basis and price else None
        in_run = spec.name in names or (not spec.params and identity(spec.model) in tried)
        per_input, per_output = (price.input, price.output) if price else (None, None)
        run_usd = cost and cost * planned
        prospects.append(Prospect(spec.name, calls_tools or None, per_input, per_output, cost, run_usd, in_run))
    prospects.sort(key=lambda each: (each.cost_usd is None, each.cost_usd, each.input_price is None, each.input_price))
    chosen = set(_worth_adding(prospects, {spec.name: spec.model for spec, _ in offers}, board))
    prospects = [each._replace(worth_adding=each.model in chosen) for each in prospects]
    return Shortlist(prospects, basis.model if basis and trials else None)


def _reachable(base_url: str | None, config: Path | None, env: Mapping[str, str]) -> list[AvailableModel]:
    """With a gateway, every name goes to it, so the providers' keys reach nothing."""
    listed = PriceList(env)
    gateway = ModelSpec(name="", model="", base_url=base_url, api_key_env=SHARED_KEY, key_optional=True)
    found = at_gateway(gateway, env, listed) if base_url else at_providers(env, listed)
    offers = {offer.spec.name: offer for offer in found}
    for name, spec in read_config(config).items():
        if isinstance(spec, ModelSpec):
            spec = spec.model_copy(update={"base_url": spec.base_url or base_url})
            served = offers.get(spec.model) if spec.base_url == base_url else None
            price = served.spec.price if served else listed.price(spec)
            price = with_cache_rates(spec.price, spec, env) if spec.price else price
            known = served.calls_tools if served else (listed.row(spec) or {}).get("supports_function_calling")
            offers[name] = AvailableModel(spec.model_copy(update={"price": price}), bool(known))
    if not offers:
        raise InputError(
            "The gateway lists no model that calls tools."
            if base_url
            else "Found no provider's key, such as OPENAI_API_KEY. Set one, or name a gateway with --base-url URL."
        )
    return list(offers.values())


def _mean_cost(trials: Sequence[Sequence[StoredCall]], model: str, price: Price) -> float | None:
    """The other models of the user's own agent cost what they did."""
    costs = [
        [cost_at(call.usage, price) if call.model == model else call.usage.cost_usd for call in calls]
        for calls in trials
    ]
    known = costs and not any(None in calls for calls in costs)
    return fmean(sum(filter(None, calls)) for calls in costs) if known else None


def _worth_adding(prospects: Sequence[Prospect], ids: Mapping[str, str], board: Leaderboard | None) -> list[str]:
    """Those that could change the default: cheaper ones, and one that is not, if there are points left to win."""
    fresh = [each for each in prospects if not each.in_run and not _SPECIALIST.search(ids[each.model])]
    fresh = [each for each in fresh if each.calls_tools] or fresh
    default = next((row for row in board.rows if row.recommend == "default"), None) if board else None
    if not (board and default and default.cost_usd and any(each.cost_usd is not None for each in fresh)):
        return list(_newest(fresh, ids))[:_MOST_TO_ADD]
    limit, most = _CHEAPER * default.cost_usd, board.policy.max_cost
    priced = [(each, each.cost_usd) for each in fresh if each.cost_usd is not None]
    cheaper = [each for each, cost in priced if cost <= limit]
    others = [each for each, cost in priced if cost > limit and (most is None or cost <= most)]
    beatable = (default.task or 0) < FULL_SCORE - board.policy.margin
    stronger = list(_newest(others, ids))[:1] if beatable else []
    return [*list(_newest(cheaper, ids))[: _MOST_TO_ADD - len(stronger)], *stronger]


def _newest(prospects: Sequence[Prospect], ids: Mapping[str, str]) -> Iterator[str]:
    """Each maker in turn, its highest version first, and one name for each model. Nothing here knows their quality."""

    def version(name: str) -> tuple[int, ...]:
        numbers = re.search(r"(?<![\d.])(\d)(?:[.-](\d))?(?![\db])", ids[name].lower().rpartition("/")[2])
        return tuple(int(number or 0) for number in numbers.groups()) if numbers else ()

    def kind(each: Prospect) -> object:
        """A maker's snapshots and variants of one model share its version and its price."""
        made_by, rates = maker(ids[each.model]), (each.input_price, each.output_price)
        return (made_by, version(each.model), rates) if made_by and any(rates) else identity(ids[each.model])

    longest_first = sorted(prospects, key=lambda each: -len(each.model))
    distinct = {kind(each): each.model for each in longest_first}.values()
    by_maker = defaultdict(list)
    for name in (each.model for each in prospects if each.model in distinct):
        by_maker[maker(ids[name])].append(name)
    unknown = by_maker.pop(None, [])
    queues = [sorted(names, key=version, reverse=True) for names in by_maker.values()]
    yield from (name for turn in zip_longest(*queues) for name in turn if name)
    yield from unknown
