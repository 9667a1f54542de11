"""A small shop, and scripted models that act on it."""

import json

from support.server import call, say

ORDERS = "id,status,total\n7,paid,10.5\n8,paid,20.25\n9,open,30.0\n"
REFUND = {
    "name": "refund",
    "description": "Refund a paid order.",
    "parameters": {"order_id": "integer"},
    "sql": "UPDATE orders SET status = 'refunded' WHERE id = $order_id AND status = 'paid' RETURNING *",
}
REFUND_7 = "UPDATE orders SET status = 'refunded' WHERE id = 7"


def shop(cli, cases, tools=(REFUND,), **settings):
    cli.write("orders.csv", ORDERS)
    cli.write("notes.csv", "id,order_id,text,made\nn1,9,Called,2025-01-01 10:00:00\n")
    cases = [{"id": f"c{number}", "prompt": "Refund order 7.", **case} for number, case in enumerate(cases)]
    data = {"orders": "orders.csv", "notes": "notes.csv"}
    return cli.write("task.yaml", {"data": data, "tools": list(tools), "cases": cases, **settings})


def doing(plans):
    """Each model makes its calls, one a step, and then says that it is done."""

    def script(request):
        plan, made = plans[request.model], len(request.tool_results)
        return say(calls=[call(*plan[made])]) if made < len(plan) else say("Done.")

    return script


def grades(cli):
    """By model and case, of the latest run."""
    found = {}
    for line in (max((cli.folder / "runs").iterdir(), key=lambda run: run.stat().st_ctime) / "grades.jsonl").open():
        grade = json.loads(line)
        found[grade["model"], grade["case"]] = grade
    return found


def scores(cli):
    return {key: grade["task"] for key, grade in grades(cli).items()}
