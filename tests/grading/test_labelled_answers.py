"""Model-written answers score as they are model-labelled."""

import json
from pathlib import Path

import pytest
import yaml

from bakeoff.domain.rubric import Rubric
from bakeoff.domain.trial import Answer
from bakeoff.grading.tables import grade_tables
from bakeoff.loading.tasks import load_tasks
from support.truths import canvas, truth

HERE = Path(__file__).parent
CORPUS = [json.loads(line) for line in (HERE / "corpus/answers.jsonl").read_text(encoding="utf-8").splitlines()]


def written():
    for file in sorted((HERE / "written").glob("*.yaml")):
        for case in yaml.safe_load(file.read_text(encoding="utf-8")):
            name = next(iter(case["truth"]))
            rubric = Rubric(
                truth={name: truth(**fields) for name, fields in case["truth"].items()},
                tiers=case.get("tiers", [{"name": "Right", "points": 100, "matches": name}]),
                zero_if=case.get("zero_if", []),
            )
            for score, kind, text, *canvases in case["answers"]:
                answer = Answer(text=text, canvases=[canvas(columns, rows, title) for title, columns, rows in canvases])
                yield pytest.param(answer, rubric, case["question"], score, id=f"{file.stem}-{name}-{kind}")


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    loaded = load_tasks(["evaluation-trends", str(HERE / "corpus/shop/task.yaml")], tmp_path_factory.mktemp("data"))
    return {case.id: case for task in loaded.tasks for case in task.cases}


@pytest.mark.parametrize("labelled", CORPUS, ids=lambda labelled: f"{labelled['id']}-{labelled['kind']}")
def test_answers_to_the_seed_and_shop_tasks(labelled, cases):
    case = cases[labelled["case"]]
    answer = Answer(text=labelled["text"], canvases=labelled["canvases"])
    grade = grade_tables(answer, case.rubric, question=case.prompt[-1].content)
    assert {"task": grade.task, "depth": grade.depth} == labelled["expect"], grade.summary


@pytest.mark.parametrize(("answer", "rubric", "question", "score"), list(written()))
def test_answers_in_other_domains(answer, rubric, question, score):
    grade = grade_tables(answer, rubric, question=question)
    assert grade.task == score, grade.summary
