"""Finds what needs a person, and saves each decision where it belongs: in the task's files, or in the run."""

import asyncio
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bakeoff.domain.task import Case, Task
from bakeoff.domain.trial import TrialKey
from bakeoff.drafting.cross_check import QueryChecker, open_checker
from bakeoff.drafting.drafter_prompts import states_an_answer
from bakeoff.drafting.review_items import GradeItem, Item, ProposedTruth, TruthItem
from bakeoff.drafting.suspects import suspect_truths
from bakeoff.errors import InputError
from bakeoff.leaderboard.choice import Choice
from bakeoff.leaderboard.results import read_results
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.leaderboard.unsure import unsure_threats
from bakeoff.loading.case_edits import Fields, change_cases
from bakeoff.loading.cases import case_id
from bakeoff.loading.expectations import EXPECT
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.sources import default_source, find_tasks
from bakeoff.loading.task_file import CaseEntry
from bakeoff.loading.tasks import load_tasks, written_cases
from bakeoff.reports.figures import points
from bakeoff.runner.override import override_grade
from bakeoff.runner.regrade import regrade_run
from bakeoff.runner.request import RunContext
from bakeoff.store.reader import MANIFEST, find_run
from bakeoff.values.phrases import listed

_ENDS_A_SENTENCE = re.compile(r"[!?]|[a-z]{3}\. ")

LOOKS_LIKE_SQL = re.compile(r"[\s(]*(?:select|with|from|pivot)\s", re.IGNORECASE)
_TRUTH_PREFIX, _PROMPT_PREFIX = "truth:", "prompt:"
_REASON = "Read in review"


class SavedChoice(NamedTuple):
    confirmation: str
    undo: Callable[[], object]


class Review:
    """`target` is a run or a task. With neither, it is the latest run, if there is one, and the default task."""

    def __init__(self, target: str | None, runs_dir: Path, context: RunContext, opened: ExitStack) -> None:
        self._host, self._opened = context, opened
        is_task = target is not None and Path(target).exists() and not (Path(target) / MANIFEST).exists()
        has_run = not is_task and (target or any(runs_dir.glob(f"*/{MANIFEST}")))
        run = find_run(runs_dir, target) if has_run else None
        sources = [task.source for task in run.tasks()] if run else []
        if is_task or not target:
            problems = Problems()
            sources += (each.source for each in find_tasks([target or default_source()], problems))
            if is_task or not run:
                problems.raise_errors()
        # Only the user's own tasks can be edited. Their sources are paths, where a built-in task's is a name.
        self._files = [each for each in dict.fromkeys(sources) if Path(each).is_absolute() and Path(each).is_file()]
        self.run = None if run is None or run.manifest.draft else run
        self._checkers: dict[tuple[str, str], QueryChecker] = {}
        self._is_stale = False  # a truth of the run has changed since it was graded

    def drafts(self) -> Iterator[TruthItem]:
        for file in self._files:
            for entry, place in written_cases(Path(file)):
                if entry.waiting:
                    yield self._draft(file, entry, place)

    def truths(self) -> Iterator[TruthItem]:
        if not (run := self.run):
            return
        written = {
            (task.source, name): (entry, place)
            for task in run.tasks()
            if task.source in self._files
            for entry, place in written_cases(Path(task.source))
            for name in (case_id(entry), f"{task.name}/{case_id(entry)}")  # the second, where tasks share an id
        }
        open_cases = [
            (task, case)
            for task in run.tasks()
            for case in task.cases
            if (found := written.get((task.source, case.id))) and _is_unconfirmed(case, found[0])
        ]
        for task, case, agreed, right in suspect_truths(run, read_results(run), open_cases, self._run_checker):
            entry, place = written[task.source, case.id]
            replaceable = _kind_expected(entry) is not None
            offer = agreed.model_copy(update={"choice": "1" if replaceable and agreed.sql else None})
            truth = next(iter(case.rubric.truth.values()), None)
            met = f", which only {listed(right)} met" if right else ""
            yield TruthItem(
                id=f"truth:{case.id}",
                kind="truth",
                case=case_id(entry),
                prompt=case.prompt[-1].content,
                why=f"{listed(agreed.by, 6)} agree with each other and not with the truth{met}.",
                choices=("keep", *filter(None, [offer.choice]), *[f"{_TRUTH_PREFIX}…"] * replaceable, "drop"),
                task=task.source,
                place=str(place),
                current=ProposedTruth.of(truth, ())
                if truth
                else ProposedTruth(by=(), answer=json.dumps(case.rubric.expect)),
                offers=(offer,),
            )

    def grades(self) -> Iterator[GradeItem]:
        self.regrade_if_stale()
        if not (run := self.run):
            return
        results = read_results(run)
        choice = Choice(ScoredRun(run.manifest, results), run.manifest.policy)
        threats = {model.name for model in unsure_threats(choice)}
        ranks = {model.name: (model.name not in threats, rank) for rank, model in enumerate(choice.ranked)}
        unsure = {
            result.key: (grade, grade.bounds)
            for result in results
            if not result.sure and (grade := result.grade) and grade.bounds and grade.bounds[0] < grade.bounds[1]
        }
        for transcript in sorted(
            run.transcripts(unsure.__contains__), key=lambda each: (ranks[each.trial.model], each.trial.key)
        ):
            key = transcript.trial.key
            grade, bounds = unsure[key]
            yield GradeItem(
                id=f"grade:{key.model}:{key.case}:{key.repeat + 1}",
                case=key.case,
                prompt=transcript.question,
                why="Code could not settle this answer, and no judge has read it. "
                f"Its guess is {points(grade.task)}: {grade.summary}",
                choices=("right", "wrong", "0…100"),
                model=key.model,
                repeat=key.repeat + 1,
                answer=transcript.answer.text,
                read="; ".join(score.read for score in grade.scores if score.read),
                score=grade.task or 0,
                bounds=bounds,
                could_change_default=key.model in threats,
            )

    def decide(self, item: Item, choice: str) -> SavedChoice:
        if isinstance(item, GradeItem):
            return self._override(item, choice)
        entry, place = self._find(item)
        fields = None if choice == "drop" else self._fields(item, entry, choice)
        before = place.path.read_bytes()
        change_cases([(place, fields)])
        self._is_stale |= item.kind == "truth"

        def undo() -> None:
            place.path.write_bytes(before)
            self._is_stale |= item.kind == "truth"

        return SavedChoice(f"{_confirmation(fields)} Saved in {place.path.name}.", undo)

    def refreshed(self, item: Item) -> Item:
        """A waiting case as it is now written."""
        return self._draft(item.task, *self._find(item)) if item.kind == "draft" else item

    def typed_offer(self, item: TruthItem, text: str) -> ProposedTruth:
        """Takes what the person typed as a query if it looks like one, or else as the answer itself."""
        if not LOOKS_LIKE_SQL.match(text):
            return ProposedTruth(by=("you",), answer=text, choice=f"{_TRUTH_PREFIX}{text}")
        truth, fault = self._file_checker(item.task).evaluate(text.rstrip("; \n"), item.prompt)
        if truth is None:
            raise InputError(f"That query can't be the truth: {fault}")
        return ProposedTruth.of(truth, ("you",), fault).model_copy(update={"choice": f"{_TRUTH_PREFIX}{text}"})

    def regrade_if_stale(self) -> None:
        """Grades the run by the truths as they now stand. No model is called."""
        if self._is_stale and self.run:
            self._is_stale = False
            try:
                self.run = asyncio.run(regrade_run(self.run, self._host, no_judge=True))
            except InputError as error:
                self._host.observer.warn(f"The task is saved, but the run keeps its old grades. {error}")

    def _draft(self, file: str, entry: CaseEntry, place: Place) -> TruthItem:
        question = entry.prompt[-1].content
        offers: list[ProposedTruth] = []
        for proposal in entry.proposals:
            offer = ProposedTruth(by=(proposal.by,), sql=proposal.sql, answer=proposal.answer or "")
            if proposal.sql:
                checker = self._file_checker(file)
                truth, fault = checker.evaluate(proposal.sql, question)
                if truth and (lean := checker.without_spare_columns(truth, question)).sql:
                    offer = ProposedTruth.of(lean, offer.by, checker.evaluate(lean.sql, question).fault)
                else:
                    offer = offer.model_copy(update={"fault": fault})
            same = next((at for at, other in enumerate(offers) if offer.columns and _are_alike(offer, other)), None)
            if same is None:
                number = str(1 + sum(other.choice is not None for other in offers))
                usable = offer.columns or states_an_answer(offer.answer)
                offers.append(offer.model_copy(update={"choice": number if usable else None}))
            else:
                offers[same] = offers[same].model_copy(update={"by": offers[same].by + offer.by})
        numbers = (offer.choice for offer in offers if offer.choice)
        task = f"{find_tasks([file], Problems())[0].name}/" if self._files[1:] else ""
        return TruthItem(
            id=f"draft:{task}{case_id(entry)}",
            kind="draft",
            case=case_id(entry),
            prompt=question,
            why=entry.waiting or "",
            choices=(*numbers, f"{_TRUTH_PREFIX}…", *[f"{_PROMPT_PREFIX}…"] * (len(entry.prompt) == 1), "drop"),
            task=file,
            place=str(place),
            offers=tuple(offers),
        )

    def _find(self, item: TruthItem) -> tuple[CaseEntry, Place]:
        for entry, place in written_cases(Path(item.task)):
            if case_id(entry) == item.case:
                return entry, place
        raise InputError(f"{item.task} no longer has the case {item.case!r}. Start `bakeoff review` again.")

    def _fields(self, item: TruthItem, entry: CaseEntry, choice: str) -> Fields:
        name, colon, text = (part.strip() for part in choice.partition(":"))
        if (f"{name}:…" if colon and text else choice) not in item.choices or "…" in (text, choice):
            raise InputError(f"{item.id} has no choice {choice!r}. Give one of: {', '.join(item.choices)}.")
        if choice == "keep":
            return {"confirmed": True}
        if name + colon == _PROMPT_PREFIX:
            return {"id": item.case, "prompt": text}
        offer = self.typed_offer(item, text) if colon else next(each for each in item.offers if each.choice == choice)
        settled = {"confirmed": True, "waiting": None, "proposals": None}
        if offer.columns:
            return {"expect": offer.sql, **settled}
        if value := offer.answer if colon else bare_value(offer.answer):
            return {"expect": {"label" if _kind_expected(entry) == "label" else "value": value}, **settled}
        # As a value, a sentence would fail every answer that is worded differently.
        criterion = {"criterion": f"Agrees in substance with this answer: {offer.answer}", "points": 1}
        return {"rubric": [*(each.model_dump(mode="json") for each in entry.rubric), criterion], **settled}

    def _override(self, item: GradeItem, choice: str) -> SavedChoice:
        assert self.run is not None
        score = {"wrong": item.bounds[0], "right": item.bounds[1]}.get(choice)
        if score is None and not (re.fullmatch(r"\d+(\.\d+)?", choice) and (score := float(choice)) <= 100):
            raise InputError(f"{item.id} has no choice {choice!r}. Give right, wrong, or a score from 0 to 100.")
        key = TrialKey(item.model, item.case, item.repeat - 1)
        self.run = override_grade(self.run, key, score, _REASON)
        confirmation = f"The score is now {points(score)}. Saved in run {self.run.manifest.id}."
        return SavedChoice(confirmation, partial(override_grade, self.run, key, None, ""))

    def _run_checker(self, task: Task) -> QueryChecker:
        assert self.run is not None
        if (key := ("run", task.name)) not in self._checkers:
            self._checkers[key] = self._opened.enter_context(open_checker(task, self.run.data_dir))
        return self._checkers[key]

    def _file_checker(self, file: str) -> QueryChecker:
        if (key := ("file", file)) not in self._checkers:
            data_dir = Path(self._opened.enter_context(TemporaryDirectory()))
            [task] = load_tasks([file], data_dir, may_be_empty=True).tasks
            self._checkers[key] = self._opened.enter_context(open_checker(task, data_dir))
        return self._checkers[key]


def decision_for(text: str, items: Sequence[Item]) -> tuple[Item, str]:
    """From ID=CHOICE, where either side may hold an equals sign."""
    if not (named := [item for item in items if text.startswith(f"{item.id}=")]):
        raise InputError(f"--decide {text!r} names nothing that waits. Write ID=CHOICE; `bakeoff review` lists both.")
    item = max(named, key=lambda each: len(each.id))
    return item, text[len(item.id) + 1 :].strip()


def bare_value(answer: str) -> str | None:
    """The answer if it is only a figure, a date, a name or one word. None if it is prose."""
    text = answer.strip().strip("*`").removesuffix(".")
    if "\n" in text or _ENDS_A_SENTENCE.search(text):
        return None
    words = text.split()
    # A script with no capitals, such as Chinese, gives no sign of a name, so it is taken as prose.
    is_name = all(word[0].isupper() or not any(map(str.isalpha, word)) for word in words)
    return " ".join(words) if (len(words) == 1 and text.isascii()) or (len(words) <= 4 and is_name) else None


def _confirmation(fields: Fields | None) -> str:
    if fields is None:
        return "The case is dropped."
    if "prompt" in fields:
        return "The question is changed, and the case still waits for a truth."
    if "rubric" in fields:
        return "Answers must now agree with that one, so `bakeoff run` needs --judge MODEL."
    return "The truth is set." if "expect" in fields else "The truth is kept."


def _are_alike(one: ProposedTruth, other: ProposedTruth) -> bool:
    return one.rows == other.rows and len(one.columns) == len(other.columns)


def _is_unconfirmed(case: Case, entry: CaseEntry) -> bool:
    """It has a truth that nobody has confirmed, or changed since the run."""
    stored = case.rubric.truth.get(EXPECT)
    same = stored is None or (entry.expect is not None and entry.expect.sql == stored.sql)
    return same and not (entry.confirmed or entry.waiting) and bool(case.rubric.truth or "label" in case.rubric.expect)


def _kind_expected(entry: CaseEntry) -> str | None:
    """None if `expect` is not one thing that can simply be replaced."""
    if entry.expect is None or entry.truth:
        return None
    tabled = entry.expect.sql or entry.expect.file or entry.expect.value is not None
    kinds = [*["table"] * bool(tabled), *entry.expect.others]
    return kinds[0] if kinds in (["table"], ["label"]) else None
