"""A rubric's tiers, zero_if and depth rules, applied to what an answer states."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from bakeoff.domain.grade import Evidence, Mark, ZeroKind
from bakeoff.domain.rubric import Rubric, Rule
from bakeoff.grading.tables.compare import Mismatch, TruthDiff
from bakeoff.grading.tables.measures import Measure

MOST_EVIDENCE = 20  # lines kept for one rule

RuleKind = Literal["tier", "zero_if", "depth"]


class RuleResult(NamedTuple):
    kind: RuleKind
    rule: Rule
    diff: TruthDiff
    mismatches: Sequence[Mismatch]
    missing: Sequence[str]

    @property
    def truth(self) -> str:
        return self.rule.matches or self.rule.contradicts or ""

    @property
    def met(self) -> bool:
        return not self.mismatches and not self.missing if self.rule.matches else bool(self.mismatches)

    def unstated_cells(self) -> Iterator[tuple[Measure, int]]:
        """The truth's cells that the rule needs, and that the answer lacks or has wrong."""
        for row in _rows(self.rule, self.diff):
            yield from ((one, row) for one in _measures(self.rule, self.diff) if not self.diff.is_stated(row, one))

    def wrong(self) -> list[str]:
        return list(dict.fromkeys(self.diff.describe(mismatch) for mismatch in self.mismatches[:MOST_EVIDENCE]))


def apply_rules(rubric: Rubric, diffs: Mapping[str, TruthDiff]) -> list[RuleResult]:
    kinds: dict[RuleKind, Sequence[Rule]] = {"zero_if": rubric.zero_if, "tier": rubric.tiers, "depth": rubric.depth}
    return [_apply(kind, rule, diffs[rule.matches or rule.contradicts or ""]) for kind in kinds for rule in kinds[kind]]


def points(rules: Sequence[RuleResult], met: Sequence[bool]) -> float:
    """The best tier that is met, unless a zero_if is. With no tiers, only a zero_if can lower the score."""
    kept = [one for one, is_met in zip(rules, met, strict=True) if is_met]
    if any(one.kind == "zero_if" for one in kept):
        return 0
    untiered = not any(one.kind == "tier" for one in rules)
    return max((one.rule.points for one in kept if one.kind == "tier"), default=100 * untiered)


def summary(rules: Sequence[RuleResult], *, readable: bool) -> tuple[str | None, ZeroKind | None, str]:
    """The tier that gave the score, the kind of a 0, and a line that names the first mistake."""
    zeroed = next((one for one in rules if one.kind == "zero_if" and one.met), None)
    tiers = sorted((one for one in rules if one.kind == "tier"), key=lambda one: -one.rule.points)
    if zeroed:
        return None, "wrong", next(iter(zeroed.wrong()), zeroed.rule.name)
    if not tiers:
        return None, None, "No figure is wrong"
    best = next((one for one in tiers if one.met), None)
    above = tiers[: tiers.index(best)] if best else tiers
    wrong = next((one.wrong()[0] for one in above if one.mismatches), None)
    if best:
        return best.rule.name, None, f"{best.rule.name}. {wrong}" if wrong else best.rule.name
    if wrong:
        return None, "wrong", wrong
    if not readable:
        return None, "unreadable", "The answer gives no result"
    closest = next((one for one in tiers if one.diff.named), tiers[0])
    return None, "missing", next(iter(closest.missing), "No tier is met")


def evidence(rules: Sequence[RuleResult], score: float) -> Iterator[Evidence]:
    for one in rules:
        if one.kind == "zero_if" and not one.met:
            continue
        unit = "point" if one.kind == "tier" else "depth point"
        worth = f"{one.rule.points:g} {unit}{'s' * (one.rule.points != 1)}"
        text = f"{one.rule.name} ({worth}): {'met' if one.met else 'not met'}"
        mark: Mark = "good" if one.met else "bad" if one.kind == "tier" and one.rule.points > score else "neutral"
        if one.kind == "zero_if":
            text, mark = f"{one.rule.name}: this makes the score 0", "bad"
        lines = [*one.wrong(), *one.missing][:MOST_EVIDENCE]
        more = max(len(one.mismatches) + len(one.missing) - MOST_EVIDENCE, 0)
        yield Evidence(text=text, mark=mark, details=tuple(lines), more=more)


def _rows(rule: Rule, diff: TruthDiff) -> Sequence[int]:
    return range(diff.index.size) if rule.rows is None else rule.rows


def _measures(rule: Rule, diff: TruthDiff) -> list[Measure]:
    return [one for one in diff.index.measures if rule.columns is None or one.name in rule.columns]


def _apply(kind: RuleKind, rule: Rule, diff: TruthDiff) -> RuleResult:
    def counts(mismatch: Mismatch) -> bool:
        if mismatch.kind == "conflict":
            return True
        if rule.rows is not None and mismatch.row not in rule.rows:
            return False
        if rule.columns is None:
            return True
        return mismatch.match.measure.name in rule.columns if mismatch.match else bool(rule.matches)

    mismatches = list(filter(counts, diff.mismatches))
    return RuleResult(kind, rule, diff, mismatches, list(_missing(rule, diff, mismatches)) if rule.matches else [])


def _missing(rule: Rule, diff: TruthDiff, mismatches: Sequence[Mismatch]) -> Iterator[str]:
    index, measures = diff.index, _measures(rule, diff)
    if diff.says_none or (not index.size and mismatches):
        return
    if not index.size:
        yield "There are no such rows, and the answer does not say so"
    elif not diff.named and not mismatches:
        yield _nothing_stated(diff, measures)
    else:
        wrong = {(mismatch.row, mismatch.match.measure) for mismatch in mismatches if mismatch.match}
        absent = [one for one in measures if index.size > 1 and not diff.right[one] and one.numbers]
        absent = [one for one in absent if not any(measure is one for _, measure in wrong)]
        yield from (f"The answer leaves out {_words([one])}" for one in absent)
        unfinished = [one for one in measures if one not in absent and len(diff.right[one]) < index.size]
        for row in _rows(rule, diff):
            unstated = [one for one in unfinished if (row, one) not in wrong and not diff.is_stated(row, one)]
            if row not in diff.named and index.keys:
                yield f"The answer leaves out {diff.name(row)}"
            elif unstated or row not in diff.named:
                figures = " and ".join(one.show(row) for one in unstated or measures)
                what = " for ".join(filter(None, (_words(unstated or measures), diff.name(row))))
                yield f"The answer leaves out {what} ({figures})"


def _nothing_stated(diff: TruthDiff, measures: Sequence[Measure]) -> str:
    index = diff.index
    if index.size == 1:
        cells = filter(None, [diff.name(0), *(one.show(0) for one in measures)])
        return f"The right answer is {', '.join(cells)}, and the answer does not give it"
    keys = " and ".join(key.name.replace("_", " ") for key in index.keys)
    what = " by ".join(filter(None, (_words(measures), keys))) if measures else f"the list of {keys}"
    return f"The answer does not give {what}"


def _words(measures: Sequence[Measure]) -> str:
    return " and ".join(measure.name.replace("_", " ") for measure in measures)
