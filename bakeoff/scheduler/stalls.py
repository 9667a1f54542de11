"""Tells a gateway that has stopped answering from a model that is slow."""

import math
from collections import deque
from dataclasses import dataclass

_NOTABLE_SILENCE = 0.05  # seconds; shorter ones are not worth a pass over the waiting calls
_MOST_OF_THE_WAIT = 2 / 3
# A silence that ends in replies is a stall only if it held up several calls, for far longer than recent calls took.
_RECENT_REPLIES, _FEWEST_REPLIES, _FEWEST_STUCK = 32, 8, 4
_SHORTEST_STALL, _TIMES_THE_SLOWEST = 2, 10


@dataclass(eq=False, slots=True)
class TimedCall:
    model: str
    sent: float
    ended: float = math.inf
    silence: float = 0  # the longest part of its wait in which the gateway answered no one
    gateway_was_silent: bool = False  # as the other calls show; otherwise only this model was slow
    unusually_long: bool = False  # the silence was far longer than any recent call


class StallDetector:
    """Follows the calls to one gateway or provider."""

    def __init__(self) -> None:
        self._waiting: set[TimedCall] = set()
        self._timed_out: list[TimedCall] = []  # since the last reply
        self._last_reply = self._newest_answered = -math.inf
        self._recent: deque[float] = deque(maxlen=_RECENT_REPLIES)

    def sent(self, call: TimedCall) -> None:
        self._waiting.add(call)

    def forget(self, call: TimedCall) -> None:
        self._waiting.discard(call)

    def replied(self, call: TimedCall) -> bool:
        """Whether a stall took most of its seconds. A call that was never `sent` here counts as a sign of life."""
        self._note_silence(call.ended)
        self._waiting.discard(call)
        self._timed_out.clear()
        self._last_reply, self._newest_answered = call.ended, max(self._newest_answered, call.sent)
        self._recent.append(call.ended - call.sent)
        return call.unusually_long and _was_held_up(call)

    def timed_out(self, call: TimedCall) -> bool:
        """Whether a stall took its time."""
        self._note_silence(call.ended)
        self._waiting.discard(call)
        self._timed_out.append(call)
        return _was_held_up(call)

    def _note_silence(self, now: float) -> None:
        if now - self._last_reply < _NOTABLE_SILENCE or not self._waiting:
            return
        calls = (*self._waiting, *self._timed_out)
        began = max(self._last_reply, min(call.sent for call in calls))
        stuck = [call for call in calls if call.sent <= (began + now) / 2]
        newest_is_stuck = any(call.sent > self._newest_answered for call in stuck)
        several_models = len({call.model for call in stuck}) > 1
        enough_evidence = len(stuck) >= _FEWEST_STUCK and len(self._recent) >= _FEWEST_REPLIES
        usual = max(_SHORTEST_STALL, _TIMES_THE_SLOWEST * max(self._recent)) if enough_evidence else math.inf
        for call in self._waiting:
            if (silence := now - max(began, call.sent)) > call.silence:
                call.silence, call.unusually_long = silence, silence > usual
                if call.sent < self._newest_answered:  # a later call was answered, so this needs stronger evidence
                    call.gateway_was_silent = several_models and newest_is_stuck
                else:
                    call.gateway_was_silent = call.sent > self._last_reply or len(stuck) > 1


def _was_held_up(call: TimedCall) -> bool:
    return call.gateway_was_silent and call.silence >= _MOST_OF_THE_WAIT * (call.ended - call.sent)
