"""`expect: {json: {…}}`: the reply's one JSON value has these keys with these values."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import JsonValue

from bakeoff.domain.grade import Evidence, Score
from bakeoff.grading.interface import Expectation, Verdicts
from bakeoff.values.json_text import json_values
from bakeoff.values.words import shortened

_MOST_EVIDENCE = 20


class JsonGrader(Expectation):
    name = "json"
    about = "The reply's one JSON value has these keys with these values. Other keys are free."
    written_as = JsonValue

    def grade(self, verdicts: Verdicts) -> Score:
        values = json_values(self.transcript.answer.text)
        # A footnote's [1] beside an object is no second answer.
        values = [value for value in values if isinstance(value, dict) == isinstance(self.expected, dict)] or values
        distinct = {json.dumps(value, sort_keys=True): value for value in values}
        if len(distinct) != 1:
            problem = f"{len(distinct)} different JSON values, not one" if distinct else "no valid JSON"
            return self.score(0, f"The answer holds {problem}", zero="wrong" if distinct else "unreadable")
        faults = list(differences(values[0], self.expected))
        read = _shown(values[0], 300)
        if not faults:
            return self.score(100, "Right JSON", read=read)
        evidence = tuple(Evidence(text=fault, mark="bad") for fault in faults[:_MOST_EVIDENCE])
        return self.score(0, faults[0], evidence=evidence, zero="wrong", read=read)


def differences(given: Any, expected: Any, path: str = "") -> Iterator[str]:
    """Keys that are not expected are free, lists keep their order, and true is not 1."""
    if isinstance(expected, dict) and isinstance(given, dict):
        for key, value in expected.items():
            inner = f"{path}.{key}" if path else key
            if key in given:
                yield from differences(given[key], value, inner)
            else:
                yield f"The answer leaves out {inner}, which should be {_shown(value)}"
    elif isinstance(expected, list) and isinstance(given, list) and len(given) == len(expected):
        for position, pair in enumerate(zip(given, expected, strict=True)):
            yield from differences(*pair, f"{path}[{position}]")
    elif given != expected or isinstance(given, bool) != isinstance(expected, bool):
        yield f"The answer gives {_shown(given)}{path and ' for '}{path}, but it should be {_shown(expected)}"


def _shown(value: object, most: int = 80) -> str:
    return shortened(json.dumps(value, ensure_ascii=False).encode(errors="replace").decode(), most)
