"""The user's spreadsheet of questions and gold SQL."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bakeoff.errors import InputError
from bakeoff.loading.case_lists import spreadsheet_cases
from bakeoff.loading.cases import case_id
from bakeoff.loading.problems import Place, Problems
from bakeoff.loading.starter.task_text import StarterCase
from bakeoff.loading.task_file import CaseEntry
from bakeoff.loading.validation import validated

GoldSheet = list[tuple[StarterCase, Place]]


def read_gold(path: Path) -> GoldSheet:
    problems = Problems()
    gold: dict[str, tuple[StarterCase, Place]] = {}
    for case, place in spreadsheet_cases(path, problems):
        if not isinstance(case, dict) or not {"prompt", "expect"} <= case.keys():
            place.error("each row needs a question and its SQL.")
        elif entry := validated(CaseEntry, case, place):
            question = StarterCase(case_id(entry), case["prompt"], entry.tags, case["expect"], family=entry.family)
            if gold.setdefault(question.id, (question, place))[1] is not place:
                place.error(f"repeats the id or question of {gold[question.id][1]}.")
    problems.raise_errors()
    return list(gold.values())


def map_gold(gold: GoldSheet, work: Callable[[StarterCase, Place], StarterCase]) -> list[StarterCase]:
    """Does `work` on each question, and reports every row that fails in one go."""
    problems = Problems()
    questions = []
    for question, place in gold:
        try:
            questions.append(work(question, place))
        except InputError as error:
            replace(place, problems=problems).error(f"its SQL failed: {error}")
    problems.raise_errors()
    return questions
