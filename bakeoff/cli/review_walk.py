"""`review` in a terminal: an item at a time, and a key for each decision."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence

import typer
from rich.text import Text

from bakeoff.cli.output import shown_path
from bakeoff.domain.trial import TrialKey
from bakeoff.drafting.review import LOOKS_LIKE_SQL, Review, SavedChoice, bare_value
from bakeoff.drafting.review_items import GradeItem, Item, ProposedTruth, TruthItem
from bakeoff.errors import InputError
from bakeoff.leaderboard.results import read_results, score_run
from bakeoff.reports.tabular import terminal
from bakeoff.reports.text import one_line, plain
from bakeoff.reports.trial.block_printing import print_blocks
from bakeoff.reports.trial.blocks import Block, Detail, Heading, Paragraph, Quote, excerpt, table_of, without_noise
from bakeoff.reports.trial.record import TrialRecord, read_records
from bakeoff.reports.trial.trial_sections import answer_blocks, prompt_blocks
from bakeoff.values.phrases import counted, listed

NOTHING_TO_REVIEW = "Nothing needs review: no case waits, no truth is in doubt and no grade is unsure."

_BRIEF = Detail(prose=1500, code=900, output=0, rows=8, lines=4)
_WHOLE = Detail(output=0)
_TITLES = {"draft": "Waiting case", "truth": "Suspect truth", "grade": "Unsure grade"}
_KEYS = {
    "keep": ("k", "keep the truth"),
    "truth:…": ("t", "type the truth"),
    "prompt:…": ("e", "edit the question"),
    "drop": ("d", "drop the case"),
    "right": ("r", "right"),
    "wrong": ("w", "wrong"),
    "0…100": ("p", "points"),
}


def walk(review: Review) -> None:
    walker = _Walkthrough(review)
    with contextlib.suppress(KeyboardInterrupt, EOFError):
        for stage in (review.drafts, review.truths, review.grades):
            walker.through(list(stage()))
    review.regrade_if_stale()
    print(walker.ending())


class _Walkthrough:
    def __init__(self, review: Review) -> None:
        self._review, self._console = review, terminal()
        self._seen: Counter[str] = Counter()
        self._settled: Counter[str] = Counter()
        self._records: dict[TrialKey, TrialRecord] = {}

    def through(self, items: Sequence[Item]) -> None:
        self._seen.update(item.kind for item in items)
        if (run := self._review.run) and (keys := {_key(item) for item in items if isinstance(item, GradeItem)}):
            self._records = read_records(run, read_results(run), keys.__contains__, _WHOLE)
        decided: list[tuple[int, SavedChoice]] = []
        at = 0
        while at < len(items):
            outcome = self._ask(items[at], f"{at + 1} of {len(items)}", may_undo=bool(decided))
            if outcome == "undo":
                at, saved = decided.pop()
                saved.undo()
                self._settled[items[at].kind] -= 1
                continue
            if isinstance(outcome, SavedChoice):
                decided.append((at, outcome))
                self._settled[items[at].kind] += 1
            at += 1

    def ending(self) -> str:
        if not self._seen:
            return NOTHING_TO_REVIEW
        lines = [
            f"Settled {self._settled[kind]} of {counted(count, _TITLES[kind].lower())}."
            for kind, count in self._seen.items()
        ]
        if (run := self._review.run) and self._settled["truth"] + self._settled["grade"]:
            lines.append(one_line(score_run(run, run.manifest.policy).recommendation))
        if self._settled["draft"]:
            lines.append("The cases that now have a truth are in the next `bakeoff run`.")
        return "\n" + "\n".join(lines)

    def _ask(self, item: Item, position: str, *, may_undo: bool) -> SavedChoice | str:
        detail, item = _BRIEF, self._review.refreshed(item)
        self._show(item, position, detail)
        while True:
            keys = {_KEYS.get(choice, (choice,))[0]: choice for choice in item.choices}
            self._offer_keys(item, may_undo=may_undo)
            while (key := typer.getchar().lower()) not in (*keys, *"smq \r", *"u" * may_undo):
                pass
            if key == "q":
                raise EOFError
            if key in "su \r":
                return "undo" if key == "u" else "skip"
            if key == "m":
                self._show(item, position, detail := _WHOLE)
                continue
            try:
                if choice := self._completed(item, keys[key]):
                    saved = self._review.decide(item, choice)
                    print_blocks([Paragraph(saved.confirmation, "good")])
                    if not choice.startswith("prompt:"):
                        return saved
                    self._show(item := self._review.refreshed(item), position, detail)
            except InputError as error:
                print_blocks([Paragraph(str(error), "bad")])

    def _completed(self, item: Item, choice: str) -> str | None:
        """The choice, with any text that it needs typed in. None if the person backs out."""
        if choice == "0…100":
            return _typed("Score, from 0 to 100: ")
        if choice == "prompt:…":
            return (text := _typed("Question: ", item.prompt)) and f"prompt:{text}"
        if choice != "truth:…" or not isinstance(item, TruthItem):
            return choice
        if not (text := _typed("The answer, or SQL that ends with a semicolon: ")):
            return None
        while LOOKS_LIKE_SQL.match(f"{text} ") and not text.endswith(";") and (line := _typed("… ")):
            text += f"\n{line}"
        offer = self._review.typed_offer(item, text)
        if offer.sql:
            print_blocks(_offer_blocks(offer.model_copy(update={"sql": None}), "Its result", _BRIEF))
            self._console.print(Text.assemble(("[y]", "bold"), " make it the truth  (any other key goes back)"))
            if typer.getchar().lower() != "y":
                return None
        return offer.choice

    def _show(self, item: Item, position: str, detail: Detail) -> None:
        self._console.print()
        self._console.rule(Text(f"{_TITLES[item.kind]} {position}", "bold"), align="left")
        if isinstance(item, GradeItem):
            print_blocks(_grade_blocks(item, self._records[_key(item)], detail))
        else:
            print_blocks(_truth_blocks(item, detail))

    def _offer_keys(self, item: Item, *, may_undo: bool) -> None:
        keys = [_KEYS.get(choice) or (choice, f"take {choice}") for choice in item.choices]
        keys += [("m", "more"), ("s", "skip"), *[("u", "undo")] * may_undo, ("q", "quit")]
        lines = [Text(), Text()]
        for key, does in keys:
            part = Text.assemble((f"[{key}]", "bold"), f" {does}  ")
            if len(lines[-1]) + len(part) > self._console.width:
                lines.append(Text())
            lines[-1].append(part)
        self._console.print(*lines, sep="\n")


def _key(item: GradeItem) -> TrialKey:
    return TrialKey(item.model, item.case, item.repeat - 1)


def _typed(label: str, start: str = "") -> str:
    try:
        import readline
    except ImportError:  # Windows
        return input(label).strip()
    readline.set_startup_hook(lambda: readline.insert_text(one_line(start)))
    return plain(input(label)).strip()


def _truth_blocks(item: TruthItem, detail: Detail) -> Iterator[Block]:
    yield Quote(excerpt(item.prompt, detail.prose), "prose")
    yield Paragraph(item.why, "unknown", (shown_path(item.place),))
    if item.current:
        yield from _offer_blocks(item.current, "The truth", detail)
    shown = [offer for offer in (item.current, *item.offers) if offer and offer.columns]
    for offer in item.offers:
        label = f"[{offer.choice}] " * bool(offer.choice) + listed(offer.by, 6)
        yield from _offer_blocks(offer, label, detail, [other for other in shown if other is not offer])


def _offer_blocks(
    offer: ProposedTruth, label: str, detail: Detail, others: Sequence[ProposedTruth] = ()
) -> Iterator[Block]:
    yield Heading(label, minor=True)
    if offer.sql:
        yield Quote(excerpt(offer.sql, detail.code), "code")
    if offer.columns:
        rows, caption = _without_noise(offer.rows), counted(len(offer.rows), "row")
        elsewhere = {row for other in others for row in _without_noise(other.rows)}
        if len(rows) > detail.rows and 0 < sum(row in elsewhere for row in rows) < len(rows):
            rows.sort(key=elsewhere.__contains__)
            caption += ", those that differ first"
        yield table_of(caption, offer.columns, rows, detail)
    elif offer.answer:
        yield Quote(excerpt(offer.answer, detail.prose), "prose")
        if offer.choice and not bare_value(offer.answer):
            yield Paragraph("This is prose, so if you take it a judge will compare answers with it.")
    if offer.fault:
        yield Paragraph(f"{'Beware' if offer.columns else 'Its query fails'}: {offer.fault}", "bad")


def _without_noise(rows: Sequence[Sequence[object]]) -> list[tuple[object, ...]]:
    return [tuple(map(without_noise, row)) for row in rows]


def _grade_blocks(item: GradeItem, record: TrialRecord, detail: Detail) -> Iterator[Block]:
    stakes = "This could change the default." if item.could_change_default else "This can't change the default."
    yield Paragraph(f"{item.model} on {item.case}. {stakes}")
    if case := record.case:
        yield from prompt_blocks(case, detail)
        yield from answer_blocks(record, record.comparisons, detail)
        yield Heading("Truth")
        for truth in case.rubric.truth.values():
            yield table_of(counted(len(truth.rows), "row"), truth.columns, _without_noise(truth.rows), detail)
        for kind, expected in case.rubric.expect.items():
            yield Paragraph(f"{kind}: {expected}")
    read = (f"Read as: {item.read}",) * bool(item.read)
    yield Paragraph(item.why, "unknown", read)
