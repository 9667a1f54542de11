"""How often grades agree with the labels of a set of answers: by a plain search, with no judge, and with one.

Run: python benchmarks/reading.py ANSWERS.jsonl [JUDGE_MODEL BASE_URL]
Each line has `prompt`, `truth` (columns, rows, key), `text`, `want` (100 or 0), and perhaps `canvases` and `ordered`.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.grade import Verdict
from bakeoff.domain.rubric import Rubric, Rule, Truth
from bakeoff.domain.task import Case, Message, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Answer, Trial
from bakeoff.gateway.client import Gateway
from bakeoff.grading.judge import Judge
from bakeoff.grading.reading_test import ITEMS
from bakeoff.grading.tables.grids import read_answer
from bakeoff.grading.tables.search import Search
from bakeoff.grading.tables.truth import TruthIndex
from bakeoff.grading.trial_grading import TrialGrader

KINDS = {bool: "boolean", int: "integer", float: "number", str: "text"}


class Unpaced:
    async def admit(self, *_): ...

    async def release(self, *_): ...

    async def back_off(self, seconds):
        await asyncio.sleep(seconds)


def grading_of(line):
    columns, rows, key = line["truth"]["columns"], line["truth"]["rows"], line["truth"].get("key")
    types = [{type(row[at]) for row in rows} & KINDS.keys() or {str} for at in range(len(columns))]
    kinds = ["number" if float in seen else KINDS[seen.pop()] for seen in types]
    words = [name for name, kind in zip(columns, kinds, strict=True) if kind in ("text", "boolean")]
    ordered = line.get("ordered", False)
    shape = {"key": key or words, "ordered": ordered, "multiset": not (key or ordered), "from_file": True}
    truth = Truth(columns=columns, kinds=kinds, rows=rows, **shape)
    rubric = Rubric(truth={"t": truth}, tiers=[Rule(name="Right", points=100, matches="t")])
    case = Case(id="c", prompt=[Message(role="user", content=line["prompt"])], rubric=rubric)
    answer = Answer(text=line["text"], canvases=line.get("canvases") or ())
    transcript = Transcript(Trial(model="m", case="c", repeat=0, outcome="answered", answer=answer), case.prompt)
    found = Search(read_answer(answer)).guess(TruthIndex(truth, line["prompt"])).is_whole
    return TrialGrader(Task(name="t", source="t", folder=".", cases=[case]), case, transcript, (), "judge"), 100 * found


async def read(grading, judge):
    asked = set()
    while questions := [question for name, question in grading.questions().items() if name not in asked]:
        asked.add(questions[0].id)
        async for fields in judge.ask(questions[0]):
            grading.add(Verdict(model="m", case="c", repeat=0, judge="judge", question=questions[0].id, **fields))


async def passes(item, judge):
    *_, last = [fields async for fields in judge.ask(item.question._replace(tries=2))]
    return last["readable"] and item.is_read_rightly(last["content"])


async def read_all(gradings, model, base_url):
    spec = ModelSpec(name="judge", model=model, base_url=base_url, api_key_env="BAKEOFF_API_KEY", key_optional=True)
    async with Gateway([spec], os.environ) as gateway:
        judge = Judge("judge", gateway, Unpaced)
        marks = asyncio.gather(*(passes(item, judge) for item in ITEMS))
        await asyncio.gather(*(read(grading, judge) for grading in gradings))
        print(f"reading test: {sum(await marks)} of {len(ITEMS)}")


def report(title, lines, gradings):
    grades = [grading.grade(None) for grading in gradings]
    wrong = [(line, grade) for line, grade in zip(lines, grades, strict=True) if grade.task != line["want"]]
    passed, sure = sum(grade.task > line["want"] for line, grade in wrong), sum(grade.sure for grade in grades)
    print(f"{title}: {1 - len(wrong) / len(lines):.1%} agree ({passed} false passes); {sure / len(lines):.0%} sure")
    for line, grade in wrong:
        if grade.sure:
            print(f"  surely wrong: {line.get('id')}: {grade.summary}")


def main():
    lines = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    gradings, searched = zip(*map(grading_of, lines), strict=True)
    agreeing = sum(score == line["want"] for score, line in zip(searched, lines, strict=True))
    print(f"{len(lines)} answers\nplain search: {agreeing / len(lines):.1%} agree")
    report("no judge", lines, gradings)
    if len(sys.argv) > 2:
        asyncio.run(read_all(gradings, *sys.argv[2:]))
        report("with the judge", lines, gradings)


if __name__ == "__main__":
    main()
