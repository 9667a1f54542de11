"""Every truth of `hard`, worked out again in plain Python from what happened before any fault was put in the tables.

The gold SQL sees only the faulty tables, so where the two agree, its cleaning has undone every fault.
"""

import runpy
from collections import defaultdict
from datetime import date, timedelta
from statistics import fmean, median
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from support.cli import ROOT

DEPOTS = {1: "Newark", 2: "Chicago", 3: "Denver"}
ZONES = {1: "America/New_York", 2: "America/Chicago", 3: "America/Denver"}
HOUR = timedelta(hours=1)
JUNE_30, DECEMBER_31 = date(2025, 6, 30), date(2025, 12, 31)


@pytest.fixture(scope="module")
def facts():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "tasks/hard/source/world.py"))["make_world"]().facts)


def during(rows, first=1, last=12, **equal):
    """The rows of those months of 2025 that have these values."""
    dated = [row for row in rows if row.day.year == 2025 and first <= row.day.month <= last]
    return [row for row in dated if all(getattr(row, name) == value for name, value in equal.items())]


def by(rows, key, measure=list):
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key) if isinstance(key, str) else key(row)].append(row)
    return {name: measure(members) for name, members in groups.items()}


def total(name):
    return lambda rows: sum(getattr(row, name) for row in rows)


def mean(name):
    return lambda rows: fmean(getattr(row, name) for row in rows)


def percent(flags):
    return 100 * fmean(flags)


def quarter(day):
    return f"2025-Q{(day.month + 2) // 3}"


def depot(row):
    return DEPOTS[row.depot]


def lines(orders):
    return [line for order in orders for line in order.lines]


def value(orders):
    return sum(line.units * line.price for line in lines(orders))


def sales(facts):
    placed = [order for order in facts.orders if not order.customer.internal]
    kept = during(placed, cancelled=False)
    customers = list(by(kept, lambda order: order.customer.name).values())
    early = [orders for orders in customers if orders[0].day <= JUNE_30]
    coffee = [line for line in lines(during(kept, 1, 6)) if line.product.category == "coffee"]
    june = {item.sku: [price for start, price in item.prices if start <= JUNE_30][-1] for item in facts.products}
    at_list = [line for line in lines(during(kept, 10, 12)) if line.price == line.listed]
    return {
        "march-sales": value(during(kept, 3, 3)),
        "sales-by-category": by(
            lines(during(kept, 10, 12)),
            lambda line: line.product.category,
            lambda sold: sum(line.units * line.price for line in sold),
        ),
        "orders-by-channel": by(during(kept, 7, 12), "channel", len),
        "cancellation-rate": percent(order.cancelled for order in during(placed, channel="edi")),
        "coffee-units": by(coffee, lambda line: line.product.name, total("units")),
        "contract-discount": sum(line.units * line.listed for line in lines(kept)) - value(kept),
        "price-rises": sum(line.units * (line.price - june[line.product.sku]) for line in at_list),
        "top-ten-share": 100 * sum(sorted(map(value, customers))[-10:]) / value(kept),
        "median-order": median(value([order]) for order in during(kept, 10, 10)),
        "evening-orders": sum(order.placed.astimezone(ZoneInfo(ZONES[2])).hour >= 17 for order in during(placed, 4, 6)),
        "new-customers": by(customers, lambda orders: quarter(orders[0].day), len),
        "first-quarter-retention": percent(bool(during(each, 10, 12)) for each in customers if during(each, 1, 3)),
        "first-ninety-days": fmean(
            value([order for order in orders if order.day <= orders[0].day + timedelta(89)]) for orders in early
        ),
        "frequent-customers": sum(len(during(orders, 10, 10)) >= 4 for orders in customers),
    }


def shipping(facts):
    sent = during(facts.shipments)
    summer = [each for each in facts.shipments if each.order.day.month in (7, 8, 9)]
    return {
        "weight-by-depot": by(sent, depot, total("kilos")),
        "heavy-shipments": sum(each.kilos > 150.1 for each in sent),
        "average-weight": mean("kilos")(during(sent, 4, 6, carrier="Tern")),
        "on-time-by-carrier": by(
            during(sent, 1, 10), "carrier", lambda rows: percent(each.delivered <= each.promised for each in rows)
        ),
        "late-from-denver": sum(each.delivered > each.promised for each in during(sent, 1, 6, depot=3)),
        "transit-hours": fmean((each.delivered - each.sent) / HOUR for each in during(sent, carrier="Redline")),
        "morning-deliveries": sum(
            each.delivered.astimezone(ZoneInfo(ZONES[each.depot])).hour < 12 for each in during(sent, carrier="Tern")
        ),
        "hours-to-dispatch": by(
            summer,
            lambda each: each.order.channel,
            lambda rows: fmean((each.sent - each.order.placed) / HOUR for each in rows),
        ),
    }


def purchasing(facts):
    bills = facts.bills
    return {
        "euro-spend": total("usd")(during(bills, 1, 6, supplier="Hollis Machines")),
        "spend-by-quarter": by(during(bills, 1, 9), lambda bill: quarter(bill.day), total("usd")),
        "dairy-spend": total("usd")(during(bills, supplier="Brightwater Dairy")),
        "tea-spend": total("amount")(during(bills, 7, 9, supplier="Fenwick Tea")),
        "cacao-by-quarter": by(
            during(bills, supplier="Gravina Cacao"), lambda bill: quarter(bill.day), total("amount")
        ),
        "invoice-count": len(during(bills, 1, 3, credit=False)),
        "average-euro-rate": 10_000 * mean("rate")(during(facts.rates, 4, 6, currency="EUR")),
    }


def staff(facts):
    def wages(shifts):
        return sum(shift.hours * shift.rate for shift in shifts)

    weeks = by(facts.shifts, lambda shift: (shift.name, shift.day.isocalendar().week), total("hours"))
    return {
        "hours-by-depot": by(during(facts.shifts, 10, 10), depot, total("hours")),
        "night-hours": total("hours")(during(facts.shifts, 11, 11, name="Ada Boateng")),
        "chicago-wages": wages(during(facts.shifts, 11, 11, depot=2)),
        "newark-wages": by(during(facts.shifts, 9, 11, depot=1), "name", wages),
        "overtime": sum(hours - 40 for (_, week), hours in weeks.items() if 41 <= week <= 48 and hours > 40),
    }


def buildings(facts):
    kwh, mains, measured = total("kwh"), during(facts.electricity, part=False), facts.temperatures
    warm = [reading for reading in during(measured, 1, 3) if reading.degrees > 5]
    return {
        "electricity-by-depot": by(mains, depot, kwh),
        "denver-electricity": by(during(mains, 5, 8, depot=3), lambda use: f"{use.day:%Y-%m}", kwh),
        "submeter-share": 100 * kwh(during(facts.electricity, 4, 6, part=True)) / kwh(during(mains, 4, 6, depot=1)),
        "autumn-electricity": kwh(during(mains, 9, 10, depot=2)),
        "march-temperature": by(during(measured, 3, 3), "room", mean("degrees")),
        "april-temperature": mean("degrees")(during(measured, 4, 4, room="Produce room")),
        "warm-days": by(warm, "room", lambda readings: len({reading.day for reading in readings})),
        "coldest-reading": min(reading.degrees for reading in during(measured, room="Produce room")),
    }


def rentals(facts):
    def running(rentals, day):
        return [rental for rental in rentals if rental.start <= day < (rental.end or date.max)]

    customers = list(by(facts.rentals, lambda rental: rental.customer.name).values())
    midyear = [rental for each in customers if running(each, JUNE_30) for rental in each]
    fees = total("fee")
    return {
        "rental-revenue": by(running(facts.rentals, DECEMBER_31), "plan", fees),
        "rental-churn": sum(any(one.end and not running(each, one.end) for one in each) for each in customers),
        "rental-cohorts": by(
            customers,
            lambda each: quarter(each[0].start),
            lambda cohort: percent(bool(running(each, DECEMBER_31)) for each in cohort),
        ),
        "rental-retention": 100 * fees(running(midyear, DECEMBER_31)) / fees(running(midyear, JUNE_30)),
    }


def support(facts):
    rated = [ticket for ticket in facts.tickets if ticket.stars]
    return {
        "satisfaction-by-channel": by(during(rated, 1, 6), "channel", mean("stars")),
        "satisfaction-by-agent": by(during(rated, 4, 6), "agent", mean("stars")),
        "unhappy-tickets": sum(ticket.stars <= 2 for ticket in during(rated, 1, 7)),
        "response-rate": percent(bool(ticket.stars) for ticket in during(facts.tickets, 10, 12, agent="Kit Ueda")),
    }


def supplies(facts):
    return {
        "supplies-on-hand": by(facts.supplies, "item", lambda days: days[-1].level),
        "cartons-used": by(during(facts.supplies, item="cartons"), lambda each: quarter(each.day), total("used")),
        "shrinkage": by(during(facts.supplies, 1, 9), "item", total("lost")),
    }


def test_every_truth_is_what_happened(hard, facts):
    parts = (sales, shipping, purchasing, staff, buildings, rentals, support, supplies)
    happened = {id: answer for part in parts for id, answer in part(facts).items()}
    truths = {case.id: case.rubric.truth["expect"] for case in hard.tasks[0].cases if "answerable:yes" in case.tags}
    assert set(happened) == set(truths)
    for id, truth in truths.items():
        gold = dict(truth.rows) if truth.key else truth.rows[0][0]
        # Weights in pounds were rounded before they were stored.
        assert gold == pytest.approx(happened[id], rel=1e-5 if "weight" in id else 1e-6), id
