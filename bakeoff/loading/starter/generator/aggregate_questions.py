"""Question templates with filters, splits, rankings and shares."""

import re

from bakeoff.loading.starter.generator.english import a, plural
from bakeoff.loading.starter.generator.question_builder import (
    MAX_GROUPS,
    Aggregate,
    PromptAndSql,
    QuestionBuilder,
    Template,
    alias_of,
    average_of,
    clearly_differ,
    equal,
    figure_of,
    filtered,
    format_number,
    require,
    shown,
    sql_constant,
)
from bakeoff.loading.starter.generator.subjects import Dimension, Term

_FAILED = re.compile(r"(?i)cancel|fail|void|returned|refunded|reject|declin|inactive")


def overall(q: QuestionBuilder) -> PromptAndSql:
    return q.ask(q.figure())


def count_where(q: QuestionBuilder) -> PromptAndSql:
    q.add_filter()
    return q.ask(q.count)


def figure_where(q: QuestionBuilder) -> PromptAndSql:
    require(q.subject.measures)
    q.add_filter()
    return overall(q)


def two_conditions(q: QuestionBuilder) -> PromptAndSql:
    q.add_filter()
    q.add_filter(q.condition(MAX_GROUPS))
    require(all(term.weight >= 0.4 for term in q.where) and q.row_count() >= 5)
    return q.ask(q.figure())


def side_by_side(q: QuestionBuilder) -> PromptAndSql:
    (by, values), figure = q.values(2), q.figure()
    require(by.distinct > 2)
    sql = q.grouped([by], figure, named=False, tail="ORDER BY 1")
    sql = f"FROM ({sql})\nWHERE {alias_of(by)} IN ({', '.join(map(sql_constant, values))})"
    q.notes.clear()
    return q.what_is(figure, f" for each of the {plural(by.phrase)} {' and '.join(map(shown, values))}"), sql


def all_but(q: QuestionBuilder) -> PromptAndSql:
    """Leaves out a status such as cancelled, or the commonest place."""
    by = q.dimension(lambda each: each.phrase.endswith(("status", "country", "region", "state")) and each.distinct > 2)
    values = [value for value, _ in q.rows(q.grouped([by], q.count, named=False, tail="ORDER BY 2 DESC, 1"))]
    value = q.pick(filter(_FAILED.match, map(str, values)) if by.phrase.endswith("status") else values[:1])
    q.add_filter(
        Term(f"whose {by.phrase} is not {shown(value)}", f"{by.sql} IS DISTINCT FROM {sql_constant(value)}", by.joins)
    )
    q.notes = [f"Include those {by.lacking}."] * bool(q.notes)
    return overall(q)


def negatives(q: QuestionBuilder) -> PromptAndSql:
    measure = q.measure(lambda each: each.weight >= 0.5)
    return f"How many {q.many} have a negative {measure.phrase}?", q.count_where(f"{measure.sql} < 0")


def threshold(q: QuestionBuilder) -> PromptAndSql:
    measure = q.measure(lambda each: each.distinct > 3)
    least = q.round_number(measure, 0.75)
    prompt = f"{q.among}, how many have {a(measure.phrase)} of {format_number(least)} or more?"
    return prompt, q.count_where(f"{measure.sql} >= {least:.15g}")


def between(q: QuestionBuilder) -> PromptAndSql:
    measure = q.measure(lambda each: each.distinct > 5)
    q.add_filter()
    require(q.row_count() >= 20)
    low, high = q.round_number(measure, 0.25), q.round_number(measure, 0.75)
    require(low < high)
    prompt = (
        f"{q.among}, how many have {a(measure.phrase)} from {format_number(low)} to {format_number(high)}, inclusive?"
    )
    return prompt, q.count_where(f"{measure.sql} BETWEEN {low:.15g} AND {high:.15g}")


def above_average(q: QuestionBuilder) -> PromptAndSql:
    measure = q.measure(lambda each: each.distinct > 5)
    test = f"{measure.sql} > (SELECT avg({measure.sql}) {q.source()})"
    prompt = f"How many {q.many} have {a(measure.phrase)} above the average for all {q.many}?"
    return prompt, q.count_where(test)


def extremes(q: QuestionBuilder) -> PromptAndSql:
    measure = q.measure(lambda each: each.distinct > 12 and each.weight >= 0.5)
    ends = (
        Aggregate(f"lowest {measure.phrase}", f"min({measure.sql})"),
        Aggregate(f"highest {measure.phrase}", f"max({measure.sql})"),
    )
    return f"{q.among}, what are the lowest and the highest {measure.phrase}?", q.overall(*ends)


def median(q: QuestionBuilder) -> PromptAndSql:
    measure = q.measure(lambda each: each.distinct > 5)
    figure = Aggregate(f"median {measure.phrase}", f"median(CAST({measure.sql} AS DOUBLE))")
    return q.ask(figure)


def different(q: QuestionBuilder) -> PromptAndSql:
    by = _countable(q)
    q.add_filter()
    q.require_own_rows(by, *q.where)
    sql = q.select([f"count(DISTINCT {by.sql}) AS how_many"], by, also=q.present(by))
    return f"{q.among}, how many different {plural(by.phrase)} are there?", sql


def unfilled(q: QuestionBuilder) -> PromptAndSql:
    own = [each for each in q.subject.dimensions if each.missing and not each.joins]
    term: Term = q.pick(
        [*own, *(m for m in q.subject.measures if m.empty), *(t for t in q.subject.times if t.missing and not t.joins)]
    )
    return f"How many {q.many} have no {term.phrase} recorded?", q.count_where(f"{term.sql} IS NULL")


def count_by(q: QuestionBuilder) -> PromptAndSql:
    return q.ask_by(q.category(), q.count)


def figure_by(q: QuestionBuilder) -> PromptAndSql:
    require(q.subject.measures)
    return q.ask_by(q.category(), q.figure())


def split_where(q: QuestionBuilder) -> PromptAndSql:
    q.add_filter()
    return q.ask_by(q.category(), q.figure())


def two_way(q: QuestionBuilder) -> PromptAndSql:
    one, other, figure = q.category(5), q.category(4), q.figure()
    require(min(one.weight, other.weight) >= 0.4)
    sql = q.grouped([one, other], figure, tail="ORDER BY 1, 2")
    if len(q.rows(sql)) < one.distinct * other.distinct:
        q.notes.append(f"Skip combinations that have no {q.many}.")
    return q.what_is(figure, f" for each combination of {one.phrase} and {other.phrase}"), sql


def two_figures(q: QuestionBuilder) -> PromptAndSql:
    by, average = q.category(), q.average()
    return f"For each {by.phrase}, give the {q.count.phrase} and their {average.phrase}.", q.split(by, q.count, average)


def highest_by(q: QuestionBuilder) -> PromptAndSql:
    by, measure = q.category(), q.measure(lambda each: each.distinct > 12 and each.weight >= 1)
    require(by.weight >= 1 and q.subject.is_entity)
    figure = Aggregate(f"highest {measure.phrase}", f"max({measure.sql})")
    return f"For each {by.phrase}, what is the {figure.phrase} of any single {q.one}?", q.split(by, figure)


def different_by(q: QuestionBuilder) -> PromptAndSql:
    by, what = q.category(), _countable(q)
    require(not what.missing)
    q.require_own_rows(by, what)
    figure = Aggregate(f"different {plural(what.phrase)}", f"count(DISTINCT {what.sql})", what.joins)
    return f"{q.among}, how many {figure.phrase} are there for each {by.phrase}?", q.split(by, figure)


def at_least(q: QuestionBuilder) -> PromptAndSql:
    by = q.entity()
    counts = [row[-1] for row in q.rows(q.grouped([by], q.count, tail="ORDER BY 2 DESC"))]
    require(len(counts) > 5)
    least = int(float(f"{counts[4]:.1g}"))
    require(least > max(1, counts[-1]))
    sql = q.grouped([by], q.count, tail=f"HAVING count(*) >= {least} ORDER BY 2 DESC, 1")
    return f"Which {plural(by.phrase)} have at least {least:,} {q.many}, and how many does each have?", sql


def bands(q: QuestionBuilder) -> PromptAndSql:
    measure = q.measure(lambda each: each.distinct > 8)
    low, high = q.round_number(measure, 0.3), q.round_number(measure, 0.8)
    require(low < high)
    cell = measure.sql
    sql = q.select(
        [f"count(*) FILTER ({cell} < {low:.15g}) AS below", f"count(*) FILTER ({cell} > {high:.15g}) AS above"]
    )
    asked = f"How many {q.many} have {a(measure.phrase)} below {format_number(low)}"
    return f"{asked}, and how many above {format_number(high)}?", sql


def top_groups(q: QuestionBuilder) -> PromptAndSql:
    return q.ask_top()


def leader_where(q: QuestionBuilder) -> PromptAndSql:
    q.add_filter()
    by, figure = q.dimension(lambda each: each.distinct > 2), q.additive()
    sql, _ = q.top(q.grouped([by], figure, tail="ORDER BY 2 DESC"), [1])
    how_much = "how many does it have" if figure.is_count else "what is that figure"
    return f"{q.among}, which {by.phrase} has {figure.highest}, and {how_much}?", sql


def lowest_average(q: QuestionBuilder) -> PromptAndSql:
    by, figure = q.category(), q.average()
    sql, _ = q.top(q.grouped([by], figure, tail="ORDER BY 2"), [1])
    return f"{q.among}, which {by.phrase} has the lowest {figure.phrase}, and what is that average?", sql


def runner_up(q: QuestionBuilder) -> PromptAndSql:
    by, figure = q.entity(), q.additive()
    ranked = q.grouped([by], figure, tail="ORDER BY 2 DESC")
    q.top(ranked, [2])  # the second must not tie with the third
    asked = f"which {by.phrase} has the second highest {figure.phrase}, and what is that figure"
    return f"{q.among}, {asked}?", f"{q.top(ranked, [1])[0]} OFFSET 1"


def best_average(q: QuestionBuilder) -> PromptAndSql:
    by, measure = q.entity(), q.measure(lambda each: not each.empty)
    figure = average_of(measure)
    counts = [row[-1] for row in q.rows(q.grouped([by], q.count, tail="ORDER BY 2"))]
    least = next((n for n in (3, 5, 10, 20, 50, 100, 500, 1000) if counts and n > counts[len(counts) // 4]), 0)
    require(least)
    sql, count = q.top(q.grouped([by], figure, tail=f"HAVING count(*) >= {least} ORDER BY 2 DESC"), [3])
    asked = (
        f"Of the {plural(by.phrase)} with at least {least:,} {q.many}, which {count} have the highest {figure.phrase}"
    )
    return f"{asked} per {q.one}? List them with that average, highest first.", sql


def top_rows(q: QuestionBuilder) -> PromptAndSql:
    label, measure = q.pick(filter(None, [q.subject.label])), q.measure()
    columns = [f"{term.sql} AS {alias_of(term)}" for term in (label, measure)]
    sql, count = q.top(q.select(columns, tail="ORDER BY 2 DESC"))
    asked = f"Which {count} {q.many} have the highest {measure.phrase}?"
    return f"{asked} Give the {label.shown_as} and {measure.phrase} of each, highest first.", sql


def leader_in_each(q: QuestionBuilder) -> PromptAndSql:
    by, what, figure = q.category(6), q.dimension(lambda each: each.distinct > 2), q.additive()
    require(q.subject.rows > 4 * by.distinct)
    best = f"QUALIFY rank() OVER (PARTITION BY {by.sql} ORDER BY round({figure.sql}, 6) DESC) = 1 ORDER BY 1"
    sql = q.grouped([by, what], figure, tail=f"\n{best}")
    require(len(q.rows(sql)) == len({row[0] for row in q.rows(sql)}) == by.distinct)
    return f"{q.among}, which {what.phrase} has {figure.highest} within each {by.phrase}? Give that figure too.", sql


def share_of_rows(q: QuestionBuilder) -> PromptAndSql:
    _require_no_catalog(q)
    condition = q.condition()
    sql = q.select([f"100.0 * {filtered(q.count, condition)} / count(*) AS percent"], condition)
    return f"What percentage of all {q.many} {condition.predicate}?", sql


def share_of_total(q: QuestionBuilder) -> PromptAndSql:
    condition, total = q.condition(), q.total()
    _require_one_sign(q, total)
    sql = q.select([f"100.0 * {filtered(total, condition)} / {total.sql} AS percent"], condition)
    return f"{q.among}, what percentage of the {total.phrase} comes from those {condition.phrase}?", sql


def shares_by(q: QuestionBuilder) -> PromptAndSql:
    _require_no_catalog(q)
    by, figure = q.category(8), q.additive()
    require(not by.missing)
    _require_one_sign(q, figure)
    share = Aggregate("percent", f"100.0 * {figure.sql} / sum({figure.sql}) OVER ()")
    whole = f"all {q.many}" if figure.is_count else f"the {figure.phrase} across all {q.many}"
    return f"What percentage of {whole} does each {by.phrase} account for?", q.split(by, share)


def rate_by(q: QuestionBuilder) -> PromptAndSql:
    _require_no_catalog(q)
    by, condition = q.category(8), q.condition(5)
    require(by.weight >= 0.4)
    require(not any(each.missing and each.sql in condition.sql for each in q.subject.dimensions))
    rate = Aggregate("percent", f"100.0 * {filtered(q.count, condition)} / count(*)", condition.joins)
    return f"Within each {by.phrase}, what percentage of {q.many} {condition.predicate}?", q.split(by, rate)


def concentration(q: QuestionBuilder) -> PromptAndSql:
    by, total = q.entity(), q.total()
    require(not by.missing and by.distinct > MAX_GROUPS)
    _require_one_sign(q, total)
    leaders, count = q.top(q.grouped([by], total, tail="ORDER BY 2 DESC", named=False))
    sql = f"SELECT 100.0 * sum({total.name}) / (SELECT {total.sql} {q.source()}) AS percent\nFROM ({leaders})"
    asked = f"what percentage of the {total.phrase} comes from the top {count} {plural(by.phrase)} by that figure"
    return f"{q.among}, {asked}, taken together?", sql


def gap(q: QuestionBuilder) -> PromptAndSql:
    (by, values), figure = q.values(2), q.average()
    ((first, second),) = q.rows(q.select([filtered(figure, equal(by, value)) for value in values], by))
    require(clearly_differ(first, second) and abs(first - second) > abs(first) / 100)
    high, low = (equal(by, value) for value in (values if first > second else values[::-1]))
    sql = q.select([f"{filtered(figure, high)} - {filtered(figure, low)} AS difference"], by)
    asked = f"How much higher is the {figure.phrase} for {q.many} {high.phrase} than for those {low.phrase}?"
    return f"{asked} Give the difference, not a ratio.", sql


def average_total(q: QuestionBuilder) -> PromptAndSql:
    by, measure = q.dimension(lambda each: each.is_entity), q.measure(lambda each: each.adds_up and not each.empty)
    totals = q.grouped([by], Aggregate("total", f"sum({measure.sql})"), named=False)
    asked = f"Take the {figure_of(measure).phrase} of each {by.phrase}'s {q.many}. What is the average of those totals"
    return (
        f"{asked}, over {plural(by.phrase)} with at least one {q.one}?",
        f"SELECT avg(total) AS average FROM ({totals})",
    )


def repeaters(q: QuestionBuilder) -> PromptAndSql:
    by = q.dimension(lambda each: each.is_entity and each.distinct > 5)
    counts = q.grouped([by], q.count, tail="HAVING count(*) > 1", named=False)
    sql = f"SELECT count(*) AS how_many FROM ({counts})"
    require(q.rows(q.grouped([by], q.count, tail="HAVING count(*) = 1", named=False)))
    return f"How many {plural(by.phrase)} have more than one {q.one}?", sql


def one_but_not_other(q: QuestionBuilder) -> PromptAndSql:
    who = q.dimension(lambda each: each.is_entity and not each.missing and each.distinct > 5)
    by, values = q.values(2, most=4)
    q.require_own_rows(who, by)
    one, other = (equal(by, value) for value in values)
    having = f"GROUP BY 1 HAVING {filtered(q.count, one)} > 0 AND {filtered(q.count, other)} = 0"
    sql = f"SELECT count(*) AS how_many FROM ({q.select([who.sql], who, by, tail=having)})"
    return f"How many {plural(who.phrase)} have at least one {q.one} {one.phrase}, but none {other.phrase}?", sql


def _require_no_catalog(q: QuestionBuilder) -> None:
    """Not for a table of products: "what share of pizzas" would be taken to mean those sold, not those listed."""
    require(q.subject.times or all(each.child.rows < 10 * q.subject.rows for each in q.subject.children))


def _countable(q: QuestionBuilder) -> Dimension:
    by = q.entity()
    require(by.is_entity or by.distinct > MAX_GROUPS)
    return by


def _require_one_sign(q: QuestionBuilder, figure: Aggregate) -> None:
    """A share of a sum of gains and losses means nothing."""
    require(figure.is_count or q.rows(q.select([figure.sql.replace("sum", "min", 1)]))[0][0] >= 0)


TEMPLATES: dict[str, list[Template]] = {
    "filter": [
        *(overall, count_where, figure_where, two_conditions, side_by_side, negatives, all_but, threshold, between),
        *(above_average, extremes, median, different, unfilled, bands, repeaters, one_but_not_other),
    ],
    "split": [
        count_by,
        figure_by,
        split_where,
        two_way,
        two_figures,
        highest_by,
        different_by,
        at_least,
        average_total,
    ],
    "ranking": [top_groups, leader_where, lowest_average, runner_up, best_average, top_rows, leader_in_each],
    "share": [share_of_rows, share_of_total, shares_by, rate_by, concentration, gap],
}
