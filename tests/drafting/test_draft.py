import json
import re

import pytest
import yaml

from support.server import Server, fail, query, say

TOTAL = "SELECT sum(amount) AS revenue FROM orders"


def solver(request):
    """The two agree, but for a question about revenue, where b leaves refunds out."""
    question = request.body["messages"][1]["content"]
    if "new questions" in question:
        count = int(re.search(r"Write (\d+) new", question)[1])
        own = [f"How many orders are over {10 * n + 'ab'.index(request.model)} dollars?" for n in range(count - 1)]
        return say(json.dumps(["What is our revenue?", *own]))
    if "revenue" in question:
        sql = TOTAL + " WHERE status = 'paid'" * (request.model == "b")
    else:
        sql = f"SELECT count(*) AS n\nFROM orders\nWHERE amount > {re.search(r'[0-9]+', question)[0]}"
    if request.step == 0:
        return say(calls=[query(sql)])
    return say(f"```sql\n{sql};\n```" if request.model == "a" else "That is the figure.")


def draft(cli, server, *flags, **options):
    return cli.json("draft", "--models", "a,b", "--base-url", server.url, *flags, **options)


def test_models_propose_and_solve_and_the_task_then_runs_the_agreed_cases(cli, shop):
    with Server(solver) as server:
        drafted = draft(cli, server, "--count", 5)
    assert (drafted["accepted"], drafted["waiting"], drafted["complete"]) == (4, 1, True)
    assert drafted["spend_usd"] == pytest.approx(server.billed)
    asking = server.requests[0].text
    assert all(seen in asking for seen in ("Amounts are in dollars", "refunded", "2025-01-15 to 2025-03-31"))
    assert not any(TOTAL in request.text for request in server.requests if request.step == 0)

    disputed, *agreed = yaml.safe_load((cli.folder / "drafts.yaml").read_text())
    assert [each["sql"] for each in disputed["proposals"]] == [TOTAL, f"{TOTAL} WHERE status = 'paid'"]
    assert "expect" not in disputed
    assert {tuple(sorted(case["drafted_by"])) for case in agreed} == {("a", "b")}
    assert len({case["family"] for case in agreed}) == 1
    assert shop.read_text().startswith("# The shop.\n")
    checked = cli.json("check")
    assert [case["truth"]["expect"]["rows"] for case in checked["tasks"][0]["cases"]] == [[[7]], [[7]], [[3]], [[2]]]
    assert "Found no runs" in cli("leaderboard", exit=2).stderr
    assert "is a draft" in cli("report", drafted["draft"], exit=2).stderr


def test_too_few_new_questions_are_asked_for_again_and_a_kill_between_rounds_loses_nothing(cli, shop):
    process, killed = None, []

    def script(request):
        if "new questions" not in request.text:
            return solver(request)
        if "already asked" not in request.text:
            return say("1. How many are over 1?\n2. How many are over 2?")
        if not killed:
            killed.append(process.kill())
        return say(json.dumps({"questions": [{"question": f"How many are over {n}?"} for n in (2, 3, 4)]}))

    with Server(script) as server:
        with cli.start("draft", "--models", "a,b", "--base-url", server.url, "--count", 3) as process:
            process.communicate()
        drafted = draft(cli, server, "--count", 3)
    assert [case["prompt"] for case in drafted["cases"]] == [f"How many are over {n}?" for n in (1, 2, 3)]
    assert sum("new questions" in each.text and "already asked" not in each.text for each in server.requests) == 2


def test_models_that_propose_nothing_are_asked_three_times_and_the_draft_fails_with_their_replies(cli, shop):
    before = shop.read_text()
    with Server(lambda request: say("I would rather not." if request.model == "a" else "[]")) as server:
        done = cli("draft", "--models", "a,b", "--base-url", server.url, "--count", 3, exit=3)
    assert (len(server.requests), shop.read_text()) == (2 * 3, before)
    assert "a replied with no list of questions: “I would rather not.”" in done.stderr
    assert "No case was drafted." in done.stdout


def test_a_budget_stops_it_and_going_on_pays_for_nothing_twice(cli, shop):
    cli.write("mine.txt", "".join(f"{n}. How many orders are over {n} dollars?\n" for n in range(1, 9)))
    with Server(solver) as server:
        cut = draft(cli, server, "--questions", "mine.txt", "--budget", 0.013, exit=3)
        assert server.billed <= 0.013
        assert (cut["accepted"], cut["unsolved"]) == (3, 5)
        more = draft(cli, server, "--questions", "mine.txt", "--budget", 0.021, exit=3)
        assert (more["draft"], more["accepted"]) == (cut["draft"], 5)
        done = cli.json("resume", cut["draft"], "--budget", 1)
        assert (done["accepted"], len(server.requests)) == (8, 8 * 2 * 2)
        again = cli("draft", "--models", "a,b", "--base-url", server.url, "--questions", "mine.txt", exit=2)
    assert "already has every question" in again.stderr
    assert len(yaml.safe_load((cli.folder / "drafts.yaml").read_text())) == 8


def test_a_waiting_case_is_solved_where_it_stands_and_a_doubt_keeps_it_waiting(cli, shop):
    logged = [
        {"prompt": "How many are over 9?", "waiting": "From a log.", "proposals": [{"by": "log", "sql": "SELECT 1"}]},
        {"prompt": "How many big ones, over 8?", "waiting": "From a log."},
    ]
    shop.write_text(shop.read_text() + yaml.safe_dump({"cases": logged}))

    def script(request):
        doubts = "big" in request.text and request.step and request.model == "a"
        return say("```sql\nSELECT 4\n```\n**Doubt:** 8 items, or 8 dollars?") if doubts else solver(request)

    with Server(script) as server:
        draft(cli, server)
    solved, doubted = yaml.safe_load(shop.read_text())["cases"]
    assert solved.keys() == {"prompt", "family", "expect", "drafted_by"}
    assert doubted["waiting"] == "The results agree, but a has a doubt: 8 items, or 8 dollars?"


def test_a_model_that_is_refused_leaves_the_task_untouched(cli, shop):
    before = shop.read_text()
    cli.write("mine.csv", "Question,Notes\nHow many are over 3?,\n")
    with Server(lambda request: fail(404, "No such model.") if request.model == "b" else solver(request)) as server:
        drafted = draft(cli, server, "--questions", "mine.csv", exit=3)
    assert (list(drafted["stopped"]), drafted["unsolved"], shop.read_text()) == (["b"], 1, before)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--models", "a"), "two or more"),
        (("suite", "--models", "a,b"), "is built in"),
        (("--models", "a,b", "--questions", "orders.csv"), "no column named prompt or question"),
    ],
)
def test_a_bad_request_is_refused_before_any_call(cli, shop, flags, message):
    with Server(solver) as server:
        assert message in cli("draft", *flags, "--base-url", server.url, exit=2).stderr
    assert not server.requests
