"""Question templates where a careless join loses rows or counts them twice. Each needs data on which it would."""

from bakeoff.loading.starter.generator.english import a, plural
from bakeoff.loading.starter.generator.question_builder import (
    MAX_GROUPS,
    Aggregate,
    PromptAndSql,
    QuestionBuilder,
    Template,
    alias_of,
    figure_of,
    filtered,
    require,
)
from bakeoff.loading.starter.generator.subjects import Relation, Term


def _child(q: QuestionBuilder) -> tuple[Relation, QuestionBuilder]:
    require(q.subject.is_entity)
    relation = q.pick(each for each in q.subject.children if each.role == q.one)
    require(not relation.link.orphans or relation.link.column.kind != "text")
    require(10 * relation.link.column.distinct >= q.subject.rows)  # or "none" would be the rule, and no trap
    child = QuestionBuilder(q.state, relation.child)
    child.hidden_where.append(Term("", relation.on))
    return relation, child


def _exists(child: QuestionBuilder) -> str:
    return f"EXISTS ({child.select(['1'])})".replace("\n", " ")


def _filter_child(relation: Relation, child: QuestionBuilder) -> None:
    """Filters by one of the child's own values, and not one that comes through the parent."""
    whole = QuestionBuilder(child.state, child.subject)
    condition = whole.condition()
    require(condition.weight >= 0.4 and not any(relation.parent.source in join for join in condition.joins))
    child.add_filter(condition)


def _ensure_childless(q: QuestionBuilder, relation: Relation, child: QuestionBuilder) -> None:
    """If every row has children, filters the children so that some row has none."""
    if not q.any_row(f"NOT {_exists(child)}"):
        _filter_child(relation, child)
        _require_childless(q, child)


def _require_childless(q: QuestionBuilder, child: QuestionBuilder) -> None:
    require(q.any_row(f"NOT {_exists(child)}"))


def _require_fan_out(relation: Relation) -> None:
    require(relation.link.column.distinct < relation.child.rows - relation.link.column.empty)


def count_without(q: QuestionBuilder) -> PromptAndSql:
    _, child = _child(q)
    return f"How many {q.many} have no {child.many}?", q.count_where(f"NOT {_exists(child)}")


def list_without(q: QuestionBuilder) -> PromptAndSql:
    label, (relation, child) = q.pick(filter(None, [q.subject.label])), _child(q)
    if not q.any_row(f"NOT {_exists(child)}"):
        _filter_child(relation, child)
    sql = q.select([f"{label.sql} AS {alias_of(label)}"], also=[f"NOT {_exists(child)}"], tail="ORDER BY 1")
    require(len(q.rows(sql)) <= MAX_GROUPS)
    return f"Which {q.many} have no {child.rows_phrase}? Give the {label.shown_as} of each.", sql


def count_with(q: QuestionBuilder) -> PromptAndSql:
    relation, child = _child(q)
    _require_fan_out(relation)
    _filter_child(relation, child)
    _require_childless(q, child)
    return f"How many {q.many} have one or more {child.rows_phrase}?", q.count_where(_exists(child))


def each_with_zeros(q: QuestionBuilder) -> PromptAndSql:
    label, (relation, child) = q.pick(filter(None, [q.subject.label])), _child(q)
    require(q.subject.rows <= 25)
    _ensure_childless(q, relation, child)
    figure = child.additive()
    each = f"({child.select([f'coalesce({figure.sql}, 0)'])}) AS {figure.name}".replace("\n", " ")
    what = (
        f"number of their {child.rows_phrase}"
        if figure.is_count
        else f"{figure.phrase} across their {child.rows_phrase}"
    )
    prompt = f"List all {q.many} by {label.shown_as}, each with the {what}. Show 0 for those with none."
    return prompt, q.select([f"{label.sql} AS {alias_of(label)}", each], tail="ORDER BY 1")


def average_with_zeros(q: QuestionBuilder) -> PromptAndSql:
    _, child = _child(q)
    _require_childless(q, child)
    sql = q.select([f"avg(({child.select(['count(*)'])})) AS average".replace("\n", " ")])
    return f"What is the average number of {child.many} per {q.one}, counting {q.many} that have none?", sql


def share_with(q: QuestionBuilder) -> PromptAndSql:
    (_, child), by = _child(q), q.category(8)
    _require_childless(q, child)
    require(not any(child.subject.source in join for join in by.joins))
    share = Aggregate("percent", f"100.0 * {filtered(q.count, Term('', _exists(child)))} / count(*)")
    return f"Within each {by.phrase}, what percentage of {q.many} have at least one {child.one}?", q.split(by, share)


def counted_once(q: QuestionBuilder) -> PromptAndSql:
    (relation, child), figure = _child(q), figure_of(q.measure())
    _require_fan_out(relation)
    _ensure_childless(q, relation, child)
    q.add_filter(Term(f"that have one or more {child.rows_phrase}", _exists(child)))
    return q.ask(figure)


def both_levels(q: QuestionBuilder) -> PromptAndSql:
    (relation, child), by = _child(q), q.category(8)
    _require_fan_out(relation)
    own, theirs = q.additive(), child.additive()
    below = Aggregate(
        f"{theirs.phrase} {child.many * (not theirs.is_count)}",
        f"sum(({child.select([f'coalesce({theirs.sql}, 0)'])}))".replace("\n", " "),
    )
    first = own.phrase if own.is_count else f"{own.phrase} of the {q.many}"
    second = f"{'number' if theirs.is_count else theirs.phrase} of their {child.many}"
    prompt = f"Group the {q.many} by {by.phrase}. For each group, give the {first} and the {second}."
    return prompt, q.split(by, own, below)


def orphans(q: QuestionBuilder) -> PromptAndSql:
    relation = q.pick(each for each in q.subject.parents if each.link.orphans and each.parent.is_entity)
    cell = q.subject.cell(relation.link.column)
    require(not q.any_row(f"upper(CAST({cell} AS VARCHAR)) IN ('', '0', '-1', 'NA', 'N/A', 'NULL')"))
    tests = [f"{cell} IS NOT NULL", f"NOT EXISTS (SELECT 1 FROM {relation.parent.source} WHERE {relation.on})"]
    q.notes += [f"Do not count those where the {relation.role} is blank."] * bool(relation.link.column.empty)
    prompt = f"How many {q.many} refer to {a(relation.role)} that is missing from the list of {relation.parent.many}?"
    return prompt, q.count_where(*tests)


def unknown_group(q: QuestionBuilder) -> PromptAndSql:
    by = q.dimension(lambda each: each.missing and each.distinct <= MAX_GROUPS)
    figure = q.figure()
    key = f"coalesce(CAST({by.sql} AS VARCHAR), 'Unknown') AS {alias_of(by)}"
    require(not q.any_row(f"lower(CAST({by.sql} AS VARCHAR)) = 'unknown'", by))
    sql = q.select([key, f"{figure.sql} AS {figure.name}"], by, tail="GROUP BY 1 ORDER BY 1")
    require(len(q.rows(sql)) == by.distinct + 1)
    q.notes += [f"Identify each {by.phrase} by {by.shown_as}."] * bool(by.shown_as)
    return f"{q.what_is(figure, f' for each {by.phrase}')} Put those {by.lacking} under “Unknown”.", sql


def groups_with_zeros(q: QuestionBuilder) -> PromptAndSql:
    by, condition = q.category(), q.condition(MAX_GROUPS)
    require(min(by.weight, condition.weight) >= 0.4)
    sql = q.grouped([by], Aggregate(q.count.phrase, filtered(q.count, condition), condition.joins), tail="ORDER BY 1")
    require(len(q.rows(sql)) == by.distinct and any(row[-1] == 0 for row in q.rows(sql)))
    asked = f"For every {by.phrase}, how many {q.many} are there {condition.phrase}?"
    return f"{asked} Include {plural(by.phrase)} that have none, with 0.", sql


TEMPLATES: dict[str, list[Template]] = {
    "trap": [
        *(count_without, list_without, count_with, each_with_zeros, average_with_zeros, share_with, counted_once),
        *(both_levels, orphans, unknown_group, groups_with_zeros),
    ]
}
