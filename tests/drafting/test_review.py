import json
import os
import pty
import select
import subprocess
import termios
import time

import pytest
import yaml

from support.cli import BAKEOFF, by_model
from support.server import Server, query, say

PAID = "SELECT sum(amount) AS revenue FROM orders WHERE status = 'paid'"
WAITING = f"""\
cases:
  # Finance asks this one.
  - id: revenue
    prompt: What is our revenue?  # all of it?
    waiting: The results of a and b differ.
    proposals:
      - {{by: a, sql: SELECT sum(amount) AS revenue FROM orders}}
      - {{by: b, sql: SELECT nothing}}
      - {{by: c, sql: "{PAID}"}}

  # And this one.
  - {{id: best, prompt: Who is best, waiting: It comes from a log.}}
"""
RUN = """\
cases:
  - {id: revenue, prompt: 'What is our revenue?', expect: SELECT sum(amount) AS revenue FROM orders}
  - {id: orders, prompt: 'How many orders?', expect: SELECT count(*) AS orders FROM orders}
  - {id: people, prompt: 'How many customers?', expect: SELECT count(*) AS customers FROM customers}
"""


def script(request):
    """Both leave refunds out of revenue. They differ on orders, and the cheap one's customers take reading."""
    cheap = request.model == "cheap"
    cost = 0.001 if cheap else 0.01
    if "revenue" in request.text:
        figure = "81.85" if cheap else "$81.9"
        return say(f"| Revenue |\n|--:|\n| {figure} |", cost=cost) if request.step else say(calls=[query(PAID)])
    if "many orders" in request.text:
        return say(f"| Orders |\n|--:|\n| {5 + cheap} |", cost=cost)
    return say("Some say 9, others 3, and I was first told 12." if cheap else "| Customers |\n|--:|\n| 3 |", cost=cost)


def items(cli, *flags):
    return {item["id"]: item for item in cli.json("review", *flags)["items"]}


def test_a_waiting_case_offers_each_result_and_a_choice_makes_it_the_confirmed_truth(cli, shop):
    shop.write_text(shop.read_text() + WAITING)
    offers = items(cli)["draft:revenue"]["offers"]
    assert [(each["choice"], each["rows"]) for each in offers] == [("1", [[91.85]]), (None, []), ("2", [[81.85]])]
    assert "nothing" in offers[1]["fault"]
    assert "Give one of: 1, 2," in cli("review", "--decide", "draft:revenue=3", exit=2).stderr
    decisions = ("draft:revenue=prompt:What is our paid revenue?", "draft:revenue=2", "draft:best=truth:Lee")
    assert items(cli, *(part for each in decisions for part in ("--decide", each))) == {}
    revenue, best = yaml.safe_load(shop.read_text())["cases"]
    assert revenue == {"id": "revenue", "prompt": "What is our paid revenue?", "expect": PAID, "confirmed": True}
    assert best["expect"] == {"value": "Lee"}
    assert all(comment in shop.read_text() for comment in ("# Finance asks", "# And this one."))
    assert cli.json("check")["warnings"] == []


def test_a_logged_value_becomes_the_truth_and_logged_prose_a_criterion(cli):
    logged = {
        "How many warehouses do we operate in Europe?": "42.",
        "When can I return electronics?": "Within 30 days.",
    }
    talks = [[{"role": "user", "content": q}, {"role": "assistant", "content": a}] for q, a in logged.items()]
    cli("init", "--traces", cli.write("log.jsonl", "\n".join(json.dumps({"messages": talk}) for talk in talks)))
    ids = list(items(cli))
    cli.env["COLUMNS"] = "80"
    assert {*ids, *" ".join(logged).split()} <= set(cli("review").stdout.split())

    confirmed = cli("review", *(f"--decide={each}=1" for each in ids)).stderr
    assert f"{ids[0]}: The truth is set. Saved in cases.yaml." in confirmed
    value, prose = yaml.safe_load((cli.folder / "tasks/traces/cases.yaml").read_text())
    assert value["expect"] == {"value": "42"}
    assert prose["rubric"] == [{"criterion": "Agrees in substance with this answer: Within 30 days.", "points": 1}]

    def reworded(request):
        if request.model == "judge":
            return say(json.dumps({"explanation": "The same.", "criteria_met": True}))
        return say("42" if "warehouses" in request.text else "You have thirty days.")

    with Server(reworded) as server:
        assert cli.run(server, "tasks/traces", ["new"], "--judge", "judge")["rows"][0]["task"] == 100


@pytest.mark.parametrize(
    "answer",
    [
        "3天内可以退货，请联系客服。",
        "Hello! Welcome Back!",
        "1. Settings\n2. Billing",
        "No answer is needed: wait 5 days.",
    ],
)
def test_logged_prose_is_offered_and_never_becomes_an_exact_value(cli, shop, answer):
    case = {"id": "how", "prompt": "How?", "waiting": "From a log.", "proposals": [{"by": "log", "answer": answer}]}
    shop.write_text(shop.read_text() + yaml.safe_dump({"cases": [case]}))
    assert "--judge" in cli("review", "--decide", "draft:how=1").stderr


def test_a_failure_or_a_doubt_is_not_offered_as_the_answer(cli, shop):
    said = [{"by": "a", "answer": "No answer: out of steps."}, {"by": "b", "answer": "Doubt: best by what?"}]
    case = {"id": "best", "prompt": "Who is best?", "waiting": "No query.", "proposals": said}
    shop.write_text(shop.read_text() + yaml.safe_dump({"cases": [case]}))
    assert items(cli)["draft:best"]["choices"] == ["truth:…", "prompt:…", "drop"]


@pytest.fixture
def ran(cli, shop):
    shop.write_text(shop.read_text() + RUN)
    with Server(script) as server:
        return cli.run(server, shop, ["cheap", "dear"], "--no-judge")


def test_a_truth_that_the_models_agree_against_can_be_replaced_and_an_unsure_grade_settled(cli, shop, ran):
    assert (ran["default"], ran["provisional"]) == ("cheap", True)
    found = items(cli)
    assert list(found) == ["truth:revenue", "grade:cheap:people:1"]
    assert found["truth:revenue"]["offers"][0]["by"] == ["cheap", "dear"]
    assert found["grade:cheap:people:1"]["could_change_default"]
    assert found["grade:cheap:people:1"]["why"].startswith("Code could not settle this answer")
    assert items(cli, "--decide", "truth:revenue=1", "--decide", "grade:cheap:people:1=wrong") == {}
    assert yaml.safe_load(shop.read_text())["cases"][0]["expect"] == PAID
    board = cli.json("leaderboard")
    assert (board["default"], board["provisional"]) == ("dear", False)
    assert [by_model(board)[model]["task"] for model in ("cheap", "dear")] == pytest.approx([100 / 3, 200 / 3])


def press(cli, *steps):
    """Runs `review` in a terminal, pressing each key once its prompt has been shown."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen([BAKEOFF, "review"], cwd=cli.folder, env=cli.env, stdin=theirs, stdout=theirs)
    os.close(theirs)
    shown = ""
    try:
        for awaited, keys in steps:
            start = len(shown)
            while awaited not in shown[start:]:
                assert select.select([ours], [], [], 120)[0], shown
                shown += os.read(ours, 65536).decode(errors="replace")
            # Keys that come before it reads them are thrown away.
            while keys and termios.tcgetattr(ours)[3] & termios.ICANON:
                time.sleep(0.02)
            os.write(ours, keys.encode())
        assert process.wait(120) == 0
    finally:
        process.kill()
        os.close(ours)
    return shown


def test_the_walk_takes_a_key_for_each_decision_undoes_one_and_saves_as_it_goes(cli, shop):
    shop.write_text(shop.read_text() + WAITING)
    shown = press(cli, ("quit", "d"), ("quit", "u"), ("quit", "2"), ("quit", "q"), ("Settled 1 of 2", ""))
    assert "81.85" in shown
    revenue, best = yaml.safe_load(shop.read_text())["cases"]
    assert (revenue["expect"], best["waiting"]) == (PAID, "It comes from a log.")
