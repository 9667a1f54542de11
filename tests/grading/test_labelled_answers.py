"""On model-written, model-labelled answers, a sure grade is right, and enough of them are sure."""

import json
from pathlib import Path

import pytest
import yaml

from bakeoff.domain.rubric import Rubric
from bakeoff.domain.trial import Answer
from bakeoff.loading.tasks import load_tasks
from support.truths import canvas, one_tier, truth
from support.truths import grade as grade_answer

HERE = Path(__file__).parent


def lines(name):
    return map(json.loads, (HERE / "corpus" / name).read_text(encoding="utf-8").splitlines())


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
                yield f"{file.stem}-{name}-{kind}", grade_answer(answer, rubric, case["question"]), (score, 0)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    loaded = load_tasks(["evaluation-trends", str(HERE / "corpus/shop/task.yaml")], tmp_path_factory.mktemp("data"))
    return {case.id: case for task in loaded.tasks for case in task.cases}


def tiered(cases):
    for labelled in lines("answers.jsonl"):
        case, answer = cases[labelled["case"]], Answer(text=labelled["text"], canvases=labelled["canvases"])
        yield (
            labelled["id"],
            grade_answer(answer, case.rubric, case.prompt[-1].content),
            tuple(labelled["expect"].values()),
        )


def everyday(name):
    for labelled in lines(name):
        stated, ordered = labelled["truth"], labelled.get("ordered", False)
        table = truth(stated["columns"], stated["rows"], from_file=True, ordered=ordered)
        words = [column for column, kind in zip(table.columns, table.kinds, strict=True) if kind in ("text", "boolean")]
        table = table.model_copy(
            update={"key": tuple(stated.get("key") or words), "multiset": not (stated.get("key") or ordered)}
        )
        answer = Answer(text=labelled["text"], canvases=labelled.get("canvases", ()))
        yield labelled["id"], grade_answer(answer, one_tier(table), labelled["prompt"]), (labelled["want"], 0)


@pytest.mark.parametrize(
    ("corpus", "sure_share", "right_share"),
    [("tiered", 0.7, 0.9), ("written", 0.25, 0.65), ("styles.jsonl", 0.2, 0.85), ("chat.jsonl", 0.2, 0.7)],
)
def test_a_sure_grade_is_right(corpus, sure_share, right_share, cases):
    graded = list(tiered(cases) if corpus == "tiered" else written() if corpus == "written" else everyday(corpus))
    wrong = [(name, grade) for name, grade, label in graded if (grade.task, grade.depth) != label]
    assert [(name, grade.summary) for name, grade in wrong if grade.sure] == []
    assert sum(grade.sure for _, grade, _ in graded) >= sure_share * len(graded)
    assert len(wrong) <= (1 - right_share) * len(graded)
