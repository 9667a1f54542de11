"""Finds which models are on a local server, and how many calls such a server works on at once (its slots).

A server takes calls in the order that they come. So while it works on one, it is also working on every earlier call
that it has not answered, and each reply proves some number of slots. The limit starts at one call. A *probe* sends
twice as many calls as there are proven slots, and goes on while replies prove more. If a probe fails, the calls that it
sent were queued, and their waits are taken off their seconds.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from bakeoff.domain.candidate import CandidateSpec, ModelSpec, ServiceSpec
from bakeoff.scheduler.stalls import TimedCall

_LOOPBACK = "localhost"
_OLLAMA = "http://localhost:11434"
_NEGLIGIBLE = 0.02  # seconds: of a wait, and between two calls that may reach the server in either order
_SHORTEST_CALL = 0.05  # two replies closer together than this were worked on together
_SAME_TIME = 0.03  # two calls whose seconds differ by less took the same time
_PROBE_CALLS = 6  # a probe fails after this many calls that may have queued
_BACK_OFF = 8  # replies between probes, multiplied by this again after each that fails
_REPLIES_A_SLOT = 4  # a proof that is not repeated within this many replies for each slot was chance


class Address(NamedTuple):
    host: str  # or a provider's name
    port: int | None = None

    @property
    def is_local(self) -> bool:
        return self.host == _LOOPBACK


def address_of(spec: CandidateSpec, env: Mapping[str, str]) -> Address | None:
    """Where its calls go. None for a command or a function, which may call anything."""
    if isinstance(spec, ServiceSpec):
        return _of_url(spec.url)
    if not isinstance(spec, ModelSpec):
        return None
    provider = (spec.model.partition("/")[0] if "/" in spec.model else "openai").removesuffix("_chat").upper()
    url = spec.base_url or env.get(f"{provider}_API_BASE") or env.get(f"{provider}_BASE_URL")
    return _of_url(url or _OLLAMA) if url or provider == "OLLAMA" else Address(spec.model.partition("/")[0])


def _of_url(url: str) -> Address:
    try:
        parts = urlsplit(url.strip())
        return Address(_LOOPBACK if _is_this_machine(parts.hostname or "") else parts.hostname or url, parts.port)
    except ValueError:
        return Address(url)


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == _LOOPBACK


class _MaybeQueued(NamedTuple):
    """An answered call that may have waited for a slot."""

    call: TimedCall
    ahead: list[float]  # when the calls ahead of it were answered, in order
    report_wait: Callable[[float], None]


class LocalServer:
    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._slots = 1  # proven so far
        self._lesser_proofs: list[int] = []  # the slots that each reply has proved, since one last proved them all
        self._replies_to_probe = 1  # 0 during a probe
        self._failed_probes = 0
        self._queues = False  # whether calls past the proven slots are taken to wait
        self._undecided: list[_MaybeQueued] = []
        self._fastest, self._slowest = math.inf, 0.0
        self._in_flight: set[TimedCall] = set()
        self._answered: deque[TimedCall] = deque(maxlen=4 * concurrency)
        self._unqueued_seconds: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=8))  # by model

    def has_room(self, model: str) -> bool:
        if len(self._in_flight) < self._slots:
            return True
        if len(self._in_flight) >= 2 * self._slots:
            return False
        # In a short run, a wait can be told from work only if the model's usual time is known.
        can_tell = self._slots > 1 or bool(self._unqueued_seconds[model]) or self._slowest < _SHORTEST_CALL
        return can_tell and not self._replies_to_probe

    def sent(self, call: TimedCall) -> None:
        self._in_flight.add(call)

    def forget(self, call: TimedCall) -> None:
        self._in_flight.discard(call)

    def replied(self, call: TimedCall, report_wait: Callable[[float], None]) -> None:
        """`report_wait` is given, now or later, the seconds that the call spent in the server's queue."""
        self._in_flight.discard(call)
        took, usual = call.ended - call.sent, self._unqueued_seconds[call.model]
        self._fastest, self._slowest = min(self._fastest, took), max(self._slowest, took)
        ahead = [other for other in self._answered if other.sent - _NEGLIGIBLE < call.sent < other.ended]
        self._answered.append(call)
        as_usual = _share_like(took, usual) > 1 / 2
        worked_from = call.ended - (0.75 * took if as_usual else min(_SHORTEST_CALL, self._fastest / 2))
        overtaken = sum(other.sent < call.sent - _NEGLIGIBLE for other in self._in_flight)
        self._add_proof(1 + overtaken + sum(other.sent < call.sent and other.ended > worked_from for other in ahead))
        reply = _MaybeQueued(call, [other.ended for other in ahead], report_wait)
        if as_usual or not self._wait(reply):
            usual.append(took)
            self._replies_to_probe = max(0, self._replies_to_probe - 1)
            report_wait(0)
        elif self._replies_to_probe:  # it was sent before the probe ended
            report_wait(self._wait(reply) if self._queues else 0)
        else:
            self._undecided.append(reply)
            if len(self._undecided) >= _PROBE_CALLS or self._plainly_queued(reply):
                self._end_probe()

    def end_probe_if_idle(self) -> None:
        """With no call in flight, no more proof will come."""
        if self._undecided and not self._in_flight:
            self._end_probe()

    def _add_proof(self, slots: int) -> None:
        if slots > self._slots:
            self._slots, self._replies_to_probe, self._queues = slots, 0, False
            for reply in [reply for reply in self._undecided if not self._wait(reply)]:
                self._undecided.remove(reply)
                reply.report_wait(0)
        if slots == self._slots:
            self._lesser_proofs.clear()
        elif len(self._in_flight) + 1 >= self._slots < self._concurrency:
            self._lesser_proofs.append(slots)
            if len(self._lesser_proofs) >= _REPLIES_A_SLOT * self._slots:
                self._slots, self._lesser_proofs = max(self._lesser_proofs), []

    def _end_probe(self) -> None:
        replies, self._undecided = self._undecided, []
        self._queues = any(map(self._plainly_queued, replies)) or (
            (len(replies) >= _PROBE_CALLS // 2 or self._queues) and not any(map(self._plainly_unqueued, replies))
        )
        for reply in replies:
            reply.report_wait(self._wait(reply) if self._queues else 0)
        self._failed_probes += 1
        self._replies_to_probe = _BACK_OFF**self._failed_probes

    def _wait(self, reply: _MaybeQueued) -> float:
        """How long it waited, if the server has only the proven slots."""
        wait = reply.ahead[-self._slots] - reply.call.sent if len(reply.ahead) >= self._slots else 0
        return wait if wait > _NEGLIGIBLE else 0

    def _plainly_queued(self, reply: _MaybeQueued) -> bool:
        """Whether it took the model's usual time once its wait is taken off."""
        usual = self._unqueued_seconds[reply.call.model]
        return len(usual) > 1 and _share_like(reply.call.ended - reply.call.sent - self._wait(reply), usual) > 1 / 2

    def _plainly_unqueued(self, reply: _MaybeQueued) -> bool:
        return _share_like(reply.call.ended - reply.call.sent, self._unqueued_seconds[reply.call.model]) > 1 / 3


def _share_like(seconds: float, times: Collection[float]) -> float:
    """The share of `times` that are about the same as `seconds`."""
    return sum(abs(seconds - time) < _SAME_TIME for time in times) / max(1, len(times))
