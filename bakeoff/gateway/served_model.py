"""Which model answered. A gateway may fall back on another than was asked for, and then bills that one."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from bakeoff.domain.candidate import ModelSpec, UsedPrice
from bakeoff.domain.model_names import identity, maker, snapshot
from bakeoff.domain.trial import Usage
from bakeoff.gateway.http_client import Exchange
from bakeoff.gateway.json_fields import amount, dig
from bakeoff.gateway.meter import meter
from bakeoff.gateway.price_list import PriceList

_LONGEST_NAME = 200
_OF_ANY_VERSION = {"chat", "reasoner"}  # as in deepseek-chat


class PricedModels:
    """The run's models with their prices. It meters each call as that of the model which served it."""

    def __init__(self, specs: Sequence[ModelSpec], prices: Mapping[str, UsedPrice], env: Mapping[str, str]) -> None:
        self._specs = {spec.name: spec for spec in specs}
        self._prices, self._env = dict(prices), env
        self._answers_as_itself: set[str] = set()
        self._found: dict[tuple[str, str, bool], tuple[bool, UsedPrice | None]] = {}

    def add(self, spec: ModelSpec, price: UsedPrice | None) -> None:
        self._specs[spec.name] = spec
        self._prices |= {spec.name: price} if price else {}

    def meter(self, name: str, exchange: Exchange, redact: Callable[[str], str]) -> Usage:
        spec = self._specs[name]
        served = dig(exchange.body, "model") or dig(exchange.body, "modelVersion")
        if not isinstance(served, str) or not served.isprintable():
            return meter(exchange, self._prices.get(name))
        served = served if served == spec.model else redact(served)[:_LONGEST_NAME]
        fell_back = bool(amount(exchange.headers.get("x-litellm-attempted-fallbacks")))
        key = (name, served, fell_back)
        if key not in self._found:
            other = self._is_another(spec, served, fell_back=fell_back)
            self._found[key] = other, self._price(spec, served) if other else self._prices.get(name)
        other, price = self._found[key]
        return meter(exchange, price, served_model=served, substitute=served if other else None)

    @cached_property
    def _list(self) -> PriceList:
        return PriceList(self._env)

    def _is_another(self, spec: ModelSpec, served: str, *, fell_back: bool) -> bool:
        asked = spec.model
        if identity(asked) == identity(served):
            self._answers_as_itself.add(spec.name)
            dates = {snapshot(asked), snapshot(served)}
            return len(dates) == 2 and None not in dates and bool(self._model_in_run(served) or self._is_listed(served))
        if fell_back:
            return True
        in_run = self._model_in_run(served)
        if not in_run and not self._is_listed(served):
            return False  # a file's or a deployment's name
        if self._is_alias(spec, served):
            return False
        # An unlisted name is taken as the gateway's alias for whatever it serves, unless something says otherwise.
        of_another_maker = maker(asked) not in (None, maker(served))
        return bool(in_run or of_another_maker or spec.name in self._answers_as_itself or self._list.price(spec))

    def _is_alias(self, spec: ModelSpec, served: str) -> bool:
        """Whether the name asked for is the maker's own for its newest model of a kind, or a shorter one."""
        asked, named = identity(spec.model), identity(served)
        own = self._list.price(spec) if maker(spec.model) else None
        if not asked.words - _OF_ANY_VERSION <= named.words or not (own or "latest" in spec.model):
            return False
        if not asked.numbers:
            return True
        theirs = self._list.price_of_served(spec, served)
        same_rates = own and theirs and (own.input, own.output) == (theirs.input, theirs.output)
        return bool(same_rates) and asked.numbers == named.numbers

    def _is_listed(self, served: str) -> bool:
        return maker(served) is not None and self._list.knows(served)  # the first test spares most runs the list

    def _model_in_run(self, served: str) -> ModelSpec | None:
        """The run's model that this name means: the one with the same snapshot date, or else an undated one."""
        rivals = [spec for spec in self._specs.values() if identity(spec.model) == identity(served)]
        rivals = [spec for spec in rivals if not snapshot(served) or snapshot(spec.model) in (snapshot(served), None)]
        return min(rivals, key=lambda spec: snapshot(spec.model) != snapshot(served), default=None)

    def _price(self, spec: ModelSpec, served: str) -> UsedPrice | None:
        if (in_run := self._model_in_run(served)) and in_run.name in self._prices:
            return self._prices[in_run.name]
        price = self._list.price_of_served(spec, served)
        return UsedPrice(source="list", price=price) if price else None
