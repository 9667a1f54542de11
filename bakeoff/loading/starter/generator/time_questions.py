"""Question templates about periods, trends and dates."""

import calendar
import re
from datetime import date, timedelta
from itertools import pairwise

from bakeoff.loading.starter.generator.english import a, plural
from bakeoff.loading.starter.generator.question_builder import (
    Aggregate,
    PromptAndSql,
    QuestionBuilder,
    Template,
    alias_of,
    clearly_differ,
    filtered,
    require,
    sql_constant,
)
from bakeoff.loading.starter.generator.subjects import Dimension, Term, TimeColumn

_MAX_PERIODS = 18
_PEOPLE_DATES = re.compile("hire|join|sign|regist|open|since")
_MONTHS = [*calendar.month_name]


def _time(q: QuestionBuilder, *grains: str) -> TimeColumn:
    """The table's first date is most often the one that people mean."""
    fitting = [time for time in q.subject.times if time.grain in (grains or ("date", "month", "year"))]
    return q.pick(fitting[:1] * 4 + fitting[1:])


def _key(time: TimeColumn, unit: str) -> str:
    if time.grain == unit:
        return time.sql
    require(time.grain != "year")
    day = time.sql if time.grain == "date" else f"CAST({time.sql} || '-01' AS DATE)"
    return {
        "year": f"year({day})",
        "month": f"strftime({day}, '%Y-%m')",
        "quarter": f"year({day}) || '-Q' || quarter({day})",
    }[unit]


def _periods(q: QuestionBuilder, time: TimeColumn, unit: str) -> list[int | str]:
    """The latest periods that have rows, oldest first."""
    sql = q.select([f"DISTINCT {_key(time, unit)}"], time, also=[f"{time.sql} IS NOT NULL"], tail="ORDER BY 1 DESC")
    return [period for (period,) in reversed(q.rows(sql))]


def _index(period: int | str) -> int:
    """Periods that follow each other differ by one."""
    year, _, part = str(period).partition("-")
    return int(year) * (4 if "Q" in part else 12) + int(part.lstrip("Q")) if part else int(year)


def _in_words(period: int | str) -> str:
    year, _, part = str(period).partition("-")
    return year if not part else f"{part} {year}" if "Q" in part else f"{_MONTHS[int(part)]} {year}"


def _dated(time: TimeColumn, when: str) -> str:
    if time.is_plain:
        return when if when.startswith("in ") else f"dated {when}"
    return f"with {a(time.phrase)} {when.replace('in ', 'of ') if time.grain == 'year' else when}"


def _within(time: TimeColumn, unit: str, period: int | str) -> Term:
    return Term(_dated(time, f"in {_in_words(period)}"), f"{_key(time, unit)} = {sql_constant(period)}", time.joins)


def _filter_to_period(q: QuestionBuilder, *units: str) -> None:
    time = _time(q)
    unit = q.pick(unit for unit in units if unit == "year" or time.grain != "year")
    periods = _periods(q, time, unit)
    require(len(periods) > 1)
    q.add_filter(_within(time, unit, q.pick(periods[-12:])))
    if len(q.where) == 1:  # not a few rows that spill over the end of the data
        require(q.row_count() * len(periods) * 5 >= q.subject.rows or len(periods) == 100)


def _by_period(q: QuestionBuilder, time: TimeColumn, unit: str) -> Dimension:
    """The dimension that groups by period. If there are too many months or quarters, filters to one year."""
    periods = _periods(q, time, unit)
    if unit != "year" and periods and _index(periods[-1]) - _index(periods[0]) >= _MAX_PERIODS:
        q.add_filter(_within(time, "year", q.pick(_periods(q, time, "year")[-5:])))
        periods = _periods(q, time, unit)
    require(len(periods) > 2)
    if time.missing and not q.where:
        q.notes.append(f"Leave out {q.many} with no {time.phrase}.")
        q.hidden_where.append(Term("", f"{time.sql} IS NOT NULL", time.joins))
    span = _index(periods[-1]) - _index(periods[0]) + 1
    whole = {"month": 12, "quarter": 4}.get(unit, span) if q.where else span
    return Dimension(unit, _key(time, unit), time.joins, distinct=whole)


def _cumulative_figure(q: QuestionBuilder) -> Aggregate:
    """A total, or a count of things that happen. A count of measurements, such as daily temperatures, is refused."""
    figure = q.additive()
    require(q.subject.is_entity or q.subject.parents or not figure.is_count)
    return figure


def _note_date_column(q: QuestionBuilder, time: TimeColumn) -> None:
    if not time.is_plain and time.phrase != "year":
        q.notes.append(f"Go by the {time.phrase}.")


def _of(time: TimeColumn, unit: str) -> str:
    if time.grain == unit:
        return time.phrase
    return f"{'calendar ' * (unit == 'quarter')}{unit}" + ("" if time.is_plain else f" of the {time.phrase}")


def _two_periods(q: QuestionBuilder) -> tuple[TimeColumn, str, int | str, int | str]:
    time = _time(q)
    # Of customers or planes, "the number in 2024" could be those added in that year or all that there were.
    require(
        not (q.subject.is_entity and time.grain == "year")
        and not (q.subject.label and "name" in q.subject.label.shown_as)
    )
    require(time is q.subject.times[0] and not _PEOPLE_DATES.search(time.phrase))
    require(q.subject.rows >= 20 or (q.subject.measures and not q.subject.is_entity))
    unit = q.pick(["year"] if time.grain == "year" else ["year", "quarter", "month"])
    # The first and the last are often partial, which would make the change an artefact.
    periods = _periods(q, time, unit)
    whole = periods if time.grain == unit else periods[1:-1]
    before, after = q.pick([pair for pair in pairwise(whole) if _index(pair[1]) == _index(pair[0]) + 1][-8:])
    _note_date_column(q, time)
    return time, unit, before, after


def _in_each(q: QuestionBuilder, figure: Aggregate) -> tuple[str, str, str, TimeColumn]:
    time, unit, before, after = _two_periods(q)
    earlier, later = (filtered(figure, _within(time, unit, period)) for period in (before, after))
    named = figure.is_count or q.one == "record"
    whose = figure.phrase if named else f"{figure.phrase} of {q.many}"
    return f"the {whose} in {_in_words(after)} with that in {_in_words(before)}", earlier, later, time


def in_period(q: QuestionBuilder) -> PromptAndSql:
    _filter_to_period(q, "year", "month", "quarter")
    return q.ask(q.figure())


def in_period_where(q: QuestionBuilder) -> PromptAndSql:
    q.add_filter()
    return in_period(q)


def split_in_period(q: QuestionBuilder) -> PromptAndSql:
    _filter_to_period(q, "year", "quarter")
    return q.ask_by(q.category(), q.figure())


def top_in_period(q: QuestionBuilder) -> PromptAndSql:
    _filter_to_period(q, "year", "quarter")
    return q.ask_top([3])


def _trend(q: QuestionBuilder, unit: str) -> PromptAndSql:
    time, figure = _time(q), q.figure()
    sql = q.split(_by_period(q, time, unit), figure)
    if unit != "year" and len({str(row[0])[:4] for row in q.rows(sql)}) > 1:
        q.notes.append("Keep the years apart.")
    each = f"{'calendar ' * (unit == 'quarter')}{unit}" if q.where else _of(time, unit)
    return q.what_is(figure, f" for each {each}"), sql


def yearly(q: QuestionBuilder) -> PromptAndSql:
    return _trend(q, "year")


def quarterly(q: QuestionBuilder) -> PromptAndSql:
    return _trend(q, "quarter")


def monthly(q: QuestionBuilder) -> PromptAndSql:
    return _trend(q, "month")


def peak(q: QuestionBuilder) -> PromptAndSql:
    time, figure = _time(q), q.figure()
    unit = "year" if time.grain == "year" else "month"
    by = Dimension(unit, _key(time, unit), time.joins)
    q.hidden_where += [Term("", f"{time.sql} IS NOT NULL", time.joins)] * time.missing
    if figure.sql.startswith("avg"):  # or a period of one odd row would win
        counts = [count for _, count in q.rows(q.grouped([by], q.count, tail="ORDER BY 2"))]
        require(counts[0] >= min(10, counts[-1]))
    sql, _ = q.top(q.grouped([by], figure, tail="ORDER BY 2 DESC"), [1])
    _note_date_column(q, time)
    which = "year" if unit == "year" else "single month (year and month)"
    return f"{q.among}, which {which} has {figure.highest}, and what is that figure?", sql


def running_total(q: QuestionBuilder) -> PromptAndSql:
    time, figure = _time(q, "date", "month"), _cumulative_figure(q)
    by = _by_period(q, time, "month")
    totals = q.split(by, figure)
    sql = f"SELECT month, sum({figure.name}) OVER (ORDER BY month) AS running_total\nFROM ({totals})\nORDER BY 1"
    _note_date_column(q, time)
    return f"{q.among}, give the {figure.phrase} as a running total, month by month.", sql


def change(q: QuestionBuilder) -> PromptAndSql:
    compared, earlier, later, time = _in_each(q, q.figure())
    sql = q.select([f"{later} - {earlier} AS change"], time)
    return f"Compare {compared}. What is the change, as the later figure minus the earlier?", sql


def growth(q: QuestionBuilder) -> PromptAndSql:
    compared, earlier, later, time = _in_each(q, _cumulative_figure(q))
    require((q.rows(q.select([earlier], time))[0][0] or 0) > 0)
    sql = q.select([f"100.0 * ({later} - {earlier}) / {earlier} AS percent_change"], time)
    return f"Compare {compared}. What is the percentage change from the earlier to the later?", sql


def biggest_rise(q: QuestionBuilder) -> PromptAndSql:
    by = q.dimension(lambda each: 2 < each.distinct <= q.subject.rows / 10 and not each.phrase.endswith("status"))
    figure = _cumulative_figure(q)
    time, unit, before, after = _two_periods(q)
    earlier, later = (f"coalesce({filtered(figure, _within(time, unit, period))}, 0)" for period in (before, after))
    ranked = q.grouped([by], Aggregate("increase", f"{later} - {earlier}", time.joins), tail="ORDER BY 2 DESC")
    sql, _ = q.top(ranked, [1])
    require(q.rows(sql)[0][-1] > 2 * figure.is_count)
    q.notes.append(f"A {unit} with no {q.many} counts as 0.")
    asked = f"which {by.phrase} had the largest absolute increase in the {figure.phrase}"
    return f"{q.among}, {asked} from {_in_words(before)} to {_in_words(after)}, and how large was it?", sql


def date_range(q: QuestionBuilder) -> PromptAndSql:
    time, figure = _time(q, "date"), q.figure()
    ends = [
        f"quantile_disc(CAST({time.sql} AS DATE), {share})" for share in q.pick([(0.2, 0.6), (0.4, 0.8), (0.6, 0.9)])
    ]
    first, last = (date.fromisoformat(day) for day in q.rows(q.select(ends, time))[0])
    require(last - first > timedelta(1))
    days = " to ".join(f"{day.day} {_MONTHS[day.month]} {day.year}" for day in (first, last))
    test = f"CAST({time.sql} AS DATE) BETWEEN '{first}' AND '{last}'"
    q.add_filter(Term(_dated(time, f"from {days} (both days included)"), test, time.joins))
    return q.ask(figure)


def weekends(q: QuestionBuilder) -> PromptAndSql:
    time, figure = _time(q, "date"), _cumulative_figure(q)
    require(time is q.subject.times[0])
    # The dates of monthly figures are not days on which anything happened.
    require(q.rows(q.select([f"count(DISTINCT day({time.sql}))"], time))[0][0] > 6)
    q.add_filter(Term(_dated(time, "on a Saturday or Sunday"), f"isodow({time.sql}) >= 6", time.joins))
    return q.ask(figure)


def latest(q: QuestionBuilder) -> PromptAndSql:
    time, by = _time(q, "date"), q.category(8)
    require(not time.joins and by.weight >= 0.4)
    figure = Aggregate("latest date", f"CAST(max({time.sql}) AS DATE)", time.joins)
    what = f"date of the most recent {q.one}" if time.is_plain else f"latest {time.phrase} among its {q.many}"
    q.notes += ["The day is enough."] * (":" in str(q.rows(q.select([f"max({time.sql})"], time))[0][0]))
    return f"For each {by.phrase}, what is the {what}?", q.split(by, figure)


def days_between(q: QuestionBuilder) -> PromptAndSql:
    start, end = _time(q, "date"), _time(q, "date")
    days = f"date_diff('day', CAST({start.sql} AS DATE), CAST({end.sql} AS DATE))"
    ((least, mean),) = q.rows(q.select([f"min({days})", f"avg({days})"], start, end))
    require(clearly_differ(mean, 0) and least >= 0 and mean > 1)
    q.notes += [f"Count only {q.many} that have both."] * (start.missing or end.missing)
    asked = f"how many calendar days are there on average from the {start.phrase} to the {end.phrase}"
    return f"{q.among}, {asked}?", q.select([f"avg({days}) AS average_days"], start, end)


def newcomers(q: QuestionBuilder) -> PromptAndSql:
    time, who = _time(q, "date"), q.dimension(lambda each: each.is_entity and each.distinct > 5 and not each.missing)
    require(time.is_plain or time.phrase == f"{q.one} date")
    unit = q.pick(["year", "month"])
    firsts = q.grouped([who], Aggregate("began", f"min({_key(time, unit)})", time.joins), named=False)
    period = q.pick(
        period for (period,) in q.rows(f"SELECT DISTINCT began FROM ({firsts}) WHERE began IS NOT NULL ORDER BY 1")[1:]
    )
    sql = f"SELECT count(*) AS how_many FROM ({firsts})\nWHERE began = {sql_constant(period)}"
    _note_date_column(q, time)
    return f"How many {plural(who.phrase)} had their first {q.one} in {_in_words(period)}?", sql


def empty_months(q: QuestionBuilder) -> PromptAndSql:
    time = _time(q, "date", "month")
    if q.subject.rows > 60:
        q.add_filter()
    months = _periods(q, time, "month")
    months = [month for month in months if _index(month) > _index(months[-1]) - 12]
    require(len(months) > 2 and _index(months[-1]) - _index(months[0]) >= len(months))
    counts = q.grouped([Dimension("month", _key(time, "month"), time.joins)], q.count)
    series = f"generate_series(DATE '{months[0]}-01', DATE '{months[-1]}-01', INTERVAL 1 MONTH) AS months(start)"
    sql = (
        f"SELECT strftime(start, '%Y-%m') AS month, coalesce({alias_of(q.count)}, 0) AS {alias_of(q.count)}\n"
        f"FROM {series}\nLEFT JOIN ({counts}) AS counted ON counted.month = strftime(start, '%Y-%m')\nORDER BY 1"
    )
    _note_date_column(q, time)
    span = f"from {_in_words(months[0])} to {_in_words(months[-1])}"
    return f"Give the number of {q.rows_phrase} for every month {span}, with 0 for a month that has none.", sql


TEMPLATES: dict[str, list[Template]] = {
    "period": [
        *(in_period, in_period_where, split_in_period, top_in_period, yearly, quarterly, monthly, peak, running_total),
        *(date_range, weekends, latest, days_between, newcomers),
    ],
    "change": [change, growth, biggest_rise],
    "trap": [empty_months],
}
