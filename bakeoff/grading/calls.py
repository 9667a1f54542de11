"""`expect: {calls: […]}`: each of these tools was called, without error, with at least these arguments."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from bakeoff.domain.grade import Evidence, Score
from bakeoff.domain.transcript import Call, Transcript
from bakeoff.errors import InputError
from bakeoff.grading.interface import Expectation, Verdicts
from bakeoff.values.words import shortened

_FORM = "Write each as a tool's name, or as `name: {argument: value}`."


class CallsGrader(Expectation):
    name = "calls"
    about = "Tools that are called without error, in any order: each a name, or {name: {argument: value}}."
    written_as = JsonValue

    @classmethod
    def prepare(cls, written: Any, folder: Path) -> JsonValue:
        prepared: list[JsonValue] = []
        for item in written if isinstance(written, list) else [written]:
            if isinstance(item, dict) and isinstance(item.get("name"), str) and item.keys() <= {"name", "arguments"}:
                item = {item["name"]: item.get("arguments")}
            calls = {item: {}} if isinstance(item, str) else item
            if not (isinstance(calls, dict) and all(isinstance(each, dict | None) for each in calls.values())):
                raise InputError(f"{shortened(json.dumps(item))} is not a call. {_FORM}")
            prepared += ({"name": name, "arguments": arguments or {}} for name, arguments in calls.items())
        if not prepared:
            raise InputError(f"it lists no call. {_FORM} To forbid one, use `must_not: [{{call: NAME}}]`.")
        return prepared

    def grade(self, verdicts: Verdicts) -> Score:
        made = calls_that_worked(self.transcript)
        fitting = [[at for at, call in enumerate(made) if _fits(call, wanted)] for wanted in self.expected]
        served: dict[int, int] = {}
        met = [_assign(number, fitting, served, set()) for number in range(len(fitting))]
        evidence = [
            Evidence(text=f"Called {_shown(**wanted)}", mark="good")
            if is_met
            else Evidence(text=self._why_not(wanted, again=bool(fits)), mark="bad")
            for wanted, fits, is_met in zip(self.expected, fitting, met, strict=True)
        ]
        if all(met):
            return self.score(100, "Made the right calls", evidence=tuple(evidence))
        summary = evidence[met.index(False)].text
        return self.score(0, summary, evidence=tuple(evidence), zero="wrong" if made else "missing")

    def _why_not(self, wanted: dict[str, Any], *, again: bool) -> str:
        shown = _shown(**wanted)
        tried = [call for call in self.transcript.calls if call.name == wanted["name"]]
        if again:
            return f"Called {shown} too few times"
        if failed := next((call for call in tried if _fits(call, wanted)), None):
            return f"Called {shown}, which failed: {shortened(failed.result or 'the trial ended first')}"
        if tried:
            return f"Called {_shown(tried[-1].name, tried[-1].arguments)}, but it should be {shown}"
        return f"Never called {shown}"


def calls_that_worked(transcript: Transcript) -> list[Call]:
    """A call with no recorded result counts if the trial ended in an answer.

    The user's own agent may answer straight from a tool, and a result is recorded only when a model sees it.
    """
    answered = transcript.trial.outcome == "answered"
    return [call for call in transcript.calls if not call.failed and (answered or call.result is not None)]


def _assign(wanted: int, fitting: Sequence[Sequence[int]], served: dict[int, int], seen: set[int]) -> bool:
    """One step of bipartite matching: gives an expected call a call of its own, moving earlier ones if it must."""
    for call in fitting[wanted]:
        if call not in seen:
            seen.add(call)
            if call not in served or _assign(served[call], fitting, served, seen):
                served[call] = wanted
                return True
    return False


def _fits(call: Call, wanted: dict[str, Any]) -> bool:
    return call.name == wanted["name"] and _holds(call.arguments, wanted["arguments"])


def _holds(given: Any, wanted: Any) -> bool:
    """Compares as `expect: json` does, except that "7" equals 7, since the tool accepted it."""
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(_holds(given.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(given, list) and len(given) == len(wanted) and all(map(_holds, given, wanted))
    if isinstance(given, str) == isinstance(wanted, str):
        return bool(given == wanted) and isinstance(given, bool) == isinstance(wanted, bool)
    text, other = (given, wanted) if isinstance(given, str) else (wanted, given)
    if isinstance(other, bool):
        return bool(text.lower() == str(other).lower())
    try:
        return isinstance(other, int | float) and type(other)(text) == other
    except ValueError:
        return False


def _shown(name: str, arguments: dict[str, Any]) -> str:
    listed = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return f"{name}({shortened(listed, 120)})"
