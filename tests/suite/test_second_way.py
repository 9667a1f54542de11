"""Every truth of the built-in suite, worked out again in plain Python from the CSV files."""

import csv
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from statistics import fmean, median
from types import SimpleNamespace

import pytest

from support.cli import ROOT


def read(data_set, table):
    def typed(cell):
        try:
            return float(cell)
        except ValueError:
            return cell or None

    with (ROOT / "tasks/suite" / data_set / f"{table}.csv").open(newline="") as file:
        return [SimpleNamespace(**{name: typed(cell) for name, cell in row.items()}) for row in csv.DictReader(file)]


def by_id(rows):
    return {row.id: row for row in rows}


def grouped(rows, key, *measures):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return [
        (*(name if isinstance(name, tuple) else [name]), *(measure(members) for measure in measures))
        for name, members in groups.items()
    ]


def total(value):
    return lambda rows: sum(map(value, rows))


def percent(holds):
    return lambda rows: 100 * sum(bool(holds(row)) for row in rows) / len(rows)


def top(count, rows):
    return sorted(rows, key=lambda row: -row[1])[:count]


def quarter(day):
    return f"{day[:4]}-Q{(int(day[5:7]) + 2) // 3}"


def shop():
    orders, products = read("shop", "orders"), by_id(read("shop", "products"))
    regions = {region.id: region.name for region in read("shop", "regions")}
    refunds = {refund.order_id: refund.amount for refund in read("shop", "refunds")}
    net = total(lambda o: o.amount - refunds.get(o.id, 0))
    monthly = grouped(orders, lambda o: o.ordered_on[:7], len)
    march = [o for o in orders if o.ordered_on[:7] == "2025-03"]
    refunded = [o for o in orders if o.id in refunds]
    means = dict(grouped(orders, lambda o: o.channel, lambda rows: fmean(o.amount for o in rows)))
    truths = {
        "order-count": len(orders),
        "total-refunded": sum(refunds.values()),
        "highest-price": max(product.unit_price for product in products.values()),
        "revenue-by-region": {
            "net": grouped(orders, lambda o: regions.get(o.region_id), net),
            "refunded": grouped(refunded, lambda o: regions.get(o.region_id), total(lambda o: refunds[o.id])),
        },
        "top-products": top(5, grouped(orders, lambda o: products[o.product_id].name, total(lambda o: o.quantity))),
        "orders-by-channel": {
            "by_channel": grouped(orders, lambda o: (o.ordered_on[:7], o.channel), len),
            "monthly": monthly,
        },
        "monthly-revenue": {"monthly": grouped(orders, lambda o: o.ordered_on[:7], net), "volume": monthly},
        "revenue-last-month": net(o for o in orders if o.ordered_on[:7] == "2025-04"),
        "refund-rate": grouped(orders, lambda o: o.channel, percent(lambda o: o.id in refunds)),
        "phone-orders-a-month": sum(o.channel == "Phone" for o in orders) / len(monthly),
        "order-value-overall": fmean(o.amount for o in orders),
        "store-orders-in-march": sum(o.channel == "Store" for o in march),
    }
    said = {
        "order-value-overall": "\n".join(f"| {name} | ${means[name]:.2f} |" for name in ("Phone", "Web", "Store")),
        "store-orders-in-march": f" {len(march)} orders",
    }
    return truths, said


def helpdesk():
    tickets, agents = read("helpdesk", "tickets"), by_id(read("helpdesk", "agents"))
    stars = {rating.ticket_id: rating.stars for rating in read("helpdesk", "ratings")}
    minutes = Counter()
    for reply in read("helpdesk", "replies"):
        minutes[reply.ticket_id] += reply.minutes_spent
    rated = [t for t in tickets if t.id in stars]
    urgent = sum(t.priority == "urgent" for t in tickets)
    answered = [t for t in tickets if t.priority != "low" and t.first_reply_minutes]
    second_quarter = [t for t in tickets if t.agent_id and quarter(t.opened_at) == "2025-Q2"]

    def mean_stars(rows):
        return fmean(stars[t.id] for t in rows)

    def median_wait(rows):
        return median(t.first_reply_minutes for t in rows)

    def within_a_day(t):
        return datetime.fromisoformat(t.closed_at) - datetime.fromisoformat(t.opened_at) <= timedelta(days=1)

    truths = {
        "ticket-count": len(tickets),
        "average-stars": fmean(stars.values()),
        "urgent-count": urgent,
        "ticket-volume": {
            "monthly": grouped(tickets, lambda t: t.opened_at[:7], len),
            "quarterly": grouped(tickets, lambda t: quarter(t.opened_at), len),
            "by_priority": grouped(tickets, lambda t: (t.opened_at[:7], t.priority), len),
        },
        "tickets-by-team": grouped(tickets, lambda t: t.agent_id and agents[t.agent_id].team, len),
        "tickets-by-category": grouped(tickets, lambda t: t.category, len),
        "workload-by-priority": grouped(tickets, lambda t: t.priority, len, total(lambda t: minutes[t.id])),
        "stars-by-team": {
            "teams": grouped(rated, lambda t: agents[t.agent_id].team, mean_stars),
            "agents": grouped(rated, lambda t: agents[t.agent_id].name, mean_stars),
        },
        "urgent-a-month": urgent / len({t.opened_at[:7] for t in tickets}),
        "idle-agents": [(agents[id].name,) for id in agents.keys() - {t.agent_id for t in tickets}],
        "closed-within-a-day": grouped(
            [t for t in tickets if t.closed_at], lambda t: t.priority, percent(within_a_day)
        ),
        "busiest-agents": top(3, grouped(second_quarter, lambda t: agents[t.agent_id].name, len)),
        "first-reply-by-channel": grouped(answered, lambda t: t.channel, median_wait),
    }
    return truths, {"first-reply-by-channel": f" {median_wait(answered):g} minutes"}


def billing():
    customers, plans, payments = (by_id(read("billing", name)) for name in ("customers", "plans", "payments"))
    invoices = by_id(invoice for invoice in read("billing", "invoices") if invoice.status != "void")
    refunds, everyone = read("billing", "refunds"), list(customers.values())
    active = [c for c in everyone if not c.cancelled_on]
    paid = Counter()
    for payment in payments.values():
        paid[payment.invoice_id] += payment.amount
    cash = [(p.paid_on, p.invoice_id, p.amount) for p in payments.values()]
    cash += [(r.refunded_on, payments[r.payment_id].invoice_id, -r.amount) for r in refunds]
    mrr, billed = total(lambda c: c.seats * plans[c.plan_id].seat_price), total(lambda i: i.amount)
    net, seats = total(lambda flow: flow[2]), dict(grouped(active, lambda c: c.country, total(lambda c: c.seats)))
    months = {f"2025-{month:02}" for month in range(1, 13)}

    def plan(customer):
        return plans[customer.plan_id].name

    truths = {
        "customer-count": len(customers),
        "largest-payment": max(payment.amount for payment in payments.values()),
        "refund-count": len(refunds),
        "signups": {
            "monthly": grouped(everyone, lambda c: c.signed_up_on[:7], len),
            "quarterly": grouped(everyone, lambda c: quarter(c.signed_up_on), len),
            "by_plan": grouped(everyone, lambda c: (c.signed_up_on[:7], plan(c)), len),
        },
        "months-without-signups": [(month,) for month in months - {c.signed_up_on[:7] for c in everyone}],
        "recurring-revenue": {"total": mrr(active), "by_plan": grouped(active, plan, mrr)},
        "billed-by-country": grouped(invoices.values(), lambda i: customers[i.customer_id].country, billed),
        "billed-and-paid": grouped(
            invoices.values(), lambda i: plan(customers[i.customer_id]), billed, total(lambda i: paid[i.id])
        ),
        "outstanding": sum(max(0, i.amount - paid[i.id]) for i in invoices.values()),
        "net-cash": grouped(cash, lambda flow: quarter(flow[0]), net),
        "best-customers": top(5, grouped(cash, lambda flow: customers[invoices[flow[1]].customer_id].name, net)),
        "churn-by-plan": grouped(everyone, plan, percent(lambda c: c.cancelled_on)),
        "seats-after-a-correction": seats["Canada"],
    }
    return truths, {"seats-after-a-correction": f" {seats['Germany']:g} seats"}


def bikes():
    stations, days, repairs = by_id(read("bikes", "stations")), read("bikes", "daily_rides"), read("bikes", "repairs")
    wet = {day.day for day in read("bikes", "weather") if day.rain_mm}
    rides, docks = total(lambda d: d.rides), total(lambda s: s.docks)
    ridden = Counter(dict(grouped(days, lambda d: stations[d.station_id].name, rides)))
    costs = grouped(repairs, lambda r: stations[r.station_id].name, total(lambda r: r.cost))

    def length(rows):
        return fmean([d.average_minutes for d in rows], weights=[d.rides for d in rows])

    def busiest(month):
        return top(3, grouped([d for d in days if d.day[:7] == month], lambda d: stations[d.station_id].name, rides))

    truths = {
        "dock-count": docks(stations.values()),
        "repair-cost": sum(repair.cost for repair in repairs),
        "ride-length": length(days),
        "ride-length-by-month": {
            "length": grouped(days, lambda d: d.day[:7], length),
            "volume": grouped(days, lambda d: d.day[:7], rides),
        },
        "rides-and-docks": grouped(stations.values(), lambda s: s.district, total(lambda s: ridden[s.name]), docks),
        "costliest-stations": [(name, cost, ridden[name]) for name, cost in top(3, costs)],
        "days-without-rides": 31 + 30 + 31 - len({d.day for d in days}),
        "rides-a-day": rides(d for d in days if d.day[:7] == "2025-03") / 31,
        "rides-in-the-rain": 100 * rides(d for d in days if d.day in wet) / rides(days),
        "busiest-stations-in-may": busiest("2025-05"),
    }
    return truths, {"busiest-stations-in-may": "\n".join(f"| {name} | {n:,.0f} |" for name, n in busiest("2025-03"))}


def nearly(cell):
    return pytest.approx(cell, rel=1e-9) if isinstance(cell, float) else cell


DATA_SETS = {work.__name__: work for work in (bikes, billing, helpdesk, shop)}


def test_every_data_set_has_a_second_way(suite):
    assert {task.name for task in suite.tasks} == set(DATA_SETS)


@pytest.mark.parametrize("name", DATA_SETS)
def test_python_gives_each_truth(suite, name):
    [task] = [task for task in suite.tasks if task.name == name]
    worked, _ = DATA_SETS[name]()
    assert {case.id for case in task.cases} == set(worked)
    for case in task.cases:
        truths = case.rubric.truth
        wanted = worked[case.id] if isinstance(worked[case.id], dict) else {next(iter(truths)): worked[case.id]}
        assert set(truths) == set(wanted), case.id
        for truth_name, truth in truths.items():
            got, want = list(truth.rows), wanted[truth_name]
            want = want if isinstance(want, list) else [(want,)]
            if not truth.ordered:
                got, want = (sorted(rows, key=lambda row, t=truth: str(row[: len(t.key)])) for rows in (got, want))
            assert got == [tuple(map(nearly, row)) for row in want], f"{case.id} {truth_name}"


@pytest.mark.parametrize("name", DATA_SETS)
def test_earlier_turns_of_a_conversation_are_true(suite, name):
    [task] = [task for task in suite.tasks if task.name == name]
    _, said = DATA_SETS[name]()
    replies = {case.id: case.prompt[1].content for case in task.cases if len(case.prompt) > 1}
    assert set(replies) == set(said)
    for case, figures in said.items():
        assert figures in replies[case]
