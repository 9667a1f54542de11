"""Answers to the suite's cases are graded as they are model-labelled, wherever the grade is sure."""

from pathlib import Path

import pytest
import yaml

from bakeoff.domain.trial import Answer
from support.truths import canvas
from support.truths import grade as grade_answer


def labelled(name):
    cases = yaml.safe_load((Path(__file__).parent / "answers" / f"{name}.yaml").read_text(encoding="utf-8"))
    return [
        pytest.param(case, label, text, canvases, id=f"{name}-{case}-{at}")
        for case, answers in cases.items()
        for at, (label, text, *canvases) in enumerate(answers)
    ]


def graded(suite, case_id, text, canvases):
    [case] = [case for task in suite.tasks for case in task.cases if case.id == case_id]
    answer = Answer(text=text, canvases=[canvas(columns, rows, title) for title, columns, rows in canvases])
    return grade_answer(answer, case.rubric, question=case.prompt[-1].content)


@pytest.mark.parametrize(("case", "score", "text", "canvases"), labelled("ordinary") + labelled("hedged"))
def test_a_sure_grade_is_right(suite, case, score, text, canvases):
    grade = graded(suite, case, text, canvases)
    assert grade.task == score or not grade.sure, grade.summary


@pytest.mark.parametrize(("case", "score", "text", "canvases"), labelled("smollm2"))
def test_a_small_models_wrong_answers_score_nothing(suite, case, score, text, canvases):
    assert graded(suite, case, text, canvases).task == score
