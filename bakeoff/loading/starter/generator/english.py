"""Names of tables and columns, as a person would say them."""

import re
from collections.abc import Sequence
from itertools import takewhile

Words = tuple[str, ...]

_SHORT_FORMS = {
    "qty": "quantity", "amt": "amount", "ccy": "currency", "pct": "percent", "cust": "customer", "dt": "date",
    "dept": "department", "emp": "employee", "acct": "account", "txn": "transaction", "avg": "average",
    "prod": "product", "num": "number", "nbr": "number", "nr": "number", "#": "number", "%": "percent",
    "yr": "year", "ts": "timestamp", "desc": "description", "mgr": "manager", "org": "organization",
    "dest": "destination",
}  # fmt: skip
_SHORT_WORDS = {"id", "in", "of", "on", "at", "to", "by", "is", "no", "up", "mm", "cm", "km", "kg", "g", "ms", "mpg"}
_THREE_LETTERS = {
    *("age", "tax", "fee", "day", "sex", "tip", "job", "car", "pay", "net", "low", "max", "min", "per", "end", "due"),
    *("top", "new", "old", "has", "and", "for", "out", "cut", "rep", "use", "gas", "oil", "win", "run", "app", "web"),
    *("log", "tag", "bid", "ask", "bed", "bus", "pet", "fat", "key", "sum", "air", "sea", "hub", "lab", "lot", "set"),
    *("buy", "eye", "leg", "arm", "box", "bin", "gap", "hit", "kit", "map", "off", "own", "raw", "row", "war", "way"),
}
_CAPITALS = {"id", "usd", "eur", "gbp", "gdp", "bmi", "gpa", "sku", "mpg", "msrp", "vat", "nps", "mrr", "csat", "sla"}
_GLUED = re.compile(
    r"\b(order|product|customer|invoice|payment|unit|line|sales?|list|ship|credit|job|quantity|total)"
    r"(?=(?:details?|lines?|items?|date|price|name|number|type|status|amount|limit|title|ordered|code|cost)\b)"
)
_PARTICIPLE = r"made|sent|sold|paid|\w{3,}[^e]ed"
_PLURALS = {"person": "people", "child": "children", "series": "series", "species": "species", "movie": "movies"}
_SINGULARS = {many: one for one, many in _PLURALS.items()}


def words(name: str) -> Words:
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name).lower()
    return tuple(_SHORT_FORMS.get(word, word) for word in re.findall(r"[^\W_]+|[%#]", _GLUED.sub(r"\1 ", spaced)))


def without_shared_start(names: Sequence[Words]) -> list[Words]:
    """sbTxId, sbTxType and sbTxAmount are an id, a type and an amount."""
    starts = zip(*(name[:-1] for name in names), strict=False) if len(names) > 2 else ()
    shared = len(list(takewhile(lambda place: len(set(place)) == 1, starts)))
    return [name[shared:] for name in names]


def is_readable(name: Words) -> bool:
    def is_word(word: str) -> bool:
        if word in _SHORT_WORDS or word in _THREE_LETTERS or word in _CAPITALS:
            return True
        return word.isalpha() and word.isascii() and len(word) > 3 and bool(re.search("[aeiouy]", word))

    return 0 < len(name) <= 5 and all(is_word(word) or is_word(singular(word)) for word in name)


def as_phrase(name: Words) -> str:
    return " ".join(word.upper() if word in _CAPITALS else word for word in name)


def quoted(text: str) -> str:
    return f"“{text}”"


def singular(word: str) -> str:
    if word in _SINGULARS:
        return _SINGULARS[word]
    return re.sub(r"(?<=ss)es$|(?<=x)es$|(?<=[cs]h)es$|(?<=tus)es$|(?<![sui])s$", "", re.sub(r"(?<=..)ies$", "y", word))


def singular_name(name: Words) -> Words:
    """Order lines become an order line, and payments received a payment received."""
    head = len(name) - (2 if len(name) > 1 and re.fullmatch(_PARTICIPLE, name[-1]) else 1)
    return tuple(singular(word) if at == head else word for at, word in enumerate(name))


def plural(phrase: str) -> str:
    if phrase.endswith("”"):
        return f"{phrase} values"
    if parts := re.fullmatch(rf"(.+?)( (?:of|in|per) .+| (?:{_PARTICIPLE}))", phrase):
        return plural(parts[1]) + parts[2]
    start, space, last = phrase.rpartition(" ")
    if last in _PLURALS:
        return start + space + _PLURALS[last]
    if singular(last) != last or last.endswith(("ed", " by")):
        return f"{phrase} values"
    return re.sub(r"(?<=[^aeiou])ys$", "ies", re.sub(r"(s|x|ch|sh)s$", r"\1es", f"{phrase}s"))


def a(phrase: str) -> str:
    return f"{'an' if re.match(r'“?(?:[aeio]|u(?!ni|s[ea])|hour)', phrase, re.IGNORECASE) else 'a'} {phrase}"
