"""Each trial has its own tables, which tools write and `expect: {change}` grades."""

import json

from support.acting import ORDERS, REFUND, REFUND_7, doing, grades, scores, shop
from support.server import Server, call, fail, query, say

RUN_SQL = '''
def run_sql(db, sql: str, then_fail: bool = False):
    """Runs it."""
    rows = db.execute(sql).fetchall()
    if then_fail:
        raise ValueError("No.")
    return rows
'''
NOTE = {
    "name": "note",
    "parameters": {"order_id": "integer", "text": "string"},
    "sql": "INSERT INTO notes VALUES (uuid(), $order_id, $text, now()) RETURNING id, made",
}


def sql(*statements):
    return [("run_sql", {"sql": statement}) for statement in statements]


def test_only_the_right_tables_pass(cli):
    cli.write("tools.py", RUN_SQL)
    task = shop(cli, [{"expect": {"change": REFUND_7}}, {"expect": {"change": "none"}}], [REFUND, "tools.py:run_sql"])
    plans = {
        "right": [("refund", {"order_id": "7"})],
        "roundabout": sql("DELETE FROM orders WHERE id = 7", "INSERT INTO orders VALUES (7, 'refunded', 10.5)"),
        "noisy": sql(REFUND_7, "UPDATE orders SET total = total + 0.1", "UPDATE orders SET total = total - 0.1"),
        "wrong-row": [("refund", {"order_id": 8})],
        "collateral": sql(REFUND_7, 'WITH gone AS (DELETE FROM data.main."Notes" RETURNING id) SELECT * FROM gone'),
        "twice": sql(REFUND_7, "INSERT INTO orders SELECT * FROM orders WHERE id = 9"),
        "quoted": sql("UPDATE 'orders' SET status = 'refunded' WHERE id = 7"),
        "idle": [],
        "undone": sql(REFUND_7, "UPDATE orders SET status = 'paid' WHERE id = 7"),
        "raised": [("run_sql", {"sql": REFUND_7, "then_fail": True})],
        "committing": sql(f"{REFUND_7}; COMMIT", "DROP TABLE orders"),
    }
    with Server(lambda request: say("") if request.model == "mute" else doing(plans)(request)) as server:
        cli.run(server, task, [*plans, "mute"])
    passed = {key for key, score in scores(cli).items() if score == 100}
    assert passed == {(model, "c0") for model in ("right", "roundabout", "noisy", "quoted")} | {
        (model, "c1") for model in ("idle", "undone", "raised", "committing")
    }
    notes = {model: grade["summary"] for (model, case), grade in grades(cli).items() if case == "c0"}
    assert notes["idle"] == 'Changed nothing: orders, id 7: status is "paid", but should be "refunded"'
    assert notes["collateral"].startswith('notes lacks the row with id "n1"')
    assert notes["twice"] == 'orders should not have the row with id 9, status "open", total 30.0'
    assert 'id 8: status is "refunded", but should be "paid"' in cli("show", "wrong-row", "c0").stdout
    assert (cli.folder / "orders.csv").read_text() == ORDERS


def test_query_sees_its_own_trial_and_writes_nothing(cli):
    count = ("query", {"sql": "SELECT count(*) + 1000 FROM orders WHERE status = 'refunded'"})
    sneaky = ("query", {"sql": "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone"})
    pivot = ("query", {"sql": "PIVOT orders ON status USING count(*) GROUP BY id ORDER BY id"})
    plan = [count, ("refund", {"order_id": 7}), sneaky, pivot, pivot, count, ("refund", {"order_id": 7})]
    with Server(doing({"m": plan})) as server:
        board = cli.run(server, shop(cli, [{"expect": {"change": REFUND_7}}]), ["m"], "--repeats", 4)
    finished = [request.tool_results for request in server.requests if len(request.tool_results) == len(plan)]
    assert len(finished) == 4 and board["rows"][0]["task"] == 100
    for before, _, refused, _, pivoted, after, again in finished:
        assert "1000" in before and "1001" in after and "read-only" in refused and '"refunded"' in pivoted
        assert json.loads(again) == {"rows_changed": 0}


def test_generated_ids_and_times_stay_the_same_through_a_resume_and_can_be_ignored(cli):
    gold = "INSERT INTO notes VALUES ('any', 7, 'It''s $1; --', now())"
    cases = [{"expect": {"change": {"sql": gold, "ignore": "notes.id"}}}, {"expect": {"change": gold}}]
    task = shop(cli, cases, [NOTE], ignore=["made"])
    plan = [
        ("note", {"order_id": 7, "text": "It's $1; --"}),
        ("query", {"sql": "SELECT id, made FROM notes WHERE order_id = 7"}),
    ]
    down = True
    with Server(lambda r: fail(401) if down and r.tool_results else doing({"m": plan})(r)) as server:
        cli.run(server, task, ["m"], exit=3)
        down = False
        cli("resume")
    made, found = (json.loads(result)["rows"] for result in server.requests[-1].tool_results)
    assert [made[0][0], made[0][1][:26]] == [found[0][0], found[0][1][:26]] and len(found) == 1
    assert scores(cli) == {("m", "c0"): 100, ("m", "c1"): 0}

    shop(cli, cases, [NOTE], ignore=["made", "notes.id"])
    cli("regrade")
    assert scores(cli) == {("m", "c0"): 100, ("m", "c1"): 100}


def test_arguments_are_checked_and_a_tool_can_refuse(cli):
    tool = {
        "name": "close",
        "parameters": {
            "ids": ["int"],
            "why": {"enum": ["late", "broken"], "description": "The reason."},
            "day": {"type": "date", "optional": True},
        },
        "sql": "SELECT error('Order 9 is open.') WHERE 9 IN $ids;"
        "UPDATE orders SET status = concat($why, $day + 1) WHERE id IN $ids",
    }
    plan = [
        ("close", {"ids": 7, "why": "bored", "day": "soon", "extra": 1}),
        ("close", {"ids": [7, 9], "why": "late"}),
        ("close", {"ids": [7, 8], "why": "late", "day": "2025-01-31"}),
        ("query", {"sql": "SELECT 1"}),
    ]
    gold = "UPDATE orders SET status = 'late2025-02-01' WHERE id < 9"
    with Server(doing({"m": plan})) as server:
        board = cli.run(server, shop(cli, [{"expect": {"change": gold}}], [tool], query=False), ["m"])
    wrong, refused, done, no_query = server.requests[-1].tool_results
    assert all(part in wrong for part in ("ids: it must be a list", "late, broken", "a date", "extra: there is no"))
    assert (refused, done, board["rows"][0]["task"]) == ("Error: Order 9 is open.", '{"rows_changed": 2}', 100)
    assert no_query.endswith("The tools are: close.") and "orders(" not in server.requests[0].text
    assert server.requests[0].body["tools"][0]["function"]["parameters"]["required"] == ["ids", "why"]


def test_a_python_tool_gets_typed_rows_and_is_not_run_to_regrade(cli):
    cli.write(
        "tools.py",
        """
import datetime, uuid, bakeoff

def annotate(tables: bakeoff.Database, order_id: int) -> str:
    open(__file__ + ".ran", "a").write("x")
    (made,) = tables.execute("SELECT made FROM notes").fetchone()
    made += datetime.timedelta(1)
    tables.execute("INSERT INTO notes VALUES (?, ?, 'Again', ?)", [uuid.uuid4(), order_id, made])
    return str(tables.execute("SELECT count(*) FROM notes WHERE order_id = $id", {"id": order_id}).fetchall())
""",
    )
    gold = {"sql": "INSERT INTO notes VALUES ('', 9, 'Again', '2025-01-02 10:00:00')", "ignore": ["notes.id"]}
    with Server(doing({"m": [("annotate", {"order_id": 9})]})) as server:
        cli.run(server, shop(cli, [{"expect": {"change": gold}}], ["tools.py:annotate"]), ["m"])
    assert server.requests[-1].tool_results == ["[(2,)]"]
    assert list(server.requests[0].body["tools"][-1]["function"]["parameters"]["properties"]) == ["order_id"]
    assert cli.json("regrade") and scores(cli) == {("m", "c0"): 100}
    assert (cli.folder / "tools.py.ran").read_text() == "x"


def test_a_table_that_starts_empty_takes_a_number_however_it_is_written(cli):
    cli.write("refunds.csv", "order_id,amount\n")
    pay = {"name": "pay", "parameters": {"amount": "number"}, "sql": "INSERT INTO refunds VALUES (7, $amount)"}
    cases = [{"prompt": "Pay.", "id": "c0", "expect": {"change": "INSERT INTO refunds VALUES (7, 20)"}}]
    task = cli.write("task.yaml", {"data": {"refunds": "refunds.csv"}, "tools": [pay], "cases": cases})
    plans = {str(amount): [("pay", {"amount": amount})] for amount in (20, 2, 20.5, 20.000000000000004)}
    with Server(doing(plans)) as server:
        cli.run(server, task, plans)
    assert scores(cli) == {("20", "c0"): 100, ("2", "c0"): 0, ("20.5", "c0"): 0, ("20.000000000000004", "c0"): 100}
    pay["sql"] = "INSERT INTO refunds SELECT 7, $amount - sum(amount) FROM refunds"
    task = cli.write("task.yaml", {"data": {"refunds": "refunds.csv"}, "tools": [pay], "cases": cases})
    assert "Set `types`" in " ".join(cli("check", task, exit=2).stderr.split())


def test_a_column_of_whole_numbers_keeps_a_fraction(cli):
    cli.write("tools.py", RUN_SQL)
    cli.write("refunds.csv", "id,amount,days,due\n123456789012345678,25,3,2025-01-01\n")
    insert = "INSERT INTO refunds SELECT id + 1, {}, days // 2, due + days::INT FROM refunds"
    pay = {"name": "pay", "parameters": {"amount": "number"}, "sql": insert.format("$amount")}
    golds = [insert.format(12.5), insert.format(13), "UPDATE refunds SET amount = 12.5", "none"]
    cases = [{"prompt": "Pay.", "id": f"c{at}", "expect": {"change": gold}} for at, gold in enumerate(golds)]
    tools = [pay, "tools.py:run_sql"]
    task = cli.write("task.yaml", {"data": {"refunds": "refunds.csv"}, "tools": tools, "cases": cases})
    look = ("query", {"sql": "SELECT id, amount, days FROM refunds ORDER BY id DESC LIMIT 1"})
    plans = {str(amount): [("pay", {"amount": amount}), look] for amount in (12.5, 12.6, 13)} | {
        "halved": sql("UPDATE refunds SET amount = amount / 2, days = days // 1"),
        "as-text": sql("UPDATE refunds SET (amount, days) = ('12.5', 3)", "SELECT missing"),
        "dated": sql("UPDATE refunds SET amount = 12.5, days = 3, due = due + range(days)[1]::INT"),
        "a-little": sql("UPDATE refunds SET amount = amount + 0.25"),
        "put-back": sql("UPDATE refunds SET amount = amount / 2", "UPDATE refunds SET amount = amount * 2"),
    }
    with Server(doing(plans)) as server:
        cli.run(server, task, plans)
    right = {"12.5": "c0", "13": "c1", "halved": "c2", "as-text": "c2", "dated": "c2", "put-back": "c3"}
    assert {key for key, score in scores(cli).items() if score == 100} == set(right.items())
    assert "amount is 12.6, but should be 12.5" in grades(cli)["12.6", "c0"]["summary"]
    seen = {request.tool_results[1] for request in server.requests if len(request.tool_results) == 2}
    assert any("[[123456789012345679,12.6,1]]" in result.replace(" ", "") for result in seen)


def test_a_change_is_found_in_any_block_of_a_large_table(cli):
    cli.write("tools.py", RUN_SQL)
    gold = "UPDATE orders SET status = 'late' WHERE id % 5000 = 0"
    task = shop(cli, [{"expect": {"change": gold}}], ["tools.py:run_sql"])
    cli.write("orders.csv", "id,status\n" + "".join(f"{number},paid\n" for number in range(30_000)))
    plans = {
        "right": sql(gold),
        "swapped": sql(gold, "UPDATE orders SET id = 29999 - id WHERE id IN (2048, 27951)"),
        "one-more": sql(gold, "DELETE FROM orders WHERE id = 29999"),
        "everything": sql("UPDATE orders SET status = 'late'"),
    }
    with Server(doing(plans)) as server:
        cli.run(server, task, plans)
    assert [scores(cli)[model, "c0"] for model in plans] == [100, 100, 0, 0]


def test_a_runaway_write_is_stopped_and_leaves_the_state_as_it_was(cli):
    slow = {"name": "slow", "sql": "UPDATE orders SET total = (SELECT sum(hash(range) % 2) FROM range(1000000000000))"}
    huge = {
        "name": "huge",
        "sql": "INSERT INTO notes SELECT repeat(range::TEXT, 9999), 1, '', now() FROM range(100000000)",
    }
    task = shop(cli, [{"expect": {"change": REFUND_7}}], [REFUND, slow, huge])

    def script(request):
        if request.tool_results:
            return say("Done.")
        return say(
            calls=[call("refund", {"order_id": 7}), call(request.model, {}), query("SELECT count(*) FROM notes")]
        )

    for model, seconds, why in (("slow", 2, "stopped after 2 s"), ("huge", 120, "out of memory")):
        with Server(script) as server:
            assert cli.run(server, task, [model], "--query-timeout", seconds)["rows"][0]["task"] == 100
        _, stopped, counted = server.requests[-1].tool_results
        assert why in stopped and "[[1]]" in counted


def test_check_runs_the_gold_change_and_the_tools(cli):
    shown = cli("check", shop(cli, [{"expect": {"change": REFUND_7}}, {"expect": {"change": f"{REFUND_7}0"}}]))
    assert "'c1': its `change` changes nothing" in shown.stderr
    assert "c0: change to orders" in shown.stdout and "refunded" in shown.stdout

    tools = [
        {**REFUND, "sql": "UPDATE orders SET state = 1 WHERE id = $order_id"},
        {**REFUND, "sql": "DELETE FROM orders WHERE id = $order"},
        {**REFUND, "sql": "DELETE FROM orders WHERE status = '$order_id'"},
        {**REFUND, "sql": "DROP TABLE orders"},
        {**REFUND, "sql": "DELETE FROM orders WHERE id = :order_id"},
        {**REFUND, "sql": "INSERT INTO orders SELECT $order_id + $order_id, missing, 1 FROM orders"},
    ]
    changes = ["SELECT 1", "UPDATE order_s SET id = 1", {"sql": REFUND_7, "ignore": "totl"}]
    changes += ["UPDATE notes SET id = uuid()"]
    faults = cli("check", shop(cli, [{"expect": {"change": each}} for each in changes], tools), exit=2).stderr
    said = ["state", "Did you mean 'order_id'", "inside quotes", "Only SELECT", "or `none`", "order_s", "mean 'total'"]
    said += ["no trial can match", "as $order_id, with no quotes", "missing"]
    assert [part for part in said if part not in " ".join(faults.split())] == []


def test_what_can_not_be_seen_is_refused_before_any_call(cli):
    cli.write("bakeoff.yaml", {"models": {"piped": {"command": ["echo", "Done."]}}})
    nothing = {"expect": {"change": "none"}}
    refusals = [
        (nothing, ["m", "--agent", "echo Done."], "your own agent does not write"),
        ({"expect": {"value": 1}, "must_not": [{"call": "refund"}]}, ["piped"], "can't be seen"),
        ({**nothing, "must_not": [{"call": "refnd"}]}, ["m"], "Did you mean 'refund'"),
        ({"expect": {"calls": [{"refund": {"orderid": 7}}]}}, ["m"], "no argument 'orderid'. Did you mean 'order_id'"),
        ({**nothing, "user": {"persona": "Angry."}}, ["m"], "Add --user-model"),
    ]
    with Server(lambda _: say("Done.")) as server:
        for case, flags, said in refusals:
            refused = cli("run", shop(cli, [case]), "--base-url", server.url, "--models", *flags, exit=2)
            assert said in " ".join(refused.stderr.split())
        reader = {"name": "look", "sql": "SELECT * FROM orders"}
        refused = cli("run", shop(cli, [nothing], [reader]), "--base-url", server.url, "--models", "m", exit=2)
        assert "no tool can write" in " ".join(refused.stderr.split())
    assert server.requests == []
