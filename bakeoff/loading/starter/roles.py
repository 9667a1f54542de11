"""Which columns are worth asking about, and in what way."""

import re
from collections.abc import Iterator, Sequence

from bakeoff.datasets.profile import ColumnProfile, TableProfile

_MAX_CATEGORIES = 12
_MAX_ENTITIES = 200_000

_LABELS = {
    *("id", "key", "code", "no", "nr", "num", "number", "#", "ref", "reference", "index", "rank", "version", "serial"),
    *("zip", "postcode", "postal", "phone", "sku", "icd", "lat", "latitude", "lon", "lng", "longitude"),
    *("year", "month", "day", "week", "weekday", "quarter", "date", "hour", "epoch", "on", "at", "column", "unnamed"),
    *("customer", "user", "account", "product", "store", "order", "employee", "manager", "patient", "room", "floor"),
    *("status", "type", "category", "class", "group", "level", "priority", "flag"),
}
_AVERAGED = {
    *("price", "rate", "ratio", "score", "pct", "percent", "percentage", "%", "rating", "age", "avg", "average"),
    *("mean", "temp", "temperature", "margin", "discount", "density", "duration", "height", "altitude", "elevation"),
    *("humidity", "pressure", "speed", "latency", "ms", "grade", "mark", "gpa", "bmi", "per"),
}
_MONEY = {"amount", "amt", "revenue", "sales", "total", "value", "spend", "profit", "cost", "salary", "budget", "paid"}
_SUMMED = {*_MONEY, "qty", "quantity", "units", "count", "hours", "days", "minutes", "views", "visits", "population"}
_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")


def words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|[%#]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_averaged(column: ColumnProfile) -> bool:
    """Whether adding it up would mean nothing."""
    return not _AVERAGED.isdisjoint(words(column.name))


def measures(table: TableProfile) -> list[ColumnProfile]:
    """Numbers that measure something, the most telling first."""

    def rank(column: ColumnProfile) -> tuple[int, ...]:
        named = words(column.name)
        doubtful = column.kind == "integer" and _SUMMED.isdisjoint(named) and not is_averaged(column)
        return doubtful, is_averaged(column), _MONEY.isdisjoint(named), column.kind != "number", column.empty

    return sorted((column for column in table.columns if _is_measure(column, table)), key=rank)


def _is_measure(column: ColumnProfile, table: TableProfile) -> bool:
    """In doubt it is not, since a count of rows is always a fair question."""
    named, lowest, highest = words(column.name), column.lowest, column.highest
    if column.kind == "boolean" or not (isinstance(lowest, int | float) and isinstance(highest, int | float)):
        return False
    if not named or lowest == highest or "id" in named or (named[-1] in _LABELS and "per" not in named):
        return False
    if is_averaged(column) or not _SUMMED.isdisjoint(named):
        return True
    if re.fullmatch(r"[a-z]id|.{3,}(id|nr|key|code)", named[-1]) or lowest > 10**9:
        return False
    counts_rows = column.distinct == table.rows == highest - lowest + 1
    # Codes are all about as long as each other, and flags are 0 or 1.
    return column.kind == "number" or not (counts_rows or 100 <= lowest > highest / 10 or (lowest, highest) == (0, 1))


def months(table: TableProfile) -> list[ColumnProfile]:
    """Text such as 2025-01."""
    return [c for c in table.columns if _MONTH.fullmatch(str(c.lowest)) and _MONTH.fullmatch(str(c.highest))]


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
    text = [c for c in table.columns if c.type.startswith(("VARCHAR", "ENUM")) and c.type[-1] != "]"]
    periods = months(table)
    return [column for column in text if 2 * column.empty < table.rows and column not in periods]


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
