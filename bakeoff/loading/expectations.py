"""Reads a case's `expect`: builds its truth, decides whether order counts, and prepares other graders' settings."""

import math
import re

from pydantic import JsonValue

from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import ColumnKind, Truth
from bakeoff.errors import InputError
from bakeoff.grading.change import ChangeGrader
from bakeoff.grading.trial_grading import EXPECTATIONS
from bakeoff.loading.asked_columns import unasked_columns
from bakeoff.loading.problems import Place
from bakeoff.loading.task_file import CaseEntry
from bakeoff.loading.truths import TruthContext, build_truth
from bakeoff.values.numbers import find_figures, read_figure
from bakeoff.values.periods import read_period

EXPECT = "expect"  # the name of the truth that `expect:` makes

_EXTREME = r"(?:(?!(?:(?:north|south|mid)?w|r|t|gu|requ|inter|for|harv)est\b)\w+est|most|least|worst|high|low)"
_ASKS_FOR_ORDER = re.compile(
    r"(?i:(?:^|[,.;:?(] ?|\b(?:and|please|then|you) )(?:sort|rank|arrange|order(?= (?:\w+ ){1,3}(?:by|from)\b))\b"
    r"|\b(?:sorted|ranked|ranking|arranged) (?:by|from|in order|in (?!each)\w+ order)\b"
    r"|\b(?:a|the) ranking\b|, sorted\W*$"
    r"|\b(?:ascending|descending|alphabetical\w*|chronological\w*)|\bin order(?: of\b|[,.?]|$)|\bin date order"
    rf"|\bfrom (?:the )?{_EXTREME}(?: down\b| up\b|\W*$|[,;.])|\b{_EXTREME}(?: \w+){{0,2}} first\b"
    rf"|\b{_EXTREME}(?: \w+){{0,2}}[ -]to[ -](?:the )?{_EXTREME})"
    # Customers order things too.
    r"|(?<!were )(?<!was )(?<!been )(?<!units )(?<!quantity )\b[Oo]rder(?:ed)? by "
    r"(?!each|every|our|an? |(?:the )?(?:customer|client|user)s?\b(?![ _](?:name|id))|[A-Z][a-z]|\d)"
)
_WAIVES_ORDER = re.compile(
    r"\b(?:any|no particular) order|\bno need to (?:sort|order|rank)|\border does(?:n.t| not) matter"
)
_UNITS = {86400: "days", 3600: "hours", 60: "minutes", 1: "seconds"}


def expected_truth(entry: CaseEntry, ground: TruthContext, place: Place) -> dict[str, Truth | None]:
    """Empty if `expect` makes none; None if it can't be built, with the reason reported at `place`."""
    expect = entry.expect
    has_table = expect is not None and bool(expect.sql or expect.file)
    if entry.ordered and not has_table:
        place.at("ordered").error("`ordered` is for the rows of `expect`. Under `truth`, put it on the truth itself.")
    if expect is None or not (has_table or expect.value is not None):
        return {}
    if expect.value is not None and has_table:
        place.at("expect", "value").error("`value` is a truth of one cell, and so is `sql` or `file`. Keep one.")
    elif expect.value is not None:
        with place.at("expect", "value").reporting_errors():
            return {EXPECT: _one_cell(expect.value)}
    elif truth := build_truth(expect, ground, place.at("expect")):
        if truth.sql and entry.prompt and not entry.confirmed:
            _warn_of_spare_columns(truth, " ".join(message.content for message in entry.prompt)[-4000:], place)
        return {EXPECT: _in_order(truth, entry, ground, place)}
    return {EXPECT: None}


def other_expectations(entry: CaseEntry, ground: TruthContext, place: Place) -> dict[str, JsonValue]:
    prepared = {}
    for name, written in entry.expect.others.items() if entry.expect else ():
        with place.at(name).reporting_errors():
            if name != ChangeGrader.name:
                prepared[name] = EXPECTATIONS[name].prepare(written, ground.folder)
            elif ground.checker:
                prepared[name] = ground.checker.gold_change(written, place.at(name))
    return prepared


def _warn_of_spare_columns(truth: Truth, asked: str, place: Place) -> None:
    if spare := unasked_columns(truth, asked):
        place.at("expect").warn(
            f"its SQL selects {', '.join(spare)}, which the prompt does not ask for, so a right answer may leave that "
            "out and score 0. Take it out of the SQL, or ask for it."
        )


def _in_order(truth: Truth, entry: CaseEntry, ground: TruthContext, place: Place) -> Truth:
    asked = entry.prompt[-1].content[-2000:] if entry.prompt else ""
    wanted = bool(_ASKS_FOR_ORDER.search(asked)) and not _WAIVES_ORDER.search(asked.lower())
    if len(truth.rows) < 2 or not (wanted if entry.ordered is None else entry.ordered):
        return truth
    if truth.sql and ground.sql and ground.sql.sorts(truth.sql):
        then = bool(re.search(r"\b(?:then|ties?|tied|within)\b", asked, re.IGNORECASE))
        return truth.model_copy(
            update={"ordered": True, "standings": ground.sql.standings(truth.sql, first_term=not then)}
        )
    if entry.ordered and not truth.from_file:
        place.at("ordered").error("it is `ordered`, but its SQL leaves the order to chance. End it with ORDER BY.")
    return truth.model_copy(update={"ordered": bool(entry.ordered)})


def _one_cell(text: str) -> Truth:
    """A number may have its sign, currency, % or unit of time. Anything else is a name, a date or a yes or no."""
    name, decimals = "answer", None
    cell: Cell = text
    kind: ColumnKind = "text"
    figure, mentions = read_figure(text), [mention.text for mention in find_figures(text)]
    if figure and mentions == [text.removeprefix("+")] and not re.match(r"0\d", text):
        decimals = max(0, round(-math.log10(figure.step)))
        name += "_pct" if figure.unit == "percent" else f"_{_UNITS[figure.seconds]}" if figure.seconds else ""
        # 12% and $40 are rounded figures, where a bare 12 is a count.
        cell, kind = (
            (figure.value, "integer")
            if isinstance(figure.value, int) and name == "answer" and not figure.unit
            else (float(figure.value), "number")
        )
    elif text.lower() in ("true", "false", "yes", "no"):
        cell, kind = text.lower() in ("true", "yes"), "boolean"
    elif period := read_period(text):
        if period != read_period(text, True):
            raise InputError(f"{text!r} could be day first or month first. Write it as year-month-day: 2025-06-30.")
        kind = "date" if period.grain == "day" else "text"
    key = () if kind in ("integer", "number") else (name,)
    return Truth(
        columns=(name,), kinds=(kind,), rows=((cell,),), key=key, multiset=True, from_file=True, decimals=decimals
    )
