"""Scripted stand-ins for models. Each has fixed queries, and builds its answer from what they return."""

import json
from typing import Any, NamedTuple

from bakeoff.domain.candidate import Price

_CHARACTERS_A_TOKEN = 4
_FIGURES = 'count(*) AS "Evaluations", round(avg(score_pct), 1) AS "Average score"'


class Split(NamedTuple):
    title: str
    chart: str
    sql: str


def _split(label: str, chart: str, group: str, join: str = "") -> Split:
    sql = f'SELECT {group} AS "{label}", {_FIGURES} FROM evaluations e {join} GROUP BY 1 ORDER BY 1'
    return Split(f"Evaluations by {label.lower()}", chart, " ".join(sql.split()))


_MONTH = "strftime(submitted_at, '%Y-%m')"
_TO_CLASSROOMS = "JOIN classrooms c ON c.id = e.classroom_id"
_MONTHLY = _split("Month", "line", _MONTH)
_QUARTERLY = _split("Quarter", "bar", "year(submitted_at) || '-Q' || quarter(submitted_at)")
_BY_CLASSROOM = _split("Classroom", "bar", "coalesce(c.name, 'Unassigned')", f"LEFT {_TO_CLASSROOMS}")
_BY_TEMPLATE = _split("Template", "bar", "t.name", "JOIN templates t ON t.id = e.template_id")
_MONTHLY_WITH_A_CLASSROOM = _split("Month", "line", _MONTH, _TO_CLASSROOMS)  # loses the rows that have none
_LOOKS = ("SELECT * FROM evaluations LIMIT 40", "SELECT * FROM classrooms", "SELECT * FROM templates")


class StandIn(NamedTuple):
    price: Price
    seconds_a_step: float
    splits: tuple[Split, ...]
    looks: tuple[str, ...] = _LOOKS[:1]  # queries that it pays for and makes no use of

    def reply(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        """A chat completion: one query a step, then the canvases, then the answer."""
        step = sum(message["role"] == "assistant" for message in messages)
        queries = [*self.looks, *(split.sql for split in self.splits)]
        results = [message["content"] for message in messages if message["role"] == "tool"]
        tables = [json.loads(result) for result in results[len(self.looks) : len(queries)]]
        if step < len(queries):
            message = _calling(step, "query", [{"sql": queries[step]}])
        elif step == len(queries):
            canvases = [
                {"title": split.title, "chart": split.chart, "columns": table["columns"], "rows": table["rows"]}
                for split, table in zip(self.splits, tables, strict=True)
            ]
            message = _calling(step, "attach_canvas", canvases)
        else:
            message = {"role": "assistant", "content": _summary(tables[0]["rows"])}
        usage = {"prompt_tokens": _tokens(messages), "completion_tokens": _tokens(message)}
        return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}


STAND_INS = {
    "demo/thrifty": StandIn(Price(input=0.5, output=2), 0.32, (_MONTHLY,)),
    "demo/thorough": StandIn(Price(input=3, output=12), 0.3, (_MONTHLY, _BY_CLASSROOM, _BY_TEMPLATE), _LOOKS),
    "demo/lavish": StandIn(Price(input=6, output=24), 0.5, (_MONTHLY,), _LOOKS),
    "demo/quarterly": StandIn(Price(input=8, output=32), 0.55, (_QUARTERLY,)),
    "demo/inner-join": StandIn(Price(input=6, output=24), 0.25, (_MONTHLY_WITH_A_CLASSROOM,)),
}


def _calling(step: int, tool: str, arguments: list[dict[str, Any]]) -> dict[str, Any]:
    calls = [
        {"id": f"call_{step}_{number}", "type": "function", "function": {"name": tool, "arguments": json.dumps(given)}}
        for number, given in enumerate(arguments)
    ]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def _summary(rows: list[list[Any]]) -> str:
    busiest, weakest = max(rows, key=lambda row: row[1]), min(rows, key=lambda row: row[2])
    return f"Volume peaked in {busiest[0]}, and scores were lowest in {weakest[0]}. The figures are in the canvas."


def _tokens(value: object) -> int:
    return len(json.dumps(value)) // _CHARACTERS_A_TOKEN
