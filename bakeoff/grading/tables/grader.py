"""Grades against truth tables: by code's reading if that is sure, else by the judge's, else by code's as a guess."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from bakeoff.domain.grade import Evidence, Score, TruthComparison
from bakeoff.grading.interface import Grader, JudgeQuestion, Verdicts, why_unanswered
from bakeoff.grading.tables.code_reading import CodeReading
from bakeoff.grading.tables.compare import TruthDiff
from bakeoff.grading.tables.judge_reading import JudgeReading
from bakeoff.grading.tables.name_pairs import pairing_question
from bakeoff.grading.tables.rules import MOST_EVIDENCE, RuleResult, apply_rules, evidence, points, summary
from bakeoff.grading.tables.side_by_side import rows_read, side_by_side
from bakeoff.grading.tables.truth import index_of


class TableGrader(Grader):
    name, version = "tables", 2

    def questions(self, verdicts: Verdicts) -> Sequence[JudgeQuestion]:
        if self._is_settled:
            return []
        first = self._judge.question
        if first is None or (reading := verdicts.get(first.id)) is None or not reading.readable:
            return [first] if first else []
        diffs = self._judge.diffs(reading.content, {})
        rules = apply_rules(self.case.rubric, diffs)
        unmet = {one.truth for one in rules if one.rule.matches and not one.met}
        pairing = pairing_question(self.transcript.question, (diffs[name] for name in diffs if name in unmet))
        return [first, pairing] if pairing else [first]

    def grade(self, verdicts: Verdicts) -> Score:
        diffs, reader, sure = self._best_reading(verdicts)
        rules = apply_rules(self.case.rubric, diffs) if reader else self._code_rules
        value = points(rules, [one.met for one in rules])
        readable = self._code.has_figures or any(diff.named for diff in diffs.values())
        tier, zero, line = summary(rules, readable=readable)
        remarks = dict.fromkeys(remark for diff in diffs.values() for remark in diff.remarks)
        return self.score(
            value,
            line,
            evidence=(*evidence(rules, value), *(Evidence(text=text) for text in list(remarks)[:MOST_EVIDENCE])),
            sure=sure,
            bounds=None if sure else self._bounds,
            depth=sum(one.rule.points for one in rules if one.kind == "depth" and one.met),
            tier=tier,
            zero=zero,
            read=rows_read(diffs),
            read_by=reader,
        )

    def explain(self, score: Score, verdicts: Verdicts) -> Iterator[Evidence]:
        yield from score.evidence
        if score.version < self.version:  # an earlier release asked other questions
            asked = [verdict for verdict in verdicts.values() if verdict.judge and verdict.met is None]
        else:
            asked = [verdicts[question.id] for question in self.questions(verdicts) if question.id in verdicts]
        for verdict in asked:
            if not verdict.readable:
                yield Evidence(text=why_unanswered(verdict), mark="unknown")
            elif verdict.explanation:
                yield Evidence(text=f"{verdict.judge} went by", details=tuple(verdict.explanation.splitlines()))

    def compare(self, verdicts: Verdicts) -> list[TruthComparison]:
        diffs = self._best_reading(verdicts)[0] if verdicts else self._code.diffs
        rules = [one for one in apply_rules(self.case.rubric, diffs) if one.rule.matches]
        lacking = {one.truth for one in rules if not one.met}
        satisfied = {one.truth for one in rules} - lacking
        return [side_by_side(name, diff, satisfied=name in satisfied) for name, diff in diffs.items()]

    def _best_reading(self, verdicts: Verdicts) -> tuple[dict[str, TruthDiff], str | None, bool]:
        """Each truth's diff, the judge that read the answer if one did, and whether the reading is sure."""
        asked = [verdicts.get(question.id) for question in self.questions(verdicts)]
        replies = [verdict for verdict in asked if verdict and verdict.readable]
        if not replies:
            return self._code.diffs, None, self._is_settled
        names = replies[1].content["names"] if len(replies) > 1 else {}
        return self._judge.diffs(replies[0].content, names), replies[0].judge, len(replies) == len(asked)

    @cached_property
    def _code(self) -> CodeReading:
        truths = self.case.rubric.truth.items()
        indexes = {name: index_of(truth, self.transcript.question) for name, truth in truths}
        return CodeReading(self.transcript.answer, indexes)

    @cached_property
    def _judge(self) -> JudgeReading:
        indexes = {name: diff.index for name, diff in self._code.diffs.items()}
        conversation = [(message.role, message.content) for message in self.transcript.prompt]
        return JudgeReading(conversation, self._code.document, indexes)

    @cached_property
    def _code_rules(self) -> list[RuleResult]:
        return apply_rules(self.case.rubric, self._code.diffs)

    @cached_property
    def _sure(self) -> list[bool]:
        """By rule. A tier below one that is surely met can't change the score, so it is not examined."""
        rules = self._code_rules
        met = (one for one in rules if one.kind == "tier" and one.met and self._is_sure(one))
        best = max((one.rule.points for one in met), default=-math.inf)
        return [(one.kind == "tier" and one.rule.points <= best) or self._is_sure(one) for one in rules]

    @cached_property
    def _bounds(self) -> tuple[float, float]:
        """The score if every rule in doubt went against the answer, and if every one went its way."""
        rules = list(zip(self._code_rules, self._sure, strict=True))
        worst = [one.met if sure else one.kind == "zero_if" for one, sure in rules]
        best = [one.met if sure else one.kind != "zero_if" for one, sure in rules]
        return points(self._code_rules, worst), points(self._code_rules, best)

    @cached_property
    def _is_settled(self) -> bool:
        depth = all(sure for one, sure in zip(self._code_rules, self._sure, strict=True) if one.kind == "depth")
        return depth and self._bounds[0] == self._bounds[1]

    def _is_sure(self, one: RuleResult) -> bool:
        code, name = self._code, one.truth
        if one.met == bool(one.rule.matches):  # nothing is wrong, and nothing that it needs is missing
            return code.is_unambiguous(name)
        # A table that agrees in few rows may cover only part of the data, so it is no sure contradiction.
        mismatches = [each for each in one.mismatches if one.rule.matches or (each.match and each.match.share > 0.5)]
        suspects = mismatches[:MOST_EVIDENCE] if one.mismatches else [None]
        if any(code.is_sure_mismatch(name, each) for each in suspects) and code.is_unambiguous(name):
            return True
        return bool(one.rule.matches) and code.lacks_a_figure(name, one.unstated_cells())
