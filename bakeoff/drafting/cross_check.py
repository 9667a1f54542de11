"""Checks whether several queries give one answer, and picks the one to keep as the truth.

Results agree when the grader would surely mark one right against the other. So names, order, rounding and helper
columns count for as much here as they will in a run.
"""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice, pairwise, product
from pathlib import Path
from typing import NamedTuple

import duckdb

from bakeoff.datasets.connection import identifier
from bakeoff.datasets.query_result import open_for_truth
from bakeoff.domain.base import Cell
from bakeoff.domain.grade import Grade
from bakeoff.domain.rubric import Rubric, Rule, Truth
from bakeoff.domain.task import Case, Message, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Answer, Canvas, Trial
from bakeoff.drafting.drafter_prompts import Solution
from bakeoff.grading.trial_grading import TrialGrader
from bakeoff.loading.asked_columns import leaves_out_what_is_asked, unasked_columns
from bakeoff.loading.expectations import EXPECT, expected_truth
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.task_file import CaseEntry
from bakeoff.loading.truth_sql import TruthSql
from bakeoff.loading.truths import TruthContext
from bakeoff.loading.validation import validated
from bakeoff.tools.query import memory_for
from bakeoff.tools.sandbox.pool import DatabaseState, Sandbox
from bakeoff.tools.sandbox.rows import MAX_ROWS
from bakeoff.values.phrases import listed
from bakeoff.values.words import shortened

_NUMERIC = ("integer", "number")
_MOST_PAIRINGS = 256
_ROUNDS = re.compile(r"\b(round\w*|decimal|numeric)\s*\(", re.IGNORECASE)


class QueryTruth(NamedTuple):
    """The truth that a query would give as a case's `expect`."""

    truth: Truth | None
    fault: str = ""  # why there is no truth, or why it would grade unfairly


class Consensus(NamedTuple):
    sql: str | None  # None: the case waits
    by: tuple[str, ...] = ()
    why_not: str = ""


class QueryChecker:
    """Evaluates and compares queries that models wrote. Nobody has read them, so each runs in the sandbox first."""

    def __init__(self, task: Task, data_dir: Path, seconds: float, opened: ExitStack) -> None:
        self._task, self._seconds = task, seconds
        path = (data_dir / task.database).absolute() if task.tables else None
        self._database = DatabaseState(str(path), task.as_of) if path else None
        sql = TruthSql(opened.enter_context(open_for_truth(path, task.as_of)))
        self._ground = TruthContext(Path(task.folder), sql, task.as_of)
        self._runner = opened.enter_context(asyncio.Runner())
        self._sandbox = Sandbox(memory_for([task]))
        opened.callback(lambda: self._runner.run(self._sandbox.close()))

    def evaluate(self, sql: str, question: str) -> QueryTruth:
        if self._database is None:
            return QueryTruth(None, "the task has no data to query")
        status, text, _ = self._runner.run(self._sandbox.run(self._database, sql, self._seconds))
        if status != "rows":
            stopped = {"time": "it ran out of time", "memory": "it ran out of memory", "crash": "it can't be run"}
            return QueryTruth(None, stopped.get(status) or shortened(text.partition("\n")[0], 200))
        if "note" in json.loads(text):
            return QueryTruth(None, f"its result is too large for an answer (over {MAX_ROWS} rows, or very long cells)")
        place = Place(Problems(), Path())
        entry = validated(CaseEntry, {"prompt": question, "expect": sql}, place)
        truth = expected_truth(entry, self._ground, place)[EXPECT] if entry else None
        faults = place.problems.errors + place.problems.warnings
        return QueryTruth(truth, faults[0].partition(": ")[2] if faults else "")

    def consensus(self, question: str, solutions: Sequence[Solution]) -> Consensus:
        evaluated = {each.by: self.evaluate(each.sql, question) for each in solutions if each.sql}
        truths = {by: each.truth for by, each in evaluated.items() if each.truth}
        doubts = [f"{each.by} has a doubt: {each.doubt}" for each in solutions if each.doubt]
        if len(truths) < 2:
            lacking = listed([each.by for each in solutions if each.by not in truths])
            return Consensus(None, why_not=doubts[0] if doubts else f"{lacking} gave no query that works.")
        if (truth := self.common_truth(question, list(truths.values()))) is None or not truth.sql:
            return Consensus(None, why_not=" ".join([f"The results of {listed(list(truths))} differ.", *doubts[:1]]))
        if doubts:
            return Consensus(None, why_not=f"The results agree, but {doubts[0]}")
        if fault := self.evaluate(truth.sql, question).fault:
            return Consensus(None, why_not=f"The results agree, but {fault}")
        return Consensus(truth.sql, tuple(truths))

    def common_truth(self, question: str, results: Sequence[Truth]) -> Truth | None:
        """The truth with the fewest columns and least rounding against which all of these results are right."""
        if len({len(result.rows) for result in results}) > 1:
            return None
        lean = [self.without_spare_columns(result, question) for result in results]
        lean.sort(key=lambda truth: (len(truth.columns), _rounds(truth), not truth.ordered, len(truth.sql or "")))
        for truth in lean:
            wider = (other for other in lean if len(other.columns) > len(truth.columns))
            if not any(leaves_out_what_is_asked(truth, other, question) for other in wider) and all(
                self.agrees(result, truth, question) for result in results
            ):
                return truth
        return None

    def agrees(self, result: Truth, truth: Truth, question: str) -> bool:
        if result.rows == truth.rows:
            return True
        fractions = any(isinstance(cell, float) and cell % 1 for row in truth.rows for cell in row)
        if fractions and "number" not in result.kinds and not _rounds(result):
            return False  # or a count of 96 would pass as 96.28, rounded
        grades = (self.grade(Answer(canvases=(canvas,)), truth, question) for canvas in _as_canvases(result, truth))
        return any(grade.sure and grade.task == 100 for grade in grades)

    def grade(self, answer: Answer, truth: Truth, question: str) -> Grade:
        rubric = Rubric(truth={EXPECT: truth}, tiers=(Rule(name="Right", points=100, matches=EXPECT),))
        case = Case(id="", prompt=(Message(role="user", content=question),), rubric=rubric)
        trial = Trial(model="", case="", repeat=0, outcome="answered", answer=answer)
        return TrialGrader(self._task, case, Transcript(trial, case.prompt), (), None).grade(None)

    def without_spare_columns(self, truth: Truth, question: str) -> Truth:
        spare = unasked_columns(truth, question)
        if not (spare and truth.sql):
            return truth
        kept = [at for at, column in enumerate(truth.columns) if column not in spare]
        rows = tuple(tuple(row[at] for at in kept) for row in truth.rows)
        names = ", ".join(identifier(truth.columns[at]) for at in kept)
        for sql in (_selecting(truth.sql, kept), f"SELECT {names} FROM (\n{truth.sql}\n)"):
            lean = self.evaluate(sql, question).truth if sql else None
            if lean and lean.rows == rows and lean.ordered == truth.ordered:
                return lean
        return truth


@contextmanager
def open_checker(task: Task, data_dir: Path, seconds: float = 60) -> Iterator[QueryChecker]:
    with ExitStack() as opened:
        yield QueryChecker(task, data_dir, seconds, opened)


def _rounds(result: Truth) -> bool:
    return bool(_ROUNDS.search(result.sql or ""))


def _as_canvases(result: Truth, truth: Truth) -> Iterator[Canvas]:
    """The result as tables to grade: with its own column names, then the truth's, since SQL aliases are arbitrary."""
    exact = not _rounds(result)

    def shown(cell: Cell) -> Cell:
        """Padded with zeros, or an exact 3.5 would pass as 3.46, rounded."""
        return f"{cell:.9f}" if exact and isinstance(cell, float) and 1e-3 < abs(cell) < 1e12 else cell

    rows = tuple(tuple(map(shown, row)) for row in result.rows)
    yield Canvas(columns=result.columns, rows=rows)
    choices = [
        [result.columns.index(name)]
        if name in result.columns
        else [at for at, own in enumerate(result.kinds) if (own in _NUMERIC) == (kind in _NUMERIC)]
        for name, kind in zip(truth.columns, truth.kinds, strict=True)
    ]
    for chosen in islice(product(*choices), _MOST_PAIRINGS):
        if len(set(chosen)) == len(chosen):
            yield Canvas(columns=truth.columns, rows=tuple(tuple(row[at] for at in chosen) for row in rows))
    # A first and a last name, where the truth has them in one column.
    for at, pair in enumerate(pairwise(result.kinds) if len(result.columns) > len(truth.columns) else ()):
        if pair == ("text", "text"):
            joined = tuple((*row[:at], f"{row[at]} {row[at + 1]}", *row[at + 2 :]) for row in rows)
            yield Canvas(columns=(*result.columns[:at], "name", *result.columns[at + 2 :]), rows=joined)


def _selecting(sql: str, kept: Sequence[int]) -> str | None:
    """The query as it was typed, with only these items of its outermost SELECT."""
    text, depth = sql.encode(), 0  # the tokenizer counts bytes
    cuts: list[tuple[int, int]] = []
    for start, kind in duckdb.tokenize(sql):
        is_code = kind in (duckdb.token_type.keyword, duckdb.token_type.operator)
        word = found[0].lower() if is_code and (found := re.match(rb"\w+|.", text[start : start + 12])) else b""
        depth += (word in (b"(", b"[", b"{")) - (word in (b")", b"]", b"}"))
        if depth == 0 and (word == b"select" or (word == b"distinct" and len(cuts) == 1)):
            cuts = [(start, start + len(word))]
        elif depth == 0 and cuts and word in (b",", b"from"):
            cuts.append((start, start + len(word)))
            if word == b"from":
                break
    items = [text[left[1] : right[0]] for left, right in pairwise(cuts)]
    if len(items) <= max(kept):
        return None
    chosen = b",".join(items[at].rstrip() for at in kept) + items[-1][len(items[-1].rstrip()) :]
    return (text[: cuts[0][1]] + chosen + text[cuts[-1][0] :]).decode()
