"""Which columns are worth asking about, and in what way."""

import re
from collections.abc import Iterator, Sequence

from bakeoff.datasets.profile import ColumnProfile, TableProfile

_MAX_CATEGORIES = 12
_MAX_ENTITIES = 200_000

_LABELS = {
    *("id", "key", "code", "no", "nr", "num", "number", "zip", "postcode", "postal", "phone", "sku", "index", "rank"),
    *("year", "month", "day", "week", "quarter", "date", "lat", "latitude", "lon", "lng", "longitude", "epoch"),
    *("column", "unnamed", "version", "on", "at"),
}
_AVERAGED = {
    *("price", "rate", "ratio", "score", "pct", "percent", "percentage", "%", "rating", "age", "avg", "average"),
    *("mean", "temp", "temperature", "margin", "discount", "density", "duration", "height", "altitude", "elevation"),
}
_MONEY = {"amount", "revenue", "sales", "total", "value", "spend", "profit", "cost"}


def words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_averaged(column: ColumnProfile) -> bool:
    """Whether adding it up would mean nothing."""
    return not _AVERAGED.isdisjoint(words(column.name))


def measures(table: TableProfile) -> list[ColumnProfile]:
    """Numbers that measure something, the most telling first."""
    found = [
        column
        for column in table.columns
        if column.kind in ("integer", "number")
        and column.distinct > 1
        and column.lowest is not None
        and column.highest is not None
        and not _is_label(column, table)
    ]
    return sorted(found, key=lambda c: (is_averaged(c), _MONEY.isdisjoint(words(c.name)), c.kind != "number", c.empty))


def _is_label(column: ColumnProfile, table: TableProfile) -> bool:
    named = words(column.name)
    if not named or named[-1] in _LABELS or re.fullmatch(r"[a-z]id|.{4,}id", named[-1].removesuffix("paid")):
        return True
    if not isinstance(column.lowest, int) or not isinstance(column.highest, int):
        return False
    counts_rows = column.distinct == table.rows == column.highest - column.lowest + 1
    return counts_rows or 1900 <= column.lowest <= column.highest <= 2100 or column.lowest > 10**9


def dates(table: TableProfile) -> list[ColumnProfile]:
    found = [column for column in table.columns if column.kind in ("date", "timestamp") and column.distinct > 1]
    return sorted(found, key=lambda column: column.empty)


def categories(table: TableProfile) -> list[ColumnProfile]:
    """Columns of a few names, each on several rows."""
    found = [column for column in _names(table) if 2 <= column.distinct <= min(_MAX_CATEGORIES, table.rows - 1)]
    return sorted(found, key=lambda column: (2 * column.distinct > table.rows, column.distinct > 5, column.empty))


def short_lists(table: TableProfile) -> list[ColumnProfile]:
    """The names of a small look-up table."""
    return [column for column in _names(table) if 2 <= column.distinct <= _MAX_CATEGORIES]


def entities(table: TableProfile) -> list[ColumnProfile]:
    """Columns with enough names for a top five; those that repeat come first."""
    found = [column for column in _names(table) if 5 < column.distinct <= _MAX_ENTITIES]
    return sorted(found, key=lambda column: (column.distinct == table.rows, column.distinct <= _MAX_CATEGORIES))


def _names(table: TableProfile) -> list[ColumnProfile]:
    return [
        column
        for column in table.columns
        if column.type.startswith(("VARCHAR", "ENUM")) and column.type[-1] != "]" and 2 * column.empty < table.rows
    ]


def references(
    table: TableProfile, others: Sequence[TableProfile]
) -> Iterator[tuple[ColumnProfile, TableProfile, ColumnProfile]]:
    """Columns named like the key of another table: customer_id beside customers.id or customers.customer_id."""
    for other in others:
        for key in other.columns:
            if other is table or key.kind not in ("integer", "text") or key.distinct != other.rows:
                continue
            for column in table.columns:
                named = "".join(words(column.name))
                stem = named.removesuffix("id")
                same = named == "".join(words(key.name)) and stem not in ("", "name")
                by_table = words(key.name) == ["id"] and "".join(words(other.name)) in (stem, f"{stem}s", f"{stem}es")
                if column.kind == key.kind and (same or by_table):
                    yield column, other, key
