"""Groups questions into families: those whose wording or SQL differs only in a name, a number or a date."""

import calendar
import re

from bakeoff.values.words import tokens

_LITERAL = re.compile(
    rf"(?<!\w)'[^']*'|\"[^\"]*\"|\w*\d[\w.:/-]*|(?<=[\w,] )[A-Z]\w*|(?i:\b(?:{'|'.join(calendar.month_name[1:])})\b)"
)
_SQL_LITERAL = re.compile(r"'[^']*'|\b\d[\d.]*|--[^\n]*|\bas\s+(?:\w+|\"[^\"]*\")|\b\w+\.|\b(?:asc|desc)\b")


def wording(question: str) -> str:
    """The question without its case, spacing and punctuation."""
    return " ".join(tokens(question))


class Families:
    def __init__(self) -> None:
        self._by_shape: dict[str, str] = {}

    def join(self, family: str, question: str, sql: str | None, *, fixed: bool = False) -> str:
        """Returns an earlier variant's family, or else `family`. A `fixed` one is the user's, and is always kept."""
        shapes = [wording(_LITERAL.sub(" ", question))]
        if sql:
            shapes.append("".join(_SQL_LITERAL.sub("", sql.lower()).split()))
        if not fixed:
            family = next((self._by_shape[shape] for shape in shapes if shape in self._by_shape), family)
        for shape in filter(None, shapes):
            self._by_shape.setdefault(shape, family)
        return family
