"""Brings what an earlier format stored up to today's, as it is read. The stored lines are never rewritten.

A resumed run holds lines of several formats, so each migration tells its own records by their shape. A log's line
is migrated only if it does not fit today's record.
"""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from bakeoff.domain.grade import Grade, Verdict
from bakeoff.domain.run import Manifest
from bakeoff.domain.trial import Charge

Fields = dict[str, Any]


def _name_the_payer(charge: Fields) -> Fields:
    if "by_judge" in charge:
        charge["payer"] = "judge" if charge.pop("by_judge") else "candidate"
    return charge


def _split_into_scores(grade: Fields) -> Fields:
    """Format 1 had a field for each kind of grader."""
    if "scores" in grade:
        return grade
    tables, met, checks = grade.pop("tables", None), grade.pop("met", ()), grade.pop("checks", ())
    depth, tags = grade.pop("depth", 0), grade.pop("tag_scores", {})
    scores: list[Fields] = []
    if tables:
        rules = [
            _rule_as_evidence(rule, tables) for rule in tables["rules"] if rule["met"] or rule["kind"] != "zero_if"
        ]
        kept = {name: tables[name] for name in ("summary", "tier", "zero")}
        evidence = [*rules, *({"text": remark} for remark in tables["remarks"])]
        scores.append({"grader": "tables", "value": tables["task"], "depth": depth, "evidence": evidence, **kept})
    if met:
        scores.append({"grader": "criteria", "value": None if tables else grade["task"], "met": met, "tags": tags})
    if checks:
        scores.append({"grader": "checks", "value": None, "checks": checks})
    return grade | {"scores": [{"version": 1, "summary": "", **score} for score in scores]}


def _rule_as_evidence(rule: Fields, tables: Fields) -> Fields:
    if rule["kind"] == "zero_if":
        text, mark = f"{rule['name']}: this makes the score 0", "bad"
    else:
        worth = f"{rule['points']:g} {'depth ' * (rule['kind'] == 'depth')}points"
        text = f"{rule['name']} ({worth}): {'met' if rule['met'] else 'not met'}"
        mark = (
            "good"
            if rule["met"]
            else "bad"
            if rule["kind"] == "tier" and rule["points"] > tables["task"]
            else "neutral"
        )
    return {"text": text, "mark": mark, "details": rule["evidence"], "more": rule["more_evidence"]}


def _keep_figures_as_content(verdict: Fields) -> Fields:
    if figures := verdict.pop("figures", None):
        verdict["content"] = {"figures": figures}
    return verdict


def _flag_a_cut_short_regrade(manifest: Fields) -> Fields:
    """Format 1 left a warning."""
    warnings = manifest.get("warnings") or []
    kept = [warning for warning in warnings if not str(warning).startswith("A regrade was cut short")]
    return manifest if kept == warnings else manifest | {"warnings": kept, "regrading": True, "race": None}


# Oldest first: the kind of record, and a function that leaves a record of a later format as it is.
MIGRATIONS: list[tuple[type[BaseModel], Callable[[Fields], Fields]]] = [
    (Charge, _name_the_payer),
    (Grade, _split_into_scores),
    (Verdict, _keep_figures_as_content),
    (Manifest, _flag_a_cut_short_regrade),
]


def migrated(kind: type[BaseModel], fields: Fields) -> Fields:
    for migrated_kind, migrate in MIGRATIONS:
        if migrated_kind is kind:
            fields = migrate(fields)
    return fields
