"""Checks that a truth file agrees with the result of its SQL."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import zip_longest
from typing import TypeGuard

from bakeoff.domain.base import Cell
from bakeoff.domain.rubric import Truth
from bakeoff.errors import InputError
from bakeoff.loading.spelling import column_named, exact_key, loose_key

_Row = tuple[Cell, ...]
_SHOWN = 5


def paired_columns(saved: Sequence[str], computed: Sequence[str]) -> dict[str, str]:
    """The file's column for each of the SQL's: by name, and those left over by position."""
    by_name = {column: found for column in computed if (found := column_named(column, saved))}
    complete = len(by_name) == len(computed) or len(saved) == len(computed)
    if not complete or len(set(by_name.values())) != len(by_name):
        raise InputError(
            f"its file has the columns {', '.join(saved)}, but its SQL gives {', '.join(computed)}. Make them the same."
        )
    spare = (column for column in saved if column not in by_name.values())
    return {column: by_name.get(column) or next(spare) for column in computed}


def checked_against_file(computed: Truth, saved: Sequence[_Row], file: str) -> Truth:
    """The truth with the file's figures, if they are the SQL's at the file's precision. Columns are in one order."""
    places = [computed.columns.index(column) for column in computed.key]
    measures = [at for at in range(len(computed.columns)) if at not in places]
    agrees = {at: _cell_test([row[at] for row in saved], computed.columns[at]) for at in measures}

    def label(row: _Row) -> str:
        return "row " + ", ".join(exact_key(row[at]) or "(empty)" for at in places) if places else "a row"

    def differences(stated: _Row, row: _Row) -> list[str]:
        return [
            f"{label(row)}: {computed.columns[at]} is {_shown(stated[at])} in the file, {_shown(row[at])} by SQL"
            for at in measures
            if not agrees[at](stated[at], row[at])
        ]

    pairs = _paired_rows(computed, saved, places, measures)
    faults = []
    for in_file, in_sql in pairs:
        if in_sql is None and in_file is not None:
            faults.append(f"{label(saved[in_file])} is only in the file")
        elif in_file is None and in_sql is not None:
            faults.append(f"{label(computed.rows[in_sql])} is only in the SQL's result")
        elif in_file is not None and in_sql is not None:
            faults += differences(saved[in_file], computed.rows[in_sql])
    if computed.ordered and not faults:
        unlike = (row for stated, row in zip(saved, computed.rows, strict=True) if differences(stated, row))
        faults += [f"they put {label(row)} in different places" for row in unlike]
    if faults:
        more = f"; and {len(faults) - _SHOWN:,} more" if len(faults) > _SHOWN else ""
        raise InputError(
            f"{file} and the SQL disagree: {'; '.join(faults[:_SHOWN])}{more}. Mend the file, the SQL or the data."
        )
    partner = {in_file: computed.rows[in_sql] for in_file, in_sql in pairs if in_sql is not None}
    rows = tuple(
        tuple(cell if at in agrees and _is_number(cell) else partner[index][at] for at, cell in enumerate(stated))
        for index, stated in enumerate(saved)
    )
    return computed.model_copy(update={"rows": rows, "from_file": True})


def _paired_rows(
    computed: Truth, saved: Sequence[_Row], places: list[int], measures: list[int]
) -> list[tuple[int | None, int | None]]:
    """Positions in the file and in the SQL's result. Rows that share a key are paired in the order of their cells."""
    groups: dict[tuple[str, ...], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((saved, computed.rows)):
        order = [
            ([exact_key(row[at]) for at in places], [row[at] if _is_number(row[at]) else -math.inf for at in measures])
            for row in rows
        ]
        for index in sorted(range(len(rows)), key=order.__getitem__):
            groups[tuple(loose_key(rows[index][at], computed.columns[at]) for at in places)][side].append(index)
    return [pair for in_file, in_sql in groups.values() for pair in zip_longest(in_file, in_sql)]


def _cell_test(cells: Sequence[Cell], column: str) -> Callable[[Cell, Cell], bool]:
    """Trailing zeros are often not saved, so precision is the column's: its most decimals or significant digits."""
    numbers = [Decimal(repr(cell)).normalize().as_tuple() for cell in cells if _is_number(cell)]
    decimals = max([0, *(-int(number.exponent) for number in numbers)])
    digits = max([1, *(len(number.digits) for number in numbers)])

    def agrees(stated: Cell, true: Cell) -> bool:
        if not (_is_number(stated) and _is_number(true)):
            return loose_key(stated, column) == loose_key(true, column)
        if isinstance(true, int):
            return stated == true
        last_place = max(-decimals, min(0, Decimal(repr(stated)).adjusted() + 1 - digits) if stated else -decimals)
        return abs(stated - true) <= 0.5 * 10.0**last_place + abs(true) * 1e-12

    return agrees


def _is_number(cell: Cell) -> TypeGuard[int | float]:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _shown(cell: Cell) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else exact_key(cell) or "empty"
