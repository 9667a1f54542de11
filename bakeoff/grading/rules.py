"""The rubric applied: tiers, zero_if and depth, each with its evidence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from bakeoff.domain.grade import RuleResult, TableGrade, ZeroKind
from bakeoff.domain.rubric import Rubric, Rule
from bakeoff.grading.matching.findings import Findings, quote
from bakeoff.grading.matching.measures import Measure

MOST_EVIDENCE = 20  # lines kept for one rule


class Applied(NamedTuple):
    result: RuleResult
    wrong: Sequence[str]
    missing: Sequence[str]
    touched: bool  # the answer states something of its truth


def apply_rubric(
    rubric: Rubric, findings: Mapping[str, Findings], *, readable: bool, says_none: bool, remarks: Sequence[str]
) -> TableGrade:
    """`says_none`: the answer says that there are no rows, which is how an empty truth is stated."""
    tiers = [_apply("tier", rule, findings, says_none) for rule in rubric.tiers]
    zeroes = [_apply("zero_if", rule, findings, says_none) for rule in rubric.zero_if]
    depth = [_apply("depth", rule, findings, says_none) for rule in rubric.depth]
    zeroed = [one for one in zeroes if one.result.met]
    ranked = sorted(tiers, key=lambda one: -one.result.points)
    best = next((one for one in ranked if one.result.met and one.result.points and not zeroed), None)
    zero, summary = (None, _summary(best, ranked)) if best else _explain_zero(zeroed, ranked, readable)
    return TableGrade(
        task=best.result.points if best else 0,
        depth=sum(one.result.points for one in depth if one.result.met),
        tier=best.result.name if best else None,
        zero=zero,
        summary=summary,
        rules=tuple(one.result for one in (*tiers, *zeroes, *depth)),
        remarks=tuple(remarks),
    )


def _summary(best: Applied, ranked: Sequence[Applied]) -> str:
    higher = [line for one in ranked if one.result.points > best.result.points for line in one.wrong[:1]]
    return f"{best.result.name}; {higher[0]}" if higher else best.result.name


def _explain_zero(zeroed: Sequence[Applied], ranked: Sequence[Applied], readable: bool) -> tuple[ZeroKind, str]:
    if zeroed:
        return "wrong", next(iter(zeroed[0].wrong), zeroed[0].result.name)
    if wrong := next((one.wrong for one in ranked if one.wrong), None):
        return "wrong", wrong[0]
    if not readable:
        return "unreadable", "Nothing readable: no table, list or figure that answers the question"
    closest = next((one for one in ranked if one.touched), ranked[0] if ranked else None)
    return "missing", closest.missing[0] if closest and closest.missing else "No tier is met"


def _apply(
    kind: Literal["tier", "zero_if", "depth"], rule: Rule, findings: Mapping[str, Findings], says_none: bool
) -> Applied:
    found = findings[rule.matches or rule.contradicts or ""]
    rows = range(found.index.size) if rule.rows is None else set(rule.rows)
    faults = [
        fault
        for fault in found.faults
        if (rule.rows is None or fault.row in rows)
        and (rule.columns is None or (fault.measure.name in rule.columns if fault.measure else bool(rule.matches)))
    ]
    faults = list({fault.message or (fault.row, fault.measure, fault.stated): fault for fault in faults}.values())
    wrong = [found.describe(fault) for fault in faults[:MOST_EVIDENCE]]
    missing = _missing(rule, found, sorted(rows)) if rule.matches else []
    if rule.matches and not found.index.size and not says_none:
        missing = ["The source has no rows, and the answer does not say so"]
    met = not wrong and not missing if rule.matches else bool(wrong)
    evidence = [*wrong, *missing] or ([_matched(rule, found, len(rows))] if rule.matches else [])
    result = RuleResult(
        kind=kind,
        name=rule.name,
        points=rule.points,
        met=met,
        evidence=tuple(evidence[:MOST_EVIDENCE]),
        more_evidence=max(len(faults) + len(missing) - MOST_EVIDENCE, 0),
    )
    return Applied(result, wrong, missing, bool(found.named))


def _missing(rule: Rule, found: Findings, rows: Sequence[int]) -> list[str]:
    index = found.index
    measures = [one for one in index.measures if rule.columns is None or one.name in rule.columns]
    if not found.named and not found.faults and index.size > 1:
        what = " and ".join(measure.name for measure in measures) or "the rows"
        by = " by " + " and ".join(key.name for key in index.keys) if index.keys else ""
        return [f"Not stated: {what}{by}"]
    wrong: dict[Measure | None, set[int | None]] = defaultdict(set)
    for fault in found.faults:
        wrong[fault.measure].add(fault.row)
    absent = [one for one in measures if index.size > 1 and one.numbers and not found.right[one]]
    absent = [one for one in absent if not wrong[one]]
    lines = [f"Not stated: {measure.name}" for measure in absent]
    unfinished = [one for one in measures if one not in absent and len(found.right[one]) < index.size]
    for row in rows:
        unstated = [one.name for one in unfinished if row not in wrong[one] and not found.is_stated(row, one)]
        if unstated or (row not in found.named and row not in wrong[None]):
            key = quote(index.show(index.row_keys[row]))
            what = " and ".join(unstated) if row in found.named or not key else ""
            lines.append(f"Not stated: {' for '.join(filter(None, (what, key)))}")
    return lines


def _matched(rule: Rule, found: Findings, rows: int) -> str:
    columns = rule.columns or [column.name for column in found.index.measures or found.index.keys]
    return f"{rows} {'row matches' if rows == 1 else 'rows match'}: {', '.join(columns)}"
