"""Finds each table's key and the joins between tables, from declared constraints, names and values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import duckdb

from bakeoff.datasets.connection import identifier
from bakeoff.datasets.foreign_keys import ForeignKey
from bakeoff.datasets.profile import ColumnProfile, TableProfile
from bakeoff.loading.starter.generator.column_roles import ID_WORDS, is_id
from bakeoff.loading.starter.generator.english import Words, singular, without_shared_start, words

_AFFIXES = {"dim", "fact", "fct", "tbl", "stg", "raw", "data", "dataset", "table", "export", "csv", "sample", "clean"}
_CUSTOMERS = {"customer", "user", "client"}
_TO_A_SUPERIOR = {("reports", "to"), ("manager",), ("supervisor",), ("parent",)}


@dataclass(frozen=True, eq=False)
class NamedTable:
    """A table, with its name and its columns' names as words."""

    profile: TableProfile
    title: Words
    columns: Mapping[ColumnProfile, Words]

    @property
    def noun(self) -> Words:
        return tuple(map(singular, self.title))

    @property
    def unique(self) -> list[ColumnProfile]:
        return [c for c in self.columns if c.kind in ("integer", "text") and c.distinct == self.profile.rows]


@dataclass(frozen=True)
class TableLink:
    child: NamedTable
    column: ColumnProfile
    parent: NamedTable
    key: ColumnProfile
    orphans: int  # rows whose value the parent lacks

    def __str__(self) -> str:
        return f"{self.child.profile.name}.{self.column.name} refers to {self.parent.profile.name}.{self.key.name}"


def split_names(tables: Sequence[TableProfile], titles: Mapping[str, str]) -> list[NamedTable]:
    phrase = [
        tuple(w for w in words(titles.get(table.name, table.name)) if w not in _AFFIXES and not w.isdigit())
        for table in tables
    ]
    return [
        NamedTable(
            table,
            title,
            dict(zip(table.columns, without_shared_start([words(c.name) for c in table.columns]), strict=True)),
        )
        for table, title in zip(tables, without_shared_start(phrase), strict=True)
    ]


def id_stem(name: Words) -> Words:
    """The name without its id word: "customer id" gives "customer"."""
    if name and name[-1] not in ID_WORDS and is_id(name) and name[-1].endswith("id") and len(name[-1]) > 4:
        return (*name[:-1], *words(name[-1][:-2]))
    return tuple(word for word in name if word not in ID_WORDS)


def find_links(
    connection: duckdb.DuckDBPyConnection, tables: Sequence[NamedTable], declared: Sequence[ForeignKey]
) -> list[TableLink]:
    links: list[TableLink] = []
    for child in tables:
        for column in child.columns:
            found = []
            for evidence, parent, key in _candidates(child, column, tables, declared):
                values = f"SELECT CAST({identifier(key.name)} AS VARCHAR) FROM {identifier(parent.profile.name)}"
                lost = f"CAST({identifier(column.name)} AS VARCHAR) NOT IN ({values})"
                ((orphans,),) = connection.execute(
                    f"SELECT count(*) FROM {identifier(child.profile.name)} WHERE {lost}"
                ).fetchall()
                if orphans and column.kind == "text" and _is_misspelled(connection, child, column, values):
                    continue
                if orphans <= (child.profile.rows - column.empty) * (0.4 if evidence else 0.05):
                    found.append(((evidence, -len(parent.title)), TableLink(child, column, parent, key, orphans)))
            best = [link for evidence, link in found if evidence == max(each for each, _ in found)]
            if len(best) == 1:  # two parents that fit as well as each other would make a guess of the join
                links += best
    # Two tables with the same ids point at each other, and neither is known to be the parent.
    pairs = {(link.child, link.column, link.parent, link.key) for link in links}
    return [link for link in links if (link.parent, link.key, link.child, link.column) not in pairs]


def _is_misspelled(connection: duckdb.DuckDBPyConnection, child: NamedTable, column: ColumnProfile, keys: str) -> bool:
    """With GTXPro in one table and GTX Pro in the other, a join would pass a typing error off as a finding."""
    folded = r"regexp_replace(lower({}), '[^\pL\pN]', '', 'g')".format
    lost = f"SELECT CAST({identifier(column.name)} AS VARCHAR) FROM {identifier(child.profile.name)} EXCEPT {keys}"
    alike = f"SELECT {folded('v')} FROM ({lost}) AS a(v) INTERSECT SELECT {folded('v')} FROM ({keys}) AS b(v)"
    return bool(connection.execute(alike).fetchone())


def _candidates(
    child: NamedTable, column: ColumnProfile, tables: Sequence[NamedTable], declared: Sequence[ForeignKey]
) -> Iterator[tuple[int, NamedTable, ColumnProfile]]:
    """Keys that the column may point at, each with the strength of the evidence before values are compared."""
    name = child.columns[column]
    if not name or not column.distinct:
        return
    for parent in tables:
        for key in parent.unique:
            if key.kind != column.kind or (parent is child and key is column):
                continue
            if ForeignKey(child.profile.name, column.name, parent.profile.name, key.name) in declared:
                yield 3, parent, key
            elif (evidence := _evidence(child, column, parent, key)) is not None:
                yield evidence, parent, key


def _evidence(child: NamedTable, column: ColumnProfile, parent: NamedTable, key: ColumnProfile) -> int | None:
    name, key_name = child.columns[column], parent.columns[key]
    if not key_name:
        return None
    of, noun = "".join(id_stem(name)), "".join(parent.noun)
    is_own_id = is_id(key_name) and "".join(id_stem(key_name)) in ("", noun)
    if parent is child:
        return 1 if is_own_id and id_stem(name) in _TO_A_SUPERIOR else None
    if column in child.unique and of in ("", "".join(child.noun), "name"):
        return None
    if noun and of.endswith(noun) and (is_own_id or (column.kind == "text" and not is_id(name))):
        return 2
    if is_own_id and is_id(name) and {of, noun} <= _CUSTOMERS:
        return 1
    is_first = key is parent.unique[0]
    if name == key_name and of and (is_id(name) or column.kind == "text"):
        if noun and of.startswith(noun):
            return 2
        return (
            1 if (is_first or is_id(name)) and (column.distinct < key.distinct or column not in child.unique) else None
        )
    # Small numbers are found in any list of ids, so values alone show a join only when they are text.
    return 0 if column.kind == "text" and is_first and column.distinct > 2 and column not in child.unique else None
