"""A judge copies out the rows that an answer gives, without seeing a truth's figures. Code checks and compares them."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from bakeoff.domain.base import Cell
from bakeoff.domain.trial import JsonObject
from bakeoff.grading.interface import JudgeQuestion, QuestionResult, UnreadableError
from bakeoff.grading.prompts import QUOTING, quoted
from bakeoff.grading.tables.column_match import MatchedTable, best_match
from bakeoff.grading.tables.compare import Mismatch, TruthDiff, compare
from bakeoff.grading.tables.grids import AnswerGrid, GridColumn, ParsedAnswer, columns_from
from bakeoff.grading.tables.layout import TableLayout, ValueSeries, read_keys
from bakeoff.grading.tables.long_tables import described_columns, shown_answer
from bakeoff.grading.tables.measures import NameMeasure, is_blank
from bakeoff.grading.tables.period_keys import PeriodKey, grain_named
from bakeoff.grading.tables.truth import TruthIndex
from bakeoff.values.numbers import SPELT, read_figure
from bakeoff.values.periods import read_period
from bakeoff.values.words import cell_text, shortened, tokens

LONGEST_ANSWER = 200_000  # characters shown to a judge
_KINDS = {"integer": "number", "boolean": "true or false", "day": "date", "moment": "timestamp"}
_DIGITS = re.compile(r"\d+(?:[.,'’\u00a0\u202f]\d+)*")
_SPACED_DIGITS = re.compile(r"(?<!\d)\d+(?:[ .,]\d+)+")

_SYSTEM = f"""\
You copy out what an assistant's answer gives as its result. You do not know the right result and you do not judge. \
Never calculate, count, round or correct anything.

{QUOTING}

You are given numbered forms. Each lists the columns of a result that was hoped for; their names are a programmer's, \
so use the question to see what they mean. For each form, report one status:
- "given": the answer commits to a result of that form, in prose, a list or a table, even if only to some of its rows \
or columns, and whatever you think of how it got there.
- "empty": it says, as its finding, that there are no such rows, or that there is nothing to count or add up.
- "none": it gives no result of that form. It declines, fails, only asks a question or shows a query, or gives only \
another grouping.
- "conflict": it does not commit. It offers two results or a range for the same thing and does not choose, or its \
headline and its table (or two of its tables) disagree about the result itself. These are no conflict: the same \
figure rounded or in another unit; a figure that it withdraws or rejects; a clearly labelled alternative beside the \
result that it leads with; a slip in a side remark.

For "given", copy the rows that are offered as the answer to the question:
- Leave out all that is context: totals, averages over the rows, runners-up, comparisons, workings, figures about a \
part of the data, and anything rejected. If the question asks which one is best and the answer names it beside a \
longer ranking, that is one row. But if the answer presents a longer list as its result, copy all of it, rows with \
zero too.
- Keep the answer's order; if it ranks the rows, use the order of the ranks.
- Copy each figure as a string, with its digits, sign, %, currency, k or million, and unit of time, and no other \
words. If a header or note gives those, add them: "12.5" under "Revenue ($k)" is "$12.5k". Where a figure is given in \
several forms, take the most precise one in the column's own unit. Write it the English way: "1.234,5" is "1,234.5", \
a number word is digits, and "no" or "none" is "0" for a count or a sum. If the question asks for a change, which may \
go either way, and the answer says that it fell, put a minus sign.
- Copy a name or a group's label as it is written, without decoration. Write a date or period as 2025-03-31, 2025-03, \
2025-Q1 or 2025-03-31 14:05+01:00, with its year if the answer or the question makes that clear. Write a yes or no as \
true or false, however it is worded.
- Use null for a cell that is not given, and for the name of a group that is only described as having none.

A table marked "Long table N" need not be copied. In place of "rows", describe it: "long_table": {{"number": N, \
"columns": {{each column of the form: the table's header that holds it}}, "skip_rows": [the numbers of rows that are \
totals or context]}}. If its headers are themselves the values of one of the form's columns, leave that column out, \
and give the list of those headers for the column whose figures they hold.

Reply with one JSON object and nothing else. Only "given" has rows:
{{"results": [{{"form": 1, "quote": "the few words of the answer that decide it, copied exactly", "status": "given", \
"rows": [[a cell for each column of the form, in the form's order]]}}]}}"""


class JudgeReading:
    """Words the judge's question about one answer, and compares its reply. `conversation` has roles and texts."""

    def __init__(
        self, conversation: Sequence[tuple[str, str]], document: ParsedAnswer, indexes: Mapping[str, TruthIndex]
    ) -> None:
        self._conversation, self._document, self._indexes = conversation, document, indexes
        self._answer = shown_answer(document)

    @cached_property
    def question(self) -> JudgeQuestion | None:
        """None for an answer too long to show."""
        if len(self._answer) > LONGEST_ANSWER:
            return None
        lines = [quoted(self._conversation, self._answer), "", "The forms:"]
        for number, (name, index) in enumerate(self._indexes.items(), 1):
            about = {"about": name} if len(self._indexes) > 1 else {}
            lines.append(json.dumps({"form": number, **about, "columns": _kinds(index)}, ensure_ascii=False))
        return JudgeQuestion.of(_SYSTEM, "\n".join(lines), self._read)

    def diffs(self, reading: JsonObject, names: Mapping[str, str | None]) -> dict[str, TruthDiff]:
        """`names` gives the truth's spelling of names in the answer."""
        results = zip(self._indexes.items(), reading["results"], strict=True)
        return {name: self._diff(index, result, names) for (name, index), result in results}

    def _read(self, reply: JsonObject) -> QuestionResult:
        given = {str(result["form"]): result for result in reply["results"]}
        results = [self._checked(given[str(number)], index) for number, index in enumerate(self._indexes.values(), 1)]
        quotes = (shortened(str(each.get("quote") or ""), 300) for each in given.values())
        return QuestionResult("\n".join(dict.fromkeys(filter(None, quotes))), content={"results": results})

    def _checked(self, result: JsonObject, index: TruthIndex) -> JsonObject:
        status, columns = str(result["status"]).lower(), index.truth.columns
        if status in ("empty", "none", "conflict"):
            return {"status": status}
        if status != "given":
            raise UnreadableError('"status" must be given, empty, none or conflict.')
        if described := result.get("long_table"):
            described_columns(described, self._document, index)
            return {"status": status, "long_table": described}
        rows = [[row.get(name) for name in columns] if isinstance(row, dict) else row for row in result["rows"]]
        if not rows or any(not isinstance(row, list) or len(row) != len(columns) for row in rows):
            raise UnreadableError(f"Each row of a form needs one cell for each of its columns: {', '.join(columns)}.")
        if any(isinstance(cell, list | dict) for row in rows for cell in row):
            raise UnreadableError("A cell must be one string, or null.")
        figures = [columns.index(one.name) for one in index.measures if not isinstance(one, NameMeasure)]
        for cell in (row[at] for row in rows for at in figures if not is_blank(row[at])):
            self._check_figure(cell, str(result.get("quote")))
        return {"status": status, "rows": rows}

    def _check_figure(self, cell: Cell, quote: str) -> None:
        """A copied figure must be in the answer, unless it is 0, or the judge quotes a passage that spells it out."""
        figure = read_figure(cell)
        if figure is None:
            raise UnreadableError(f"{shortened(str(cell))} is no figure. Write it in digits alone, or as null.")
        if not figure.value or all(_value(digits) in self._numbers for digits in _DIGITS.findall(cell_text(cell))):
            return
        words = tokens(quote)
        in_words = any(SPELT.get(word) == figure.value for word in words) or not _DIGITS.search(quote)
        if not (words and in_words and " ".join(words) in " ".join(tokens(self._answer))):
            raise UnreadableError(f"The answer does not hold the figure {shortened(str(cell))}. Only copy.")

    @cached_property
    def _numbers(self) -> set[float | None]:
        """Every number in the answer, read with a comma and with a full stop as the decimal mark."""
        written = {*_DIGITS.findall(self._answer), *_SPACED_DIGITS.findall(self._answer)}
        written |= {digits.translate(str.maketrans(",.", ".,")) for digits in written}
        written |= set(re.findall(r"\d+(?:\.\d+)?", self._answer))  # as in [120,345]
        return {*map(_value, written), *map(SPELT.get, tokens(self._answer))} - {None}

    def _diff(self, index: TruthIndex, result: JsonObject, names: Mapping[str, str | None]) -> TruthDiff:
        match result["status"]:
            case "conflict":
                return TruthDiff(index, mismatches=[Mismatch("conflict", "The answer gives conflicting results")])
            case "empty" if not index.is_empty:
                message = "The answer says that there are none, but there are some"
                return TruthDiff(index, mismatches=[Mismatch("extra", message)])
            case "empty" | "none" as status:
                return TruthDiff(index, says_none=status == "empty")
        if "long_table" in result:
            columns = described_columns(result["long_table"], self._document, index)
        else:
            # A one-row result may be copied twice, as when two products share the top price.
            rows = list(dict.fromkeys(map(tuple, result["rows"]))) if index.size == 1 else result["rows"]
            columns = columns_from(index.truth.columns, rows)
        for at, column in enumerate(columns):
            cells = [names.get(cell.strip(), cell) if isinstance(cell, str) else cell for cell in column.cells]
            columns[at] = GridColumn(column.header, cells)
        diff = compare([_table(dict(zip(index.truth.columns, columns, strict=True)), index)], index)
        # Rows of nothing but zeros and blanks are one way to say that there are none.
        diff.says_none = index.is_empty and not diff.mismatches and not diff.named
        return diff


def _table(columns: dict[str, GridColumn], index: TruthIndex) -> MatchedTable:
    series = [ValueSeries(columns[one.name].header, dict(enumerate(columns[one.name].cells))) for one in index.measures]
    # Where a truth has a year and a month in two columns, they are one key.
    named = {key.name for key in index.keys} | {measure.name for measure in index.measures}
    periods = [read_period(cell_text(cell)) for name in columns.keys() - named for cell in columns[name].cells]
    years = [period and period.year for period in periods]
    parts = [read_keys(key, GridColumn(key.name, columns[key.name].cells), years) for key in index.keys]
    grid = AnswerGrid(list(columns.values()))
    layout = TableLayout(grid, list(zip(*parts, strict=True)) or [()] * grid.height, series)
    matches = [best_match(one, measure, layout, index) for one, measure in zip(series, index.measures, strict=True)]
    return MatchedTable(layout, matches, certain=True, totals_removed=True)


def _value(digits: str) -> float | None:
    figure = read_figure(digits)
    return figure.value if figure else None


def _kinds(index: TruthIndex) -> dict[str, str]:
    kinds: dict[str, str] = dict(zip(index.truth.columns, index.truth.kinds, strict=True))
    for key in index.keys:
        if isinstance(key, PeriodKey) and (key.years or grain_named(" ".join(key.nouns))) and key.grain != "year":
            kinds[key.name] = key.grain
    return {name: _KINDS.get(kind, kind) for name, kind in kinds.items()}
