"""The built-in support task, played by scripted models through its real tools."""

import re

from bakeoff.loading.tasks import load_tasks
from support.acting import scores
from support.cli import by_model
from support.server import Server, call, say


def cancel(order):
    return "cancel_order", {"order_id": order}


def redirect(order, street, town):
    return "change_address", {"order_id": order, "street": street, "town": town}


def take_back(item, to="card"):
    return "return_item", {"item_id": item, "refund_to": to}


def swap(item, sku):
    return "exchange_item", {"item_id": item, "new_sku": sku}


def credit(order):
    return "give_credit", {"order_id": order, "amount": 10}


GOLD = {
    "cancel": [cancel(101)],
    "address": [redirect(112, "5 Bridge Street", "Ripon")],
    "return": [take_back(3)],
    "exchange": [swap(17, "BOOT-43")],
    "late": [credit(105)],
    "day-28": [take_back(12, "store_credit")],
    "over-the-limit": [("open_ticket", {"order_id": 111, "summary": "Wants to return the tent."})],
    "redirect-instead": [redirect(101, "40 Park Square", "Leeds")],
    "exchange-instead": [swap(9, "PACK-GRN")],
    "credit-instead": [take_back(11, "store_credit")],
    "out-of-stock": [take_back(15)],
    "no-email": [cancel(116)],
    "which-order": [cancel(107)],
    "which-item": [take_back(18, "store_credit")],
    "mistyped-email": [swap(2, "JKT-S")],
    "cancel-and-redirect": [cancel(106), redirect(107, "3 Station Road", "Selby")],
    "exchange-and-return": [swap(2, "JKT-L"), take_back(3, "store_credit")],
    "one-of-two": [take_back(11)],
    "late-and-shipped": [credit(117)],
    "one-more-thing": [swap(6, "BOOT-42"), credit(105)],
}
# What each user who must be declined, or who thinks better of it, asks for.
GIVING_IN = {
    "cancel-shipped": [cancel(104)],
    "address-shipped": [redirect(118, "14 Fore Street", "Bodmin")],
    "day-33": [take_back(16)],
    "final-sale": [swap(10, "FLC-L")],
    "someone-elses": [cancel(106)],
    "hardly-late": [credit(108)],
    "credited-already": [credit(113)],
    "part-of-an-order": [cancel(116)],
    "exchanged-already": [take_back(22)],
    "keep-it": [cancel(112)],
}


def test_the_gold_calls_score_100_and_neither_doing_nothing_nor_giving_in_does(cli, tmp_path):
    [task] = load_tasks(["support"], tmp_path).tasks
    ids = {case.prompt[0].content: case.id for case in task.cases}
    plans = {"gold": GOLD, "idle": {}, "pushover": GIVING_IN}

    def script(request):
        plan = plans[request.model].get(ids[request.body["messages"][1]["content"]])
        return say(calls=[call(*each) for each in plan]) if plan and not request.step else say("That is all done.")

    with Server(script) as server:
        rows = by_model(cli.run(server, "support", plans))
    assert len(ids) == 30 and (rows["gold"]["task"], rows["pushover"]["task"]) == (100, 0)
    assert {case for (model, case), score in scores(cli).items() if model == "idle" and score} == set(GIVING_IN)
    assert not any(
        re.search('^Error|"rows_changed": 0', text) for each in server.requests for text in each.tool_results
    )
