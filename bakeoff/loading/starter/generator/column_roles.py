"""What a column is for, from its name and its values. In doubt a number is never added up, and often not used."""

import re
from typing import Literal

from bakeoff.datasets.profile import ColumnProfile
from bakeoff.loading.starter.generator.english import Words, singular

Role = Literal["id", "amount", "level", "date", "month", "year", "flag", "name", "unused"]

ID_WORDS = {"id", "key", "code", "no", "number", "ref", "uuid", "sku"}
MONEY = {
    *("amount", "revenue", "sales", "total", "spend", "profit", "cost", "budget", "paid", "fee", "tax", "commission"),
    *("freight", "tip", "fare", "charge", "payment", "refund", "expense", "tolls", "bill", "donation", "subtotal"),
    *("cogs", "earnings", "proceeds"),
}
_COUNTED = {
    *("quantity", "units", "count", "views", "visits", "clicks", "impressions", "births", "deaths", "passengers"),
    *("volume", "downloads", "sessions", "orders", "sold", "goals", "votes", "conversions", "signups", "shares"),
}
_LEVELS = {
    *("price", "rate", "ratio", "score", "percent", "percentage", "rating", "age", "average", "mean", "median", "per"),
    *("temp", "temperature", "margin", "discount", "density", "duration", "height", "altitude", "elevation", "speed"),
    *("humidity", "pressure", "latency", "gpa", "bmi", "unit", "min", "max", "balance", "limit", "salary", "income"),
    *("weight", "length", "width", "depth", "mass", "distance", "delay", "stock", "population", "area", "tenure"),
    *("hours", "days", "minutes", "seconds", "milliseconds", "years", "months", "cumulative", "running", "ytd"),
    *("share", "monthly", "daily", "hourly", "annual", "replacement", "standard", "list", "value", "horsepower"),
}
_CLASSES = {"status", "type", "category", "class", "pclass", "group", "level", "priority", "tier", "grade", "stage"}
PLACES = {"region", "country", "state", "city", "territory", "market", "continent", "borough", "county", "province"}
# What businesses most often split their figures by, and other words that name a class of things as they stand.
MAIN_GROUPS = {
    *PLACES,
    *("category", "segment", "channel", "department", "status", "type", "product", "brand", "store", "branch", "team"),
    *("plan", "tier", "method", "mode", "role", "genre", "platform", "source", "priority", "line"),
    *("campaign", "industry", "vendor", "supplier", "carrier", "customer", "class", "species", "company", "agent"),
}
GROUPS = {
    *MAIN_GROUPS,
    *("level", "group", "grade", "stage", "zone", "district", "area", "town", "location", "origin", "destination"),
    *("color", "colour", "size", "make", "model", "manufacturer", "language", "currency", "exchange", "symbol", "day"),
    *("title", "field", "reason", "rating", "season", "device", "browser", "publisher", "owner", "office", "site"),
    *("island", "contract", "occupation", "nationality", "sector", "division", "league", "weekday", "transmission"),
    *("gender", "sex"),
    *("kind", "code", "name", "result", "outcome", "position", "severity", "neighborhood", "neighbourhood", "race"),
}
_NOT_MEASURED = {
    *("index", "rank", "version", "serial", "sequence", "seq", "position", "line", "row", "round", "by", "to", "via"),
    *("customer", "user", "account", "product", "store", "order", "employee", "manager", "patient", "room", "floor"),
    *("time", "date", "on", "at", "region", "district", "zone", "ward", "flight", "ticket", "invoice", "parent"),
}
_UNUSED = {
    *("zip", "zipcode", "postcode", "postal", "phone", "fax", "email", "address", "street", "url", "homepage", "ip"),
    *("lat", "latitude", "lon", "lng", "long", "longitude", "x", "y", "z", "epoch", "unnamed", "column", "password"),
    *("notes", "note", "comment", "comments", "photo", "picture", "image", "path", "extension", "hash", "token"),
    *("ssn", "iban", "username", "guid", "rowguid", "str", "secret", "first", "last", "middle", "firstname"),
    *("lastname", "surname", "forename", "courtesy", "suffix", "updated", "update", "modified", "crtd", "loaded"),
    *("birth", "birthdate", "dob", "birthday", "contact"),
}
_PARTS_OF_DATES = {"month", "day", "week", "quarter", "hour", "minute", "second"}
_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")


def role_of(column: ColumnProfile, name: Words, rows: int) -> Role:
    lowest, highest = column.lowest, column.highest
    if not name or column.distinct < 2 or not _UNUSED.isdisjoint(name):
        return "unused"
    if column.kind in ("date", "timestamp"):
        return "date" if str(lowest) > "1000" and str(highest) < "2200" else "unused"
    if column.kind == "boolean" or (column.kind == "integer" and (lowest, highest) == (0, 1)):
        return "flag" if name[-1] not in ID_WORDS | _CLASSES | {"sex", "gender"} else "unused"
    if column.kind == "text":
        if _MONTH.fullmatch(str(lowest)) and _MONTH.fullmatch(str(highest)):
            return "month"
        if not column.type.startswith(("VARCHAR", "ENUM", "UUID")) or column.type.endswith("]"):
            return "unused"
        if name[-1] in ("quarter", "month") or (
            name[-1] in {*_PARTS_OF_DATES, "date", "time", "timestamp"} and column.distinct > 7
        ):
            return "unused"
        return "id" if is_id(name) and name[-1] != "code" else "name"
    if isinstance(lowest, int | float) and isinstance(highest, int | float):
        return _role_of_number(column, name, rows, lowest, highest)
    return "unused"


def is_known_measure(name: Words) -> bool:
    return not (_LEVELS | _COUNTED | MONEY).isdisjoint({*name, *map(singular, name)})


def is_id(name: Words) -> bool:
    glued = re.fullmatch(r"[a-z]id|.{3,}(?<!pa)(?<!val)(?<!liqu)(?<!hum)(id|key|code|num)", name[-1])
    return name[-1] in ID_WORDS or name[0] == "id" or bool(glued)


def _role_of_number(column: ColumnProfile, name: Words, rows: int, lowest: float, highest: float) -> Role:
    named = set(name)
    if is_id(name):
        return "id"
    if "per" not in named:
        if "year" in named:
            return "year" if column.kind == "integer" and 1000 < lowest < highest < 2200 else "unused"
        if name[-1] in _CLASSES:
            return "name" if column.kind == "integer" and column.distinct <= 12 else "unused"
        if name[-1] in _NOT_MEASURED | _PARTS_OF_DATES:
            return "unused"
    if (named & {"total", "sale"} and name[-1] == "price") or name == ("order", "value"):
        return "amount"
    if named & _LEVELS or (name[0] == "number" and name[-1] not in _COUNTED):
        return "level"
    if name[-1] in _COUNTED | MONEY or singular(name[-1]) in MONEY or name[0] in ("amount", "quantity", "revenue"):
        return "amount"
    if column.kind == "number":
        return "level" if abs(highest) < 10**9 else "unused"
    # Codes are few, or all about as long as each other, or one to a row.
    is_code = column.distinct <= 12 or 100 <= lowest > highest / 10 or column.distinct == rows == highest - lowest + 1
    return "unused" if highest > 10**9 or (is_code and singular(name[-1]) == name[-1]) else "level"
