"""Which currency a cell, a header or a sentence names."""

import re
from functools import lru_cache

from bakeoff.values.words import split_camel_case

# The spellings of each, apart from its code. Several currencies may share one.
_SPELLINGS = {
    "USD": "$ us$ dollar dollars",
    "CAD": "$ c$ ca$ dollar dollars",
    "AUD": "$ a$ au$ dollar dollars",
    "NZD": "$ nz$ dollar dollars",
    "HKD": "$ hk$ dollar dollars",
    "SGD": "$ s$ dollar dollars",
    "MXN": "$ mx$",
    "BRL": "$ r$",
    "EUR": "€ euro euros",
    "GBP": "£",
    "CHF": "",
    "JPY": "¥ yen",
    "CNY": "¥ yuan",
    "INR": "₹ rupees",
    "KRW": "₩",
    "SEK": "kr",
    "NOK": "kr",
    "DKK": "kr",
    "PLN": "zł",
    # Codes that are also English words, such as TRY and PEN, are left out.
    **dict.fromkeys(["AED", "ARS", "BGN", "CLP", "CZK", "EGP", "HUF", "IDR", "ILS", "KES", "MYR", "NGN"], ""),
    **dict.fromkeys(["PKR", "QAR", "SAR", "THB", "TWD", "UAH", "VND", "ZAR"], ""),
}
_CODES = {
    spelling: frozenset(code for code, own in _SPELLINGS.items() if spelling in (code.lower(), *own.split()))
    for spelling in " ".join([*_SPELLINGS, *_SPELLINGS.values()]).lower().split()
}
_WORD_OR_SIGN = re.compile(r"(?:us|ca|au|nz|hk|mx|[acrs])\$|[^\W\d_]+|[$€£¥₹₩]")


def find_currencies(text: str) -> list[frozenset[str]]:
    """For each mention of a currency, the codes that it could mean."""
    return [_CODES[word] for word in _WORD_OR_SIGN.findall(split_camel_case(text).lower()) if word in _CODES]


@lru_cache(maxsize=256)
def named_currencies(text: str) -> frozenset[str]:
    """The codes that a cell or a header could mean: CAD alone for "$120 CAD", and both for usd_to_eur."""
    found = find_currencies(text) or [frozenset()]
    return frozenset.intersection(*found) or frozenset.union(*found)
