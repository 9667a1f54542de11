"""Rubric: truth tables and tiers, other expectations, weighted criteria, and must or must-not checks."""

from typing import Literal

from pydantic import JsonValue

from bakeoff.domain.base import Cell, Frozen, omitted_if

ColumnKind = Literal["text", "integer", "number", "boolean", "date", "timestamp"]


class Truth(Frozen):
    """A ground-truth table with its rows worked out. Columns outside `key` are measures."""

    columns: tuple[str, ...]
    kinds: tuple[ColumnKind, ...]
    rows: tuple[tuple[Cell, ...], ...]
    key: tuple[str, ...] = ()
    aliases: dict[str, tuple[str, ...]] = {}
    tolerance: dict[str, float] = {}
    ordered: bool = False
    multiset: bool = False  # from `expect:`, where keys may repeat or be absent
    from_file: bool = False  # so its numbers hold only the digits that the file has
    sql: str | None = None
    decimals: int | None = omitted_if(None)  # the decimal places of a typed value: 2 for 12.50
    standings: tuple[int, ...] = omitted_if(())  # each row's rank under the SQL's ORDER BY; ties share one

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(column for column in self.columns if column not in self.key)


class Rule(Frozen):
    """A tier, a zero_if or a depth rule. Exactly one of `matches` and `contradicts` names a truth."""

    name: str
    points: float = 0
    matches: str | None = None
    contradicts: str | None = None
    rows: tuple[int, ...] | None = None  # positions in the truth's rows
    columns: tuple[str, ...] | None = None


class Criterion(Frozen):
    criterion: str
    points: float
    tags: tuple[str, ...] = ()


class Check(Frozen):
    """A must or must-not: a regular expression, a judged criterion or a tool call, reported beside the score."""

    name: str
    must: bool
    pattern: str | None = None
    criterion: str | None = None
    blocking: bool = False
    call: str | None = omitted_if(None)  # a tool's name


class Rubric(Frozen):
    truth: dict[str, Truth] = {}
    tiers: tuple[Rule, ...] = ()
    zero_if: tuple[Rule, ...] = ()
    depth: tuple[Rule, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    checks: tuple[Check, ...] = ()
    expect: dict[str, JsonValue] = omitted_if({})  # by the name of the grader that reads it

    @property
    def needs_judge(self) -> bool:
        return bool(self.criteria) or any(check.criterion for check in self.checks)
