"""What models are asked while drafting, and how their replies are read."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bakeoff.datasets.connection import identifier
from bakeoff.datasets.profile import profile_table
from bakeoff.datasets.query_result import fetch_rows, open_for_truth
from bakeoff.domain.task import Message, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.values.json_text import json_values
from bakeoff.values.words import shortened

_SOLVE = """\
You are writing the reference answer to the user's question, as one SQL query. Other answers will be graded against \
its result, so it must be right.

Look at the data with the query tool first: how values are spelled, and whether there are duplicates, empty cells, or \
rows that a join would drop or multiply. Run your final query to see that it works.

Select only what the question asks for: what names each row, and the figures asked for. Name a thing by its name, not \
its id, unless the id is asked for. Leave out columns that serve only to filter, rank or sort. Round only if asked to. \
End with ORDER BY if an order is asked for.

Attach no canvas. Reply with the query in a ```sql block. If the data can't answer the question, or it has two \
equally natural readings that give different results, add one line that starts with "Doubt:" and says why. Add none \
where one reading is plainly the usual one."""

_PROPOSE = """\
You are writing test questions for an assistant that answers from this database. Write what the people who own this \
data would really ask, in their words, with no names of tables or columns that they would not use.

Each question stands alone and has exactly one right answer, which one SQL query can give: a figure, a name, or a \
table of at most 20 rows. State the period, what counts, and how ties are broken wherever that would change the \
answer. The answer must not be empty, so use the query tool to check any value that you name. Make them differ in \
kind, not only in a name or a date, and make about half need several steps.

Attach no canvas. Reply with only a JSON list of the questions, as strings."""

THEMES = (
    "totals, counts and averages under realistic conditions, and breakdowns by group",
    "questions that need several tables at once, and things that have no match, such as those never used",
    "rankings, extremes, and the best or worst within each group",
    "periods, trends and changes from one period to the next",
    "shares, rates, ratios and comparisons between groups",
    "firsts, repeats, gaps and durations",
    "questions that a hasty query gets wrong, through duplicates, empty cells, statuses or joins that multiply rows",
)

NO_ANSWER = "No answer"

_VALUES_SHOWN = 8
_MOST_SAMPLE_CHARACTERS = 20_000
_MOST_EARLIER_SHOWN = 150
_LONGEST_QUESTION = 1000
_SQL_BLOCK = re.compile(r"```(?:sql|duckdb)?[ \t]*\n?(\s*(?:--|\(|select\b|with\b|from\b|pivot\b).*?)```", re.I | re.S)
_DOUBT = re.compile(r"^\W*doubt[*_]*:[*_ ]*(?!(?:none|no doubt|n/a)\b)(\w.*|[^\s*_].*)", re.IGNORECASE | re.MULTILINE)
_LISTED_QUESTION = re.compile(r"^\s*(?:\d+[.)]|[-*])\s+(.+\?.*)$", re.MULTILINE)


class Solution(NamedTuple):
    by: str
    sql: str | None
    answer: str = ""  # what was said, where there is no query
    doubt: str = ""


def solving_prompt(prompt: Sequence[Message]) -> tuple[Message, ...]:
    system = [message.content for message in prompt[:1] if message.role == "system"]
    return Message(role="system", content="\n\n".join([*system, _SOLVE])), *prompt[len(system) :]


def proposing_prompt(samples: str, count: int, theme: str, earlier: Sequence[str]) -> tuple[Message, ...]:
    parts = [f"What the columns hold:\n{samples}"]
    if earlier:
        listed = "\n".join(f"- {shortened(question, 200)}" for question in earlier[-_MOST_EARLIER_SHOWN:])
        parts.append(f"These are already asked. Write no variant of any:\n{listed}")
    parts.append(f"Write {count} new questions. As far as the data allows, make them about {theme}.")
    return Message(role="system", content=_PROPOSE), Message(role="user", content="\n\n".join(parts))


def sample_values(task: Task, data_dir: Path) -> str:
    lines = []
    with open_for_truth(data_dir / task.database) as connection:
        for table in task.tables:
            lines.append(f"{table.name} ({table.rows:,} rows)")
            for column in profile_table(connection, table).columns:
                if column.kind in ("text", "boolean"):
                    name = identifier(column.name)
                    common = (
                        f"SELECT {name} FROM {identifier(table.name)} WHERE {name} IS NOT NULL "
                        f"GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT {_VALUES_SHOWN}"
                    )
                    values = [shortened(str(value), 40) for (value,) in fetch_rows(connection, common).rows]
                    held = f"{column.distinct:,} values, such as {json.dumps(values, ensure_ascii=False)}"
                else:
                    held = f"{column.lowest} to {column.highest}"
                lines.append(f"  {column.name}: {held}{f'; {column.empty:,} empty' if column.empty else ''}")
            if sum(map(len, lines)) > _MOST_SAMPLE_CHARACTERS:
                return "\n".join([*lines, "Query the other tables to see what they hold."])
    return "\n".join(lines)


def proposed_questions(reply: str) -> Iterator[str]:
    """From the JSON that was asked for, or from a plain list."""
    items = []
    for value in json_values(reply):
        lists = [each for each in value.values() if isinstance(each, list)] if isinstance(value, dict) else [value]
        items += [item for each in lists if isinstance(each, list) for item in each]
    texts = [item.get("question") or item.get("prompt") if isinstance(item, dict) else item for item in items]
    for text in [text for text in texts if isinstance(text, str) and " " in text] or _LISTED_QUESTION.findall(reply):
        if len(text) <= _LONGEST_QUESTION:
            yield " ".join(text.split())


def solution_in(transcript: Transcript) -> Solution:
    """The query that the reply gives, or else the last that it ran before it answered."""
    trial, text = transcript.trial, transcript.answer.text
    if trial.outcome != "answered":
        return Solution(trial.model, None, f"{NO_ANSWER}: {str(trial.outcome).replace('_', ' ')}.")
    doubt = shortened(found[1], 400) if (found := _DOUBT.search(text)) else ""
    queries = _SQL_BLOCK.findall(text) or ([] if doubt else queries_run(transcript))
    lines = queries[-1].strip().rstrip("; \n").expandtabs(2).splitlines() if queries else ()
    sql = "\n".join(line.rstrip() for line in lines)
    return Solution(trial.model, sql or None, "" if sql else shortened(text, 400), doubt)


def states_an_answer(text: str) -> bool:
    """False for the note that a model gave none, and for a reply that doubts the question."""
    return bool(text) and not text.startswith(f"{NO_ANSWER}:") and not _DOUBT.search(text)


def queries_run(transcript: Transcript) -> list[str]:
    ran = (call.arguments.get("sql") for call in transcript.calls if call.name == "query" and not call.failed)
    return [sql for sql in ran if isinstance(sql, str)]
