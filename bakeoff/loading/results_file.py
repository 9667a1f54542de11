"""Reads per-case results from another tool: model, case, score, and optionally cost_usd, seconds, steps, tags."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bakeoff.datasets.column_parsers import is_missing
from bakeoff.datasets.records import Records, read_records
from bakeoff.domain.names import nfc
from bakeoff.domain.result import Result
from bakeoff.errors import InputError

_REQUIRED = ("model", "case", "score")
# The names that a column may have, once case, spacing and punctuation are gone. The first that is there is used.
_HEADERS = {
    "model": ("model", "modelname"),
    "case": ("case", "caseid"),
    "score": ("score",),
    "cost_usd": ("costusd", "cost"),
    "seconds": ("seconds",),
    "steps": ("steps",),
    "tags": ("tags", "tag"),
    "family": ("family",),
}
_UNITS = {"score": "%", "cost_usd": r"(?:us)?\$|usd", "seconds": "s|secs?|seconds?", "steps": "steps?"}
_OTHER_SCALES = 10  # scores up to this are more likely fractions or ratings than points out of 100
_MOST = 1e12  # dollars, seconds or steps
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")
_GAPS = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_NUMBER = {
    mark: re.compile(rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?")
    for mark, other in (".,", ",.")
}


class ResultsFile(NamedTuple):
    results: list[Result]
    tags: dict[str, tuple[str, ...]]  # for every case, in the file's order
    warnings: list[str]
    families: Mapping[str, str] = {}  # by case


def read_results_file(path: Path, max_score: float | None = None) -> ResultsFile:
    """Lines with the same model and case are repeats, and a blank is unknown. `max_score` becomes 100."""
    sheet = _ResultColumns(path, read_records(path), max_score or 100)
    models, cases = sheet.names("model"), sheet.names("case")
    scores, costs, seconds, steps = map(sheet.numbers, _UNITS)
    known = {score for score in scores if score is not None}
    if not known:
        raise InputError(f"{path} has no scores. Give each line a score from 0 to 100.")
    in_percent = any(cell and "%" in cell for cell in sheet.cells("score"))
    if max_score is None and not in_percent and 0 < max(known) <= _OTHER_SCALES:
        raise InputError(
            f"{path}: the highest score is {max(known):g}, so the scores may not be out of 100. Give full marks with "
            "--max-score: 1 for fractions or pass/fail, 5 for ratings out of 5, or 100 if they really are that low."
        )
    if max_score not in (None, 100):
        if in_percent:
            raise InputError(f"{path}: the scores are percentages, so they are out of 100. Leave out --max-score.")
        scores = [score and round(100 * score / sheet.max_score, 12) for score in scores]
    repeats: dict[tuple[str, str], int] = {}
    results = []
    for model, case, score, cost, time, count in zip(models, cases, scores, costs, seconds, steps, strict=True):
        repeats[model, case] = repeat = repeats.get((model, case), -1) + 1
        results.append(Result(model, case, repeat, score, cost, time, count))
    families = {case: _text(cell) for case, cell in zip(cases, sheet.cells("family"), strict=True) if cell}
    return ResultsFile(results, _tags(cases, sheet.cells("tags")), sheet.warnings, families)


class _ResultColumns:
    def __init__(self, path: Path, records: Records, max_score: float) -> None:
        self._path, self._records, self.max_score = path, records, max_score
        self._positions = _find_columns(path, records.columns)
        self._columns = list(zip(*records.rows, strict=True))
        self.warnings = list(records.notes)
        used = set(self._positions.values())
        if unused := [name for position, name in enumerate(records.columns) if position not in used]:
            self.warnings.append(f"{path}: not read: {', '.join(unused)}. The columns are {', '.join(_HEADERS)}.")

    def cells(self, column: str) -> Sequence[str | None]:
        if (position := self._positions.get(column)) is None or not self._columns:
            return [None] * len(self._records.rows)
        return self._columns[position]

    def names(self, column: str) -> list[str]:
        cells = self.cells(column)
        names = {cell: _text(cell) for cell in dict.fromkeys(cells)}
        for cell, name in names.items():
            if not name:
                raise self._fault(column, cell, f"the {column} is blank. Fill it in, or delete the line.")
        if alike := _first_alike(names.values()):
            self.warnings.append(f"{self._path}: {alike[0]!r} and {alike[1]!r} look alike, but count as two {column}s.")
        return [names[cell] for cell in cells]

    def numbers(self, column: str) -> list[float | None]:
        cells, mark = self.cells(column), self._decimal_mark(column)
        values = _plain_numbers(cells) if mark == "." else None
        if values is None:
            read = {cell: self._number(column, cell, mark) for cell in dict.fromkeys(cells)}
            values = [read[cell] for cell in cells]
        most = self.max_score if column == "score" else _MOST
        for cell, value in zip(cells, values, strict=True):
            if value and not 0 <= value <= most:
                raise self._fault(column, cell, f"{column} {cell} {_out_of_range(column, value, most)}")
        return values

    def _number(self, column: str, cell: str | None, mark: str) -> float | None:
        if (figure := _figure(cell, _UNITS[column])) is None:
            return None
        if not _NUMBER[mark].fullmatch(figure):
            example = f"a number from 0 to {self.max_score:g}" if column == "score" else f"a number such as 12{mark}5"
            raise self._fault(column, cell, f"can't read {column} {cell!r}. Write {example}, or leave it blank.")
        return float(figure.replace(",", "") if mark == "." else figure.replace(".", "").replace(",", "."))

    def _decimal_mark(self, column: str) -> str:
        """From the column's own figures; if all could be read both ways, as 1,250 can, from the other columns."""
        if mark := self._clear_mark(column):
            return mark
        with_comma = next((cell for cell in self.cells(column) if cell and "," in cell), None)
        if column == "score" and self.max_score < 1000:  # which has no thousands
            return "," if with_comma else "."
        if mark := next(filter(None, map(self._clear_mark, _UNITS)), None):
            return mark
        if with_comma:
            fix = "Write decimals with a point, and no thousands separator."
            raise self._fault(column, with_comma, f"{column} {with_comma} could be decimals or thousands. {fix}")
        return "."

    def _clear_mark(self, column: str) -> str | None:
        for cell in dict.fromkeys(self.cells(column)):
            figure = _figure(cell, _UNITS[column]) or ""
            marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(figure)]
            if len(marks) == 1:
                return marks[0]
        return None

    def _fault(self, column: str, cell: str | None, problem: str) -> InputError:
        return InputError(f"{self._path}, line {self._records.lines[self.cells(column).index(cell)]}: {problem}")


def _find_columns(path: Path, headers: Sequence[str]) -> dict[str, int]:
    bare = [re.sub(r"[^a-z0-9]", "", header.casefold()) for header in headers]
    positions = {}
    for column, names in _HEADERS.items():
        if name := next((name for name in names if name in bare), None):
            if bare.count(name) > 1:
                raise InputError(f"{path} has more than one {column} column. Keep one.")
            positions[column] = bare.index(name)
    if missing := [column for column in _REQUIRED if column not in positions]:
        raise InputError(
            f"{path} has no {' or '.join(missing)} column; its header is: {', '.join(headers)}. "
            "It needs model, case and score (0–100), and may have cost_usd, seconds, steps and tags."
        )
    return positions


def _text(cell: str | None) -> str:
    return nfc(_FORMULA_GUARD.sub("", (cell or "").strip()).strip())


def _first_alike(names: Iterable[str]) -> tuple[str, str] | None:
    first: dict[str, str] = {}
    for name in names:
        look = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        if first.setdefault(look, name) != name:
            return first[look], name
    return None


def _figure(cell: str | None, unit: str) -> str | None:
    """The number without its unit, or None if it is unknown."""
    text = _text(cell).casefold().replace("−", "-")
    figure = _GAPS.sub("", re.sub(rf"^([-+]?)(?:{unit})\s*|\s*(?:{unit})$", r"\1", text))
    return None if is_missing(figure) else figure


def _plain_numbers(cells: Sequence[str | None]) -> list[float | None] | None:
    """The quick way, for a column as programs write it."""
    if re.fullmatch(r"[-+.e0-9]*", "".join(filter(None, cells))):
        with suppress(ValueError):
            return [float(cell) if cell else None for cell in cells]
    return None


def _out_of_range(column: str, value: float, most: float) -> str:
    if column == "score":
        return f"is outside 0–{most:g}. Correct it{'' if value < 0 else ', or give full marks with --max-score'}."
    return f"is {'below 0' if value < 0 else 'too large'}. Correct it, or leave it blank."


def _tags(cases: Sequence[str], cells: Sequence[str | None]) -> dict[str, tuple[str, ...]]:
    """A case has the tags of all its lines."""
    tags: dict[str, dict[str, None]] = {case: {} for case in dict.fromkeys(cases)}
    for case, cell in dict.fromkeys(zip(cases, cells, strict=True)):
        if cell:
            tags[case] |= dict.fromkeys(tag.strip(" '\"") for tag in re.split(r"[,;|]", _text(cell).strip("[]")))
    return {case: tuple(filter(None, found)) for case, found in tags.items()}
