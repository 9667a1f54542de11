"""Describes each table for the templates: the noun for a row, and its measures, dimensions, flags and dates."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

import duckdb

from bakeoff.datasets.connection import identifier
from bakeoff.datasets.profile import ColumnProfile
from bakeoff.loading.starter.generator.column_roles import (
    GROUPS,
    MAIN_GROUPS,
    MONEY,
    Role,
    is_id,
    is_known_measure,
    role_of,
)
from bakeoff.loading.starter.generator.english import (
    Words,
    as_phrase,
    is_readable,
    plural,
    quoted,
    singular,
    singular_name,
)
from bakeoff.loading.starter.generator.table_links import NamedTable, TableLink, id_stem

T = TypeVar("T", bound="Term")

_OBSCURE_WEIGHT = 0.05
_UNCOUNTABLE = {"inventory", "staff", "weather", "stock", "history", "info", "equipment", "feedback", "usage", "row"}
_PEOPLE = {"customer", "user", "patient", "employee", "student", "client", "member", "person", "contact", "passenger"}
_STAFF = {"employee", "staff", "salesperson", "agent", "manager", "rep", "member"}
_OUTCOMES = {"churn", "attrition", "returned", "converted", "cancelled", "default", "fraud"}
_PARTS = {"staff": "staff member", "menu": "menu item", "catalog": "catalog item"}
_UNITS = {"unit", "units", "uom", "metric", "measure", "indicator", "variable", "parameter"}
_STOCKS = {"snapshot", "inventory", "balance"}
_PLAIN_DATES = {"date", "time", "timestamp", "datetime", "day", "month", "year", "period", "hour", "on", "at"}
_PLACEHOLDERS = "'na', 'nan', 'null', 'n', 'total', 'all', 'world'"


@dataclass(frozen=True)
class Term:
    """Part of a query, and how a question says it."""

    phrase: str
    sql: str
    joins: tuple[str, ...] = ()
    weight: float = field(default=1, kw_only=True)  # how likely people are to ask about it
    predicate: str = field(default="", kw_only=True)  # a condition as a verb phrase: "have Web as their channel"


@dataclass(frozen=True)
class MeasureColumn(Term):
    adds_up: bool = False
    empty: int = 0
    distinct: int = 0


@dataclass(frozen=True)
class Dimension(Term):
    distinct: int = 0  # in its own table, so with values that no row of the subject has
    missing: bool = False  # some rows of the subject have none
    is_entity: bool = False  # names one customer or product, and not a class of them
    is_private: bool = False  # its values stay out of prompts
    shown_as: str = ""  # how an answer names one, if there is a choice
    unmatched_in: str = ""  # the table on the way to it that lacks some rows' keys

    @property
    def lacking(self) -> str:
        """The phrase for rows that have no value, such as "with no known region"."""
        unmatched = f", or with no matching row in the {self.unmatched_in} table" * bool(self.unmatched_in)
        return f"with no {'' if unmatched else 'known '}{self.phrase}{unmatched}"


@dataclass(frozen=True)
class TimeColumn(Term):
    grain: Role = "date"
    is_plain: bool = False  # the table's one date, which needs no naming
    missing: bool = False


@dataclass(eq=False)
class SubjectTable:
    table: NamedTable
    one: str  # the noun for one row, such as "order"
    alias: str
    source: str  # as it follows FROM
    is_entity: bool  # a row is a customer or an order, and not just a record
    label: Dimension | None = None
    measures: list[MeasureColumn] = field(default_factory=list)
    dimensions: list[Dimension] = field(default_factory=list)
    flags: list[Term] = field(default_factory=list)
    times: list[TimeColumn] = field(default_factory=list)
    parents: list["Relation"] = field(default_factory=list)
    children: list["Relation"] = field(default_factory=list)

    @property
    def many(self) -> str:
        return plural(self.one)

    @property
    def rows(self) -> int:
        return self.table.profile.rows

    def cell(self, column: ColumnProfile) -> str:
        return f"{self.alias}.{sql_name(column.name)}"


@dataclass(frozen=True)
class Relation:
    link: TableLink
    child: SubjectTable
    parent: SubjectTable

    @property
    def on(self) -> str:
        return f"{self.parent.cell(self.link.key)} = {self.child.cell(self.link.column)}"

    @property
    def loses_rows(self) -> bool:
        return bool(self.link.orphans or self.link.column.empty)

    @property
    def role(self) -> str:
        """What the parent is to the child: a customer's employee may be their support rep."""
        name = self.link.child.columns[self.link.column]
        of = id_stem(name)
        is_generic = of in (("user",), ("client",), self.link.child.noun, self.link.parent.noun)
        if is_generic or not (is_id(name) and is_readable(of)):
            return self.parent.one
        return as_phrase(of[:-1] if len(of) > 2 and of[-1] == self.parent.one else of)


def sql_name(name: str) -> str:
    """Quoted only where SQL needs it, since people will read and edit these queries."""
    return (
        name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.lower() not in _keywords() else identifier(name)
    )


@cache
def _keywords() -> frozenset[str]:
    with duckdb.connect() as connection:
        reserved = connection.execute(
            "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        )
        return frozenset(word for (word,) in reserved.fetchall())


def find_subjects(
    connection: duckdb.DuckDBPyConnection, tables: Sequence[NamedTable], links: Sequence[TableLink]
) -> list[SubjectTable]:
    subjects: dict[NamedTable, SubjectTable] = {}
    for table in tables:
        initials = "".join(word[0] for word in table.title if word[0].isalpha() and word.isascii())[:3] or "t"
        taken = {subject.alias for subject in subjects.values()} | _keywords()
        alias = next(
            each for each in (initials, *(f"{initials}{n}" for n in range(2, len(tables) + 3))) if each not in taken
        )
        one, is_entity = _noun(table, links, alone=len(tables) == 1)
        if any(one == other.one for other in subjects.values()):
            one, is_entity = f"{quoted(table.profile.name)} record", False
        subjects[table] = SubjectTable(table, one, alias, f"{sql_name(table.profile.name)} AS {alias}", is_entity)
        _describe(connection, subjects[table], links)
    pairs = Counter(frozenset((link.child, link.parent)) for link in links)
    for link in links:
        # With two links between the same tables, "each airport's flights" has two readings.
        if link.child is not link.parent and pairs[frozenset((link.child, link.parent))] == 1:
            relation = Relation(link, subjects[link.child], subjects[link.parent])
            relation.child.parents.append(relation)
            relation.parent.children.append(relation)
    borrowed = {subject: list(_from_parents(subject)) for subject in subjects.values()}
    for subject, terms in borrowed.items():
        own = {dimension.phrase for dimension in subject.dimensions}
        own |= {phrase for phrase, count in Counter(term.phrase for term in terms).items() if count > 1}
        subject.dimensions += [term for term in terms if isinstance(term, Dimension) and term.phrase not in own]
        subject.times = subject.times or [term for term in terms if isinstance(term, TimeColumn)]
        subject.dimensions = _without_obscure(subject.dimensions, 3 if len(tables) == 1 else 0)
        subject.measures = _without_obscure(subject.measures, 2 if len(tables) == 1 else 0)
    return list(subjects.values())


def _without_obscure(terms: list[T], enough: int) -> list[T]:
    """A column whose meaning can't be guessed is asked about only if there is little else."""
    plain = [term for term in terms if term.weight > _OBSCURE_WEIGHT]
    return plain if len(plain) >= enough else terms


def _noun(table: NamedTable, links: Sequence[TableLink], *, alone: bool) -> tuple[str, bool]:
    """The noun for one row, and whether rows are entities. A row is "an order" only if each order surely has one."""
    noun, own = table.noun, [link.column for link in links if link.child is table]
    keys = [table.columns[c] for c in table.unique if c not in own and table.columns[c]]
    ids = [id_stem(name) for name in keys if is_id(name)]
    repeats = any(
        id_stem(name) in (noun, (*noun, "name")) for c, name in table.columns.items() if c not in table.unique
    )
    repeats = repeats and noun not in ids
    is_parent = any(link.parent is table for link in links)
    named = any(name in (("name",), ("title",), (*noun, "name"), noun) for name in keys)
    # The rows of a sales pipeline are what its first column names: opportunities.
    first, name = next(iter(table.columns.items()))
    is_key = first in table.unique and first not in own and bool(name) and (is_id(name) or is_parent)
    of = id_stem(name) if is_key else ()
    differs = (
        bool(of) and of[-1] not in (*_UNCOUNTABLE, "name", "symbol", "record") and "".join(of) not in "".join(noun)
    )
    if differs and is_readable(of) and not "".join(of).startswith("".join(noun) or "?"):
        return as_phrase(of), True
    if is_parent and as_phrase(noun) in _PARTS:
        return _PARTS[as_phrase(noun)], True
    phrase = as_phrase(singular_name(table.title))
    if is_readable(noun) and noun[-1] not in _UNCOUNTABLE and not repeats:
        listed = noun != table.title or not alone
        if noun in ids or is_parent or (listed and (named or () in ids)):
            return phrase, True
    if alone and noun == table.title and ids and is_readable(ids[0]) and ids[0][-1] not in _UNCOUNTABLE:
        return as_phrase(ids[0]), True
    if alone:
        return "record", False
    is_countable = is_readable(noun) and noun[-1] != table.title[-1] and noun[-1] not in _UNCOUNTABLE
    if own and is_countable and not repeats and len(table.columns) > len(own):
        return phrase, False
    return f"{phrase if is_readable(noun) else quoted(table.profile.name)} record", False


def _describe(connection: duckdb.DuckDBPyConnection, subject: SubjectTable, links: Sequence[TableLink]) -> None:
    table = subject.table
    keys = {link.column for link in links if link.child is table}
    twice = Counter(link.parent for link in links if link.child is table)
    roles = {column: role_of(column, name, subject.rows) for column, name in table.columns.items()}
    names = Counter(table.columns.values())
    varying = {
        name[-1] for column, name in table.columns.items() if name and column.kind == "text" and column.distinct > 1
    }
    # Adding up what was in stock on each day would count the same things again and again.
    is_stock = not _STOCKS.isdisjoint(table.noun) and not {"date", "month", "year"}.isdisjoint(roles.values())
    for column, role in roles.items():
        name, cell = table.columns[column], subject.cell(column)
        if column in keys and not any(link.column is column and twice[link.parent] > 1 for link in links):
            continue
        phrase = as_phrase(name) if is_readable(name) and names[name] == 1 else quoted(column.name)
        if role in ("amount", "level") and column not in keys:
            is_money = not (MONEY | {"price", "value", "salary", "balance"}).isdisjoint(map(singular, name))
            converted = not {"usd", "eur", "gbp"}.isdisjoint(name)
            if not (
                2 * column.empty > subject.rows
                or varying & _UNITS
                or (is_money and "currency" in varying and not converted)
            ):
                adds_up = role == "amount" and not is_stock
                phrase = _as_quantity(phrase, subject)
                weight = 1 if (adds_up or is_money) and "tax" not in name else 0.5 if is_known_measure(name) else 0.15
                weight = (
                    _OBSCURE_WEIGHT if "“" in phrase and weight < 1 else weight * (1 if column.distinct > 5 else 0.4)
                )
                subject.measures.append(
                    MeasureColumn(phrase, cell, (), adds_up, column.empty, column.distinct, weight=weight)
                )
        elif role in ("date", "month", "year"):
            subject.times.append(_time(subject, column, role, phrase, list(roles.values())))
        elif role == "flag" and is_readable(flag := tuple(word for word in name if word not in ("is", "flag"))):
            test = cell if column.kind == "boolean" else f"{cell} = 1"
            subject.flags.append(_flag(f"flagged as {as_phrase(flag)}", test, 1))
        elif role == "id" and (column.distinct <= 12 or any(id_stem(name) == link.parent.noun for link in links)):
            continue  # a line's number within its order, or an id of another kind than that table's
        elif role in ("name", "id") and (dimension := _dimension(connection, subject, column, role, phrase)):
            subject.dimensions.append(dimension)
    dates = [time for time in subject.times if time.grain != "year"]
    years = [time for time in subject.times if time.is_plain]  # not when a firm was founded or a car was built
    subject.times = _from_parts(subject) or dates or years
    subject.dimensions = [each for each in subject.dimensions if _has_one_identity(connection, subject, each)]
    subject.label = _label(connection, subject)
    factors = [
        next((m for m in subject.measures if re.search(f"{word}$", m.phrase)), None)
        for word in ("^quantity( ordered)?", "price")
    ]
    quantity, price = factors
    if quantity and price and not price.adds_up and sum(measure.adds_up for measure in subject.measures) == 1:
        product = f"value ({quantity.phrase} times {price.phrase})", f"{quantity.sql} * {price.sql}"
        subject.measures.append(MeasureColumn(*product, (), True, quantity.empty + price.empty, price.distinct))


def _flag(phrase: str, sql: str, weight: float) -> Term:
    return Term(phrase, sql, weight=weight, predicate=f"are {phrase}")


def _from_parts(subject: SubjectTable) -> list[TimeColumn]:
    """A year, a month and a day in columns of their own are the local date, which a timestamp may not be."""
    whole = {name: c for c, name in subject.table.columns.items() if c.kind == "integer" and not c.empty}
    parts = [subject.cell(whole[name]) for name in (("year",), ("month",), ("day",)) if name in whole]
    return [TimeColumn("date", f"make_date({', '.join(parts)})", is_plain=True)] if len(parts) == 3 else []


def _has_one_identity(connection: duckdb.DuckDBPyConnection, subject: SubjectTable, dimension: Dimension) -> bool:
    """False if a value could mean two things: a product name with two ids, or a city name in two states."""
    rivals = [
        subject.cell(column)
        for column, name in subject.table.columns.items()
        if name and subject.cell(column) != dimension.sql
        if as_phrase(id_stem(name)) in (dimension.phrase, f"{dimension.phrase} name")
        or (dimension.phrase.endswith("city") and as_phrase(name) == f"{dimension.phrase[:-4]}state")
    ]
    for rival in rivals:
        counts = f"count(DISTINCT ({dimension.sql}, {rival})), count(DISTINCT {dimension.sql}), count(DISTINCT {rival})"
        query = f"SELECT {counts} FROM {subject.source} WHERE {dimension.sql} IS NOT NULL"
        ((pairs, own, theirs),) = connection.execute(query).fetchall()
        if pairs > own or (dimension.is_entity and pairs > theirs) or dimension.shown_as == "ID":
            return False
    return True


def _as_quantity(phrase: str, subject: SubjectTable) -> str:
    """So that it reads after "a" and "the average": passengers are a number of passengers."""
    phrase = re.sub(r"^price each$", "unit price", re.sub(r"^number (?!of )", "number of ", phrase))
    head = re.split(r" (?:of|in|at|on|per|since|with|to) ", phrase)[0].split()[-1]
    if phrase == "total" and subject.is_entity:
        return f"{subject.one} total"
    if singular(head) == head:
        return phrase
    return f"{phrase} amount" if head in MONEY or singular(head) in MONEY else f"number of {phrase}"


def _time(subject: SubjectTable, column: ColumnProfile, role: Role, phrase: str, roles: list[Role]) -> TimeColumn:
    name = subject.table.columns[column]
    rest = [word for word in name if word not in _PLAIN_DATES]
    is_own = not rest or (len(rest) == 1 and any(rest[0].startswith(word) for word in subject.table.noun))
    others = roles.count("date") + roles.count("month") + (roles.count("year") if role == "year" else 0) - 1
    if name[-1] in ("on", "at") and is_readable(name):
        phrase = as_phrase((*name[:-1], "date"))
    elif name[-1] not in _PLAIN_DATES and "date" not in phrase and role == "date" and is_readable(name):
        phrase += " date"
    is_plain = is_own and not others and not (role == "year" and subject.is_entity)
    return TimeColumn(phrase, subject.cell(column), (), role, is_plain, bool(column.empty))


def _dimension(
    connection: duckdb.DuckDBPyConnection, subject: SubjectTable, column: ColumnProfile, role: Role, phrase: str
) -> Dimension | None:
    name, filled = subject.table.columns[column], subject.rows - column.empty
    if (
        2 * column.empty > subject.rows
        or column.distinct > 0.75 * filled
        or (name[-1] in ("name", "description") and len(name) == 1)
    ):
        return None
    if role == "id" and not (id_stem(name) and is_readable(id_stem(name)) and name[-1] == "id"):
        return None
    cell = subject.cell(column)
    if not _has_clear_values(connection, subject, cell, lists=True):
        return None
    is_entity = role == "id" or (name[-1] == "name" and is_readable(name))
    of = id_stem(name) if role == "id" else name[:-1] if is_entity else name
    answers = {str(column.lowest).lower(), str(column.highest).lower()}
    weight = 1 if of[-1] in MAIN_GROUPS else 0.4 if is_entity or of[-1] in GROUPS else 0.15
    if is_entity:
        phrase = as_phrase(of)
    elif phrase.endswith("”") or column.kind == "integer":
        phrase, weight = f"{quoted(column.name)} value", _OBSCURE_WEIGHT
    elif answers in ({"no", "yes"}, {"n", "y"}):
        yes = column.highest
        subject.flags.append(
            _flag(f"marked {yes} for {phrase}", f"{cell} = '{yes}'", 3 if name[-1] in _OUTCOMES else 0.5)
        )
        return None
    elif of[-1] not in GROUPS and column.distinct <= 12:
        phrase += " category"  # "each business travel" is not English
    return Dimension(
        phrase,
        cell,
        weight=weight,
        distinct=column.distinct,
        missing=bool(column.empty),
        is_entity=is_entity,
        is_private=role == "id" or of[-1] in _PEOPLE,
        shown_as="ID" * (role == "id"),
    )


def _label(connection: duckdb.DuckDBPyConnection, subject: SubjectTable) -> Dimension | None:
    """What an answer calls one row: its name if no two share one, else its id."""
    table = subject.table
    by_name = {"".join(name): subject.cell(c) for c, name in table.columns.items() if c.kind == "text"}
    noun = subject.one.replace(" ", "")
    names = {"symbol": "symbol", f"{noun}name": "name", "name": "name", "fullname": "name", noun: "name"}
    names |= {"companyname": "company name", f"{noun}description": "description"}
    names |= {"city": "city"} if noun in ("office", "store", "branch") else {}
    options = [(by_name[name], shown) for name, shown in names.items() if name in by_name]
    if is_person := "firstname" in by_name and "lastname" in by_name:
        options.append((f"{by_name['firstname']} || ' ' || {by_name['lastname']}", "full name"))
    elif "title" in by_name:
        options.append((by_name["title"], "title"))
    for sql, shown in options if subject.is_entity else ():
        ((distinct,),) = connection.execute(f"SELECT count(DISTINCT {sql}) FROM {subject.source}").fetchall()
        if distinct == subject.rows and _has_clear_values(connection, subject, sql, lists=False):
            private = is_person or subject.one.split()[-1] in _PEOPLE
            return Dimension(subject.one, sql, (), distinct, False, True, private, shown)
    for column in table.unique if subject.is_entity else ():
        name: Words = table.columns[column]
        if name and is_id(name) and id_stem(name) in ((), table.noun, tuple(subject.one.split())):
            shown = "ID" if name[-1] == "id" else as_phrase(name) if is_readable(name) else quoted(column.name)
            return Dimension(subject.one, subject.cell(column), (), subject.rows, False, True, True, shown)
    return None


def _has_clear_values(connection: duckdb.DuckDBPyConnection, subject: SubjectTable, sql: str, *, lists: bool) -> bool:
    """False if it has both Web and web, which could be one value or two, or has "n/a", "Total" or lists."""
    folded = r"nullif(regexp_replace(lower(v), '[^\pL\pN+-]|\b-\b', '', 'g'), '')"
    tests = [
        f"count(v) = count(DISTINCT {folded}) AND max(length(v)) <= {60 if lists else 100}",
        r"NOT bool_or(v = '-' OR regexp_matches(v, '\pC'))",
        *[f"NOT bool_or(length(v) > 1 AND {folded} IN ({_PLACEHOLDERS}))"] * lists,
        *["avg(regexp_matches(v, '[,;|]')::INT) < 0.1"] * lists,
    ]
    # In a long list, AIRBUS and AIRBUS INDUSTRIE are likely to be one company.
    tests += ["(count(v) <= 12 OR count(v) > 100 OR NOT bool_or(starts_with(next, v || ' ')))"] * lists
    values = f"SELECT DISTINCT CAST({sql} AS VARCHAR) AS v FROM {subject.source}"
    values = f"SELECT v, lead(v) OVER (ORDER BY v) AS next FROM ({values})"
    result: Any = connection.execute(f"SELECT {' AND '.join(tests)} FROM ({values})").fetchone()
    return bool(result[0])


def _from_parents(subject: SubjectTable) -> Iterator[Term]:
    """Terms of the tables one or two joins away. One that two paths lead to is left out, as it has two readings."""
    near = {relation.parent for relation in subject.parents}
    far = [(first, second) for first in subject.parents for second in first.parent.parents]
    ways = Counter(second.parent for _, second in far)
    paths: list[tuple[Relation, ...]] = [(relation,) for relation in subject.parents]
    paths += [path for path in far if ways[path[1].parent] == 1 and path[1].parent not in {subject, *near}]
    for path in paths:
        parent, role = path[-1].parent, path[-1].role
        if not parent.is_entity:
            continue
        lossy = any(relation.loses_rows for relation in path)
        joins = tuple(f"{'LEFT ' * lossy}JOIN {relation.parent.source} ON {relation.on}" for relation in path)
        if len(path) > 1 and singular(role.split()[-1]) in ("category", "country", "city", "region", "type"):
            role = f"{path[0].role} {role}" if path[0].role not in role else role
        gaps = " or ".join(relation.parent.table.profile.name for relation in path if relation.link.orphans)
        one_each = path[-1].link.column in path[-1].child.table.unique
        if parent.label and not one_each and parent.rows > 1:
            is_plain = parent.label.shown_as == "name" and len(parent.table.columns) <= 3
            shown_as = "" if is_plain else parent.label.shown_as
            yield replace(parent.label, phrase=role, joins=joins, missing=lossy, shown_as=shown_as, unmatched_in=gaps)
        # Nobody splits sales by the city that the salesperson lives in.
        for each in parent.dimensions if parent.one.split()[-1] not in _STAFF else ():
            if each.weight >= (1 if len(path) > 1 else 0.4):
                stands_alone = each.is_entity or each.phrase.startswith((role, "billing", "ship"))
                stands_alone |= len(f"{role} {each.phrase}".split()) > 3
                phrase = each.phrase if stands_alone else f"{role} {each.phrase}"
                yield replace(
                    each,
                    phrase=phrase,
                    unmatched_in=gaps,
                    joins=joins,
                    missing=lossy or each.missing,
                    weight=each.weight / len(path),
                )
        for time in parent.times if len(path) == 1 else ():
            if time.phrase == f"{parent.one} date" or (time.is_plain and time.grain == "date"):
                yield replace(time, phrase=f"{role} date", joins=joins, is_plain=False, missing=lossy or time.missing)
