"""Makes the synthetic rows of the helpdesk, billing and bikes data sets: `python generate.py [FOLDER]`.

The gaps in them (tickets without an agent, a month without sign-ups, days without rides) are there on purpose.
"""

import csv
import sys
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random

Tables = dict[str, list[dict[str, object]]]


def weighted(rng: Random, weights: dict[object, float]) -> object:
    return rng.choices(list(weights), list(weights.values()))[0]


def dollars(cents: int) -> str:
    return f"{cents / 100:.2f}"


def helpdesk(rng: Random) -> Tables:
    # name, team, share of the tickets, usual stars
    staff = [
        ("Amara Okafor", "Frontline", 22, 4.6),
        ("Ben Castillo", "Frontline", 9, 3.4),
        ("Chloe Tanaka", "Frontline", 4, 2.8),
        ("Dev Malhotra", "Technical", 17, 3.1),
        ("Elin Sandberg", "Technical", 5, 4.7),
        ("Farid Haddad", "Technical", 0, 0),
        ("Grace Whitlock", "Accounts", 13, 4.3),
        ("Hugo Lefevre", "Accounts", 3, 2.6),
        ("Ines Moreira", "Accounts", 0, 0),
    ]
    agents = [{"id": id, "name": name, "team": team} for id, (name, team, *_) in enumerate(staff, start=1)]
    opened = sorted(datetime(2025, 1, 1) + timedelta(minutes=int(rng.random() ** 0.85 * 260_000)) for _ in range(420))
    tables: Tables = {"agents": agents, "tickets": [], "replies": [], "ratings": []}
    for ticket, opened_at in enumerate(opened, start=5001):
        urgent = 0 if opened_at.month in (2, 5) else 12
        priority = str(weighted(rng, {"low": 25, "normal": 45, "high": 20, "urgent": urgent}))
        agent = rng.choices(range(len(staff)), [share for _, _, share, _ in staff])[0] if rng.random() > 0.07 else None
        closed = agent is not None and rng.random() > 0.1
        minutes = rng.randint(20, {"low": 6000, "normal": 3600, "high": 2400, "urgent": 1700}[priority])
        if 23 * 60 <= minutes <= 25 * 60:
            minutes += 180  # so that "within 24 hours" does not turn on how hours are rounded
        channel = str(weighted(rng, {"email": 50, "chat": 35, "phone": 15}))
        replies = 0 if agent is None or (not closed and rng.random() < 0.3) else rng.randint(1, 5)
        wait = rng.randint(1, min(minutes, {"email": 400, "chat": 25, "phone": 60}[channel]))
        tables["tickets"].append(
            {
                "id": ticket,
                "opened_at": opened_at,
                "closed_at": opened_at + timedelta(minutes=minutes) if closed else None,
                "agent_id": None if agent is None else agent + 1,
                "priority": priority,
                "category": weighted(rng, {"Login": 28, "Payments": 22, "Bug": 24, "Shipping": 15, None: 11}),
                "channel": channel,
                "first_reply_minutes": wait if replies else None,
            }
        )
        for _ in range(replies):
            reply = {"id": len(tables["replies"]) + 1, "ticket_id": ticket, "minutes_spent": rng.randint(2, 35)}
            tables["replies"].append(reply)
        if agent is not None and closed and rng.random() < 0.6:
            stars = round(staff[agent][3] + rng.uniform(-1.3, 1.3))
            tables["ratings"].append({"ticket_id": ticket, "stars": max(1, min(5, stars))})
    return tables


def billing(rng: Random) -> Tables:
    prices = {"Starter": 1200, "Team": 2900, "Business": 5400}  # cents a seat
    names = [
        f"{first} {second}"
        for first in ("Alder", "Birch", "Cobalt", "Dune", "Ember", "Fjord", "Granite", "Harbor", "Indigo", "Juniper")
        for second in ("Labs", "Foods", "Freight", "Studio", "Health", "Legal", "Energy", "Press")
    ]
    rng.shuffle(names)
    months = [month for month in range(1, 13) if month not in (4, 8)]
    signups = sorted(date(2025, rng.choice(months), rng.randint(2, 27)) for _ in names)
    plans = [{"id": id, "name": name, "seat_price": dollars(prices[name])} for id, name in enumerate(prices, start=1)]
    tables: Tables = {"plans": plans, "customers": [], "invoices": [], "payments": [], "refunds": []}
    for customer, (name, signed_up) in enumerate(zip(names, signups, strict=True), start=101):
        plan = rng.choices(range(3), [45, 35, 20])[0]
        seats = rng.randint(2, 12 * (plan + 1))
        cancelled = signed_up + timedelta(days=rng.randint(35, 240))
        if rng.random() > (0.55, 0.35, 0.2)[plan] or cancelled.year > 2025 or cancelled.day >= 30:
            cancelled = date.max
        tables["customers"].append(
            {
                "id": customer,
                "name": name,
                "country": weighted(rng, {"Germany": 30, "Canada": 25, "Japan": 18, "Brazil": 15, None: 12}),
                "plan_id": plan + 1,
                "seats": seats,
                "signed_up_on": signed_up,
                "cancelled_on": None if cancelled == date.max else cancelled,
            }
        )
        for month in range(signed_up.month, 13):
            if (issued := signed_up.replace(month=month)) < cancelled:
                _bill(rng, tables, customer, issued, seats * list(prices.values())[plan])
    return tables


def _bill(rng: Random, tables: Tables, customer: int, issued: date, cents: int) -> None:
    """An invoice is void, unpaid, part paid, or paid in one to three parts."""
    invoice, void = 9001 + len(tables["invoices"]), rng.random() < 0.06
    status = "void" if void else "issued"
    tables["invoices"].append(
        {"id": invoice, "customer_id": customer, "issued_on": issued, "amount": dollars(cents), "status": status}
    )
    shares = rng.choices([(), (50,), (100,), (50, 50), (40, 30, 30)], [7, 5, 62, 18, 8])[0]
    paid = issued
    for share in () if void else shares:
        paid += timedelta(days=rng.randint(1, 14))
        if paid.year > 2025:
            break
        payment, amount = len(tables["payments"]) + 1, cents * share // 100
        tables["payments"].append({"id": payment, "invoice_id": invoice, "paid_on": paid, "amount": dollars(amount)})
        refunded = paid + timedelta(days=rng.randint(3, 40))
        if rng.random() < 0.09 and refunded.year == 2025:
            refund = {"payment_id": payment, "refunded_on": refunded, "amount": dollars(amount // rng.randint(1, 4))}
            tables["refunds"].append({"id": len(tables["refunds"]) + 1, **refund})


def bikes(rng: Random) -> Tables:
    # name, district, docks, usual rides a day, usual minutes
    places = [
        ("Central Station", "Old Town", 40, 120, 9),
        ("Market Square", "Old Town", 24, 55, 14),
        ("Castle Hill", "Old Town", 12, 10, 31),
        ("Ferry Pier", "Waterfront", 30, 70, 17),
        ("Lighthouse", "Waterfront", 14, 12, 44),
        ("Main Library", "Campus", 28, 90, 8),
        ("Botanic Garden", "Campus", 16, 18, 36),
        ("Airport Road", None, 18, 22, 26),
        ("Velodrome", "Campus", 20, 0, 0),
    ]
    stations = [{"id": id, "name": p[0], "district": p[1], "docks": p[2]} for id, p in enumerate(places, start=1)]
    closed = {date(2025, 3, day) for day in (10, 11, 12, 13)} | {date(2025, 4, 21), date(2025, 5, 1)}
    tables: Tables = {"stations": stations, "daily_rides": [], "repairs": [], "weather": []}
    for day in (date(2025, 3, 1) + timedelta(days=n) for n in range(92)):
        rain = round(rng.uniform(1.5, 18), 1) if rng.random() < 0.3 else 0.0
        tables["weather"].append({"day": day, "rain_mm": rain})
        demand = (0.6 if rain else 1) * (1 + 0.2 * (day.month - 3)) * (1, 1, 1.05, 1.1, 1.35, 0.9, 0.7)[day.weekday()]
        for station, (*_, usual_rides, usual_minutes) in enumerate(places, start=1):
            rides = round(usual_rides * demand * rng.uniform(0.7, 1.3))
            if rides and day not in closed:
                minutes = round(usual_minutes * rng.uniform(0.8, 1.2), 1)
                tables["daily_rides"].append(
                    {"day": day, "station_id": station, "rides": rides, "average_minutes": minutes}
                )
            if usual_rides > 12 and rng.random() < 0.06:
                repair = {"station_id": station, "day": day, "cost": dollars(rng.randint(1500, 24000))}
                tables["repairs"].append({"id": len(tables["repairs"]) + 1, **repair})
    return tables


def generate(folder: Path) -> None:
    for make in (helpdesk, billing, bikes):
        (folder / make.__name__).mkdir(parents=True, exist_ok=True)
        for name, rows in make(Random(f"bakeoff {make.__name__}")).items():
            with (folder / make.__name__ / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
                writer.writeheader()
                writer.writerows(rows)


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
