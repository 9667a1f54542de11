"""Builds a Case from its entry in a task file: its id, messages, truths and rules."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, takewhile

from bakeoff.domain.base import digest
from bakeoff.domain.rubric import Check, Criterion, Rubric, Rule, Truth
from bakeoff.domain.task import Case, Message, PastCall, User
from bakeoff.loading.expectations import EXPECT, expected_truth, other_expectations
from bakeoff.loading.problems import Place, suggest
from bakeoff.loading.spelling import loose_key
from bakeoff.loading.task_file import CaseEntry, MessageEntry, RowKey, RuleEntry, ScoredRuleEntry, TaskSettings
from bakeoff.loading.truths import TruthContext, build_truth, columns_named, keys_of

_RELATIVE_DATE = re.compile(
    r"\b(yesterday|today|year[ -]to[ -]date|(last|this|past) (\d+ )?(day|week|month|quarter|year)s?\b(?! (of|in)\b))",
    re.IGNORECASE,
)


def case_id(entry: CaseEntry) -> str:
    """A default id depends on the prompt alone, so adding or moving cases changes no other's."""
    if entry.id is not None:
        return entry.id
    asked = entry.prompt[-1].content if entry.prompt else ""
    words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", asked).encode("ascii", "ignore").decode().lower())
    prompt = [[message.role, " ".join(message.content.split())] for message in entry.prompt]
    return f"{'-'.join(words[:5])[:30].rstrip('-') or 'case'}-{digest(prompt)[:8]}"


def build_case(entry: CaseEntry, shared: tuple[Check, ...], ground: TruthContext, place: Place) -> Case:
    """Errors are reported at `place`. A case that has any must not be run."""
    _check_shape(entry, ground, place)
    truths = {
        name: build_truth(truth, ground, place.at("truth", name).about(f"truth {name!r}"))
        for name, truth in entry.truth.items()
    }
    expected = expected_truth(entry, ground, place)
    tiers = (Rule(name="Right answer", points=100, matches=EXPECT),) * bool(expected)
    truths |= expected

    def rules(key: str, entries: tuple[RuleEntry, ...]) -> tuple[Rule, ...]:
        return tuple(_rule(rule, truths, place.at(key, index)) for index, rule in enumerate(entries))

    rubric = Rubric(
        truth={name: truth for name, truth in truths.items() if truth},
        tiers=tiers + rules("task", entry.task),
        zero_if=rules("zero_if", entry.zero_if),
        depth=rules("depth", entry.depth),
        criteria=tuple(Criterion(criterion=c.criterion, points=c.points, tags=c.tags) for c in entry.rubric),
        checks=tuple(dict.fromkeys(shared + checks_of(entry))),
        expect=other_expectations(entry, ground, place.at("expect")),
    )
    prompt = tuple(messages_of(entry.prompt, place.at("prompt")))
    user = entry.user and User(replies=entry.user.replies, persona=entry.user.persona)
    return Case(
        id=case_id(entry),
        prompt=prompt,
        tags=tuple(dict.fromkeys(entry.tags)),
        family=entry.family,
        drafted_by=entry.drafted_by,
        confirmed=entry.confirmed,
        rubric=rubric,
        user=user,
    )


def messages_of(entries: Sequence[MessageEntry], place: Place) -> Iterator[Message]:
    """A tool's message becomes the result of the call that it answers."""
    unused = {at: entry for at, entry in enumerate(entries) if entry.role == "tool"}
    for at, entry in enumerate(entries):
        if entry.role == "tool":
            if at in unused:
                place.at(at).error("this tool's message answers no call. Put it after the assistant's `tool_calls`.")
            continue
        following = list(takewhile(unused.__contains__, count(at + 1)))
        calls = []
        for call in entry.tool_calls:
            answers = (one for one in following if one in unused and unused[one].tool_call_id in (call.id, None))
            result = call.result
            if result is None and (answer := next(answers, None)) is not None:
                result = unused.pop(answer).content
            if result is None:
                place.at(at).error(f"the call of {call.name} has no result. Give it `result`, or a tool's message.")
            arguments = json.dumps(call.arguments, ensure_ascii=False)
            calls.append(PastCall(name=call.name, arguments=arguments, result=result or "(empty)"))
        yield Message(role=entry.role, content=entry.content, calls=tuple(calls))


def checks_of(entry: CaseEntry | TaskSettings) -> tuple[Check, ...]:
    return tuple(
        Check(
            **check.model_dump()
            | {"name": check.name or check.pattern or check.criterion or f"call {check.call}", "must": must}
        )
        for must, checks in ((True, entry.must), (False, entry.must_not))
        for check in checks
    )


def _check_shape(entry: CaseEntry, ground: TruthContext, place: Place) -> None:
    if not entry.prompt or (entry.prompt[-1].role not in ("user", "tool") and not entry.prompt[-1].tool_calls):
        place.at("prompt").error("the prompt must end with a message whose role is user. Add the question.")
    if not (entry.expect or entry.task or entry.rubric):
        if entry.truth:
            place.error(f"no tier uses its truth. Add `task: [{{points: 100, matches: {next(iter(entry.truth))}}}]`.")
        else:
            place.error("nothing says what a right answer is. Add `expect: SELECT …`, `truth` and `task`, or `rubric`.")
    if entry.expect and EXPECT in entry.truth:
        place.at("truth", EXPECT).error("`expect` already makes a truth of this name. Rename this one.")
    if entry.rubric and not any(criterion.points > 0 for criterion in entry.rubric):
        place.at("rubric").error("a score is a share of the positive points, and there are none. Add a criterion.")
    asked = (
        entry.prompt[-1].content
        if entry.prompt and ((entry.expect and (entry.expect.sql or entry.expect.file)) or entry.truth)
        else ""
    )
    if ground.as_of is None and (relative := _RELATIVE_DATE.search(asked)):
        place.at("prompt").warn(f"{relative[0]!r} depends on today's date, which models are not told. Set `as_of`.")


def _rule(entry: RuleEntry, truths: Mapping[str, Truth | None], place: Place) -> Rule:
    verb, name = ("matches", entry.matches) if entry.matches else ("contradicts", entry.contradicts or "")
    rows = columns = None
    if name not in truths:
        place.at(verb).error(f"there is no truth {name!r}. {suggest(name, truths)}")
    elif truth := truths[name]:
        if entry.rows:
            rows = _positions(entry.rows, truth, place.at("rows"))
        if entry.columns:
            columns = columns_named(entry.columns, truth.measures, "measure", place.at("columns"))
    return Rule(
        name=entry.name or f"{verb.capitalize()} {name}",
        points=entry.points if isinstance(entry, ScoredRuleEntry) else 0,
        matches=entry.matches,
        contradicts=entry.contradicts,
        rows=rows,
        columns=columns,
    )


def _positions(wanted: tuple[RowKey, ...], truth: Truth, place: Place) -> tuple[int, ...]:
    """A key with fewer cells than the truth's names every row that starts with it."""

    def loose(key: tuple[str | None, ...]) -> tuple[str, ...]:
        return tuple(loose_key(cell, column) for cell, column in zip(key, truth.key, strict=False))

    keys = keys_of(truth)
    exactly: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    loosely: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for length in {len(key) for key in wanted if 0 < len(key) <= len(truth.key)}:
        for position, key in enumerate(keys):
            exactly[key[:length]].append(position)
            loosely[loose(key[:length])].append(position)
    positions: set[int] = set()
    for index, named in enumerate(wanted):
        found = exactly.get(named) or (loosely.get(loose(named)) if len(named) <= len(truth.key) else None)
        if not found:
            shown = ", ".join(cell or "null" for cell in named)
            fix = suggest(shown, (", ".join(key) or "null" for key in keys)) if truth.key else "Give the truth a `key`."
            place.at(index).error(f"the truth has no row {shown!r}. {fix}")
        positions.update(found or ())
    return tuple(sorted(positions))
