"""Scripted judges, and a way to put one trial's questions to one."""

import asyncio
import json

from bakeoff.domain.grade import Verdict
from bakeoff.gateway.client import Gateway
from bakeoff.grading.judge import Judge
from bakeoff.grading.reading_test import ITEMS
from support.calls import KEY, Books, model_at
from support.server import Server, say
from support.truths import grading


def is_for_a_judge(request):
    return "Quoted material stands between tags" in request.text


def reading(rows, **options):
    """A judge's reply for one form: the rows that it copied, or a status."""
    result = {"status": rows} if isinstance(rows, str) else {"status": "given", "rows": rows}
    return say(json.dumps({"results": [{"form": 1, "quote": "Scripted.", **result}]}), **options)


def sit_the_test(request, **options):
    """The right reply if this is a question of the reading test, and otherwise None."""
    asked = request.body["messages"][-1]["content"]
    return next((reading(item.reading, **options) for item in ITEMS if item.answer in asked), None)


def ask(server, answer, case, verdicts=()):
    """The verdicts given, and those that were had before."""
    verdicts, asked = list(verdicts), set()
    graders = grading(answer, case, verdicts)

    async def asking():
        async with Gateway([model_at(server, "judge")], {"M_KEY": KEY}) as gateway:
            while wanted := [
                one for name, one in graders.questions().items() if not (name in asked or graders.is_answered(name))
            ]:
                asked.add(wanted[0].id)
                async for fields in Judge("judge", gateway, Books).ask(wanted[0]):
                    verdict = Verdict(
                        **graders.transcript.trial.key._asdict(), judge="judge", question=wanted[0].id, **fields
                    )
                    verdicts.append(Verdict.model_validate_json(verdict.model_dump_json()))
                    graders.add(verdicts[-1])

    asyncio.run(asking())
    return verdicts


def judged(script, answer, case):
    """The grade, and the requests that it took."""
    with Server(script) as server:
        return grading(answer, case, ask(server, answer, case)).grade("judge"), server.requests
