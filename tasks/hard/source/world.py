"""A wholesaler's year: what happened (`facts`), and what its systems recorded (`tables`).

Models see only the tables, so each fault must leave enough evidence in them to undo it.
"""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from itertools import count, product
from random import Random
from types import SimpleNamespace
from zoneinfo import ZoneInfo

DEPOTS = {1: ("Newark", "America/New_York"), 2: ("Chicago", "America/Chicago"), 3: ("Denver", "America/Denver")}
HEAD_OFFICE = 2
POUNDS_A_KILO = 2.20462
NEW_YEAR = date(2025, 1, 1)


class World:
    def __init__(self) -> None:
        self.tables: dict[str, list[dict[str, object]]] = defaultdict(list)
        self.facts: dict[str, list[SimpleNamespace]] = defaultdict(list)

    def record(self, table: str, **row: object) -> int:
        self.tables[table].append(row)
        return len(self.tables[table])

    def numbered(self, table: str, **row: object) -> int:
        return self.record(table, id=len(self.tables[table]) + 1, **row)

    def happen(self, kind: str, **fact: object) -> SimpleNamespace:
        self.facts[kind].append(SimpleNamespace(**fact))
        return self.facts[kind][-1]


def on(month: int, day: int) -> date:
    return date(2025, month, day)


def days(first: date, last: date) -> list[date]:
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def at(day: date, depot: int, minute: int) -> datetime:
    """The instant at which the depot's clock shows that minute of the day."""
    return (datetime.combine(day, time(), ZoneInfo(DEPOTS[depot][1])) + timedelta(minutes=minute)).astimezone(UTC)


def clock(instant: datetime, depot: int | None = None) -> datetime:
    """What the depot's clock shows, or UTC."""
    return instant.astimezone(ZoneInfo(DEPOTS[depot][1]) if depot else UTC).replace(tzinfo=None)


def in_force(history: list[tuple[date, float]], day: date) -> float:
    return max(entry for entry in history if entry[0] <= day)[1]


def customers(world: World, rng: Random) -> None:
    for depot, (name, zone) in DEPOTS.items():
        world.record("depots", id=depot, name=name, time_zone=zone, floor_m2=rng.randrange(2000, 6000, 50))
    streets = (
        "Alder Birch Cedar Dock Elm Ferry Grove Harbor Iron Juniper Kiln Lark Mill North Orchard Pier Quarry Ridge"
    )
    trades = {"Cafe": "cafe", "Roasters": "cafe", "Bistro": "restaurant", "Grill": "restaurant", "Inn": "hotel"}
    names = rng.sample(list(product(streets.split(), trades)), 90)
    accounts = []
    for number, (street, trade) in enumerate(names):
        joined = NEW_YEAR + timedelta(int(rng.random() ** 1.6 * 270))
        opened = [joined + timedelta(n * rng.randint(35, 45)) for n in range(rng.choices([1, 2, 3], [70, 18, 12])[0])]
        customer = world.happen(
            "customers", name=f"{street} {trade}", segment=trades[trade], depot=rng.randint(1, 3), joined=joined,
            left=joined + timedelta(rng.choice([40, 100, 170, 400, 400])), accounts=[], internal=number < 2,
            tax_id=f"{rng.randint(10, 99)}-{rng.randint(1000000, 9999999)}",
        )  # fmt: skip
        for n, day in enumerate(opened):
            name = customer.name + ["", " LLC", " & Co"][len(opened) - 1 - n]
            accounts.append((day, ["Staff canteen", "Sales samples"][number] if customer.internal else name, customer))
            if customer.internal:
                break
    for day, name, customer in sorted(accounts, key=lambda account: account[:2]):
        # Where the tax id was typed without its dash, nobody saw that the business had an account already.
        unnoticed = customer.accounts and name == customer.name and rng.random() < 0.3
        account = world.numbered(
            "customers", name=name, tax_id=customer.tax_id.replace("-", "") if unnoticed else customer.tax_id,
            segment=customer.segment, depot_id=customer.depot, created_on=day,
            account_type="internal" if customer.internal else "trade", credit_limit=rng.randrange(2000, 20000, 500),
        )  # fmt: skip
        if customer.accounts and not unnoticed:
            world.record("account_merges", from_id=customer.accounts[-1][1], into_id=account, merged_on=day)
        customer.accounts.append((day, account))


def catalogue(world: World, rng: Random) -> None:
    ranges = {
        "coffee": ["Espresso beans", "Filter blend", "Decaf beans", "Cold brew"],
        "tea": ["Black tea", "Green tea", "Chai mix"],
        "dairy": ["Whole milk", "Butter", "Cream"],
        "bakery": ["Bread flour", "Cane sugar", "Cocoa", "Yeast"],
    }
    for category, name in [(category, name) for category, names in ranges.items() for name in names]:
        sku, price = f"P{101 + len(world.facts['products'])}", rng.randint(400, 2400)
        prices, packs = [], [(NEW_YEAR, rng.choice([6, 12]))]
        for start in [NEW_YEAR, *sorted(rng.sample(days(on(2, 10), on(11, 20))[::9], 3)), date(2026, 1, 5)]:
            price = round(price * rng.uniform(1.02, 1.1))
            if start > NEW_YEAR and rng.random() < 0.3:
                early = round(price * 1.15) / 100
                world.record("price_list", sku=sku, valid_from=start, price=early, entered_on=start - timedelta(20))
            world.record("price_list", sku=sku, valid_from=start, price=price / 100, entered_on=start - timedelta(6))
            prices.append((start, price / 100))
        if rng.random() < 0.4:
            packs.append((on(rng.randint(4, 9), 15), packs[0][1] - 2))
            world.record("pack_changes", sku=sku, changed_on=packs[1][0], old_units=packs[0][1], new_units=packs[1][1])
        kilos = rng.choice([0.25, 0.5, 1.0, 2.0])
        world.happen("products", sku=sku, name=name, category=category, prices=prices, packs=packs, kilos=kilos)
        world.record(
            "products", sku=sku, name=name, category=category, list_price=price / 100, units_per_case=packs[-1][1],
            unit_weight_kg=kilos,
        )  # fmt: skip
    rng.shuffle(world.tables["price_list"])
    for customer in world.facts["customers"]:
        customer.contracts = {}
        if len(customer.accounts) == 1 and not customer.internal and rng.random() < 0.4:
            for item in rng.sample(world.facts["products"], 4):
                first = customer.joined + timedelta(rng.randint(0, 40))
                last, price = first + timedelta(rng.randint(90, 240)), round(item.prices[0][1] * 0.9, 2)
                customer.contracts[item.sku] = (first, last, price)
                world.record(
                    "contract_prices", customer_id=customer.accounts[0][1], sku=item.sku, first_day=first,
                    last_day=last, price=price,
                )  # fmt: skip


def orders(world: World, rng: Random) -> None:
    numbers: dict[str, int] = defaultdict(int)
    for day in days(NEW_YEAR, on(12, 31)):
        replays = []
        active = [customer for customer in world.facts["customers"] if customer.joined <= day <= customer.left]
        today = []
        for customer in [customer for customer in active if customer.joined == day or rng.random() < 0.075]:
            channel = rng.choice(["web", "web", "edi", "edi", "phone"])
            minute = rng.randrange(8 * 60, 19 * 60) if channel == "phone" else rng.randint(7 * 60, 23 * 60 + 50)
            placed, cancelled = at(day, HEAD_OFFICE, minute) + timedelta(seconds=rng.randrange(60)), rng.random() < 0.07
            today.append(
                world.happen("orders", customer=customer, day=day, channel=channel, placed=placed, cancelled=cancelled)
            )
        for order in sorted(today, key=lambda order: order.placed):
            customer = order.customer
            numbers[customer.name] += 1
            cancelled = "CXL" if order.channel == "edi" and day.month > 6 else "cancelled"
            row = {
                "customer_id": in_force(customer.accounts, day),
                "po_number": f"PO-{numbers[customer.name]:04}",
                "channel": order.channel,
                "placed_at_utc": clock(order.placed, HEAD_OFFICE if order.channel == "phone" else None),
                "status": cancelled if order.cancelled else "confirmed",
            }
            lines = order_lines(world, rng, order)
            order.id = record_order(world, row, lines)
            # The web form, sent twice, made a second order that never shipped.
            if order.channel == "web" and not order.cancelled and rng.random() < 0.04:
                numbers[customer.name] += 1
                again = clock(order.placed + timedelta(seconds=rng.randint(1, 4)))
                record_order(
                    world, row | {"po_number": f"PO-{numbers[customer.name]:04}", "placed_at_utc": again}, lines
                )
            # Twice in the year the EDI link sent its orders again, the second time without the leading zeros.
            if order.channel == "edi" and (on(3, 10) <= day <= on(3, 28) or on(10, 6) <= day <= on(10, 24)):
                replays.append((row | ({"po_number": f"PO-{numbers[customer.name]}"} if day.month > 3 else {}), lines))
        for row, lines in replays:
            record_order(world, row, lines)


def order_lines(world: World, rng: Random, order: SimpleNamespace) -> list[dict[str, object]]:
    order.lines, rows = [], []
    for number, item in enumerate(rng.sample(world.facts["products"], rng.randint(1, 3)), start=1):
        unit = rng.choice(["each", "case"])
        for revision, quantity in enumerate(rng.sample(range(1, 25), 2 if rng.random() < 0.08 else 1), start=1):
            rows.append({"line_no": number, "revision": revision, "sku": item.sku, "quantity": quantity, "unit": unit})
        units = rows[-1]["quantity"] * (in_force(item.packs, order.day) if unit == "case" else 1)
        listed = in_force(item.prices, order.day)
        first, last, agreed = order.customer.contracts.get(item.sku, (date.max, date.max, 0))
        price = agreed if first <= order.day <= last else listed
        order.lines.append(SimpleNamespace(product=item, units=units, price=price, listed=listed))
    return rows


def record_order(world: World, row: dict[str, object], lines: list[dict[str, object]]) -> int:
    order = world.numbered("orders", **row)
    for line in lines:
        world.record("order_lines", order_id=order, **line)
    return order


def shipments(world: World, rng: Random) -> None:
    issued = {name: count() for name in ("Bluejay", "Redline", "Tern")}
    for order in world.facts["orders"]:
        if order.cancelled or order.customer.internal:
            continue
        depot, day = order.customer.depot, order.day + timedelta(1)
        # Tern moved from local time to UTC on 1 July, with nothing on the road.
        carrier = rng.choice(list(issued)[: 2 if on(6, 24) <= day <= on(7, 1) else 3])
        number = next(issued[carrier])
        tracking = f"{carrier[0]}{70000 + (number % 200 if carrier == 'Redline' else number) * 7}"
        sent, promised = at(day, depot, rng.randint(8 * 60, 16 * 60)), at(day + timedelta(2), depot, 15 * 60)
        delivered = at(day + timedelta(rng.choice([1, 2, 2, 2, 3])), depot, rng.randrange(8 * 60 + 1, 19 * 60, 2))
        kilos = sum(line.units * line.product.kilos for line in order.lines)
        world.happen(
            "shipments", order=order, carrier=carrier, depot=depot, day=day, sent=sent, promised=promised,
            delivered=delivered, kilos=kilos,
        )  # fmt: skip
        in_pounds = depot == 3 and on(5, 12) <= day <= on(7, 20)
        row = {
            "order_id": order.id, "depot_id": depot, "carrier": carrier, "tracking_no": tracking,
            "dispatched_at_utc": clock(sent), "promised_by_utc": clock(promised),
            "weight_kg": round(kilos * (POUNDS_A_KILO if in_pounds else 1), 2),
        }  # fmt: skip
        if carrier == "Tern" and rng.random() < 0.05:  # a spoilt label, which was never picked up
            world.numbered("shipments", **row | {"tracking_no": f"T{70000 + next(issued[carrier]) * 7}"})
        world.numbered("shipments", **row)
        zone = depot if carrier == "Redline" or (carrier == "Tern" and day < on(7, 1)) else None
        events = [("picked_up", sent)]
        if not (carrier == "Bluejay" and on(11, 1) <= day <= on(11, 30)):
            events += [("POD" if carrier == "Tern" and day.month > 9 else "delivered", delivered)] * rng.choice(
                [1] * 15 + [2]
            )
        for event, instant in events:
            world.record("carrier_events", tracking_no=tracking, event=event, event_time=clock(instant, zone))
    world.tables["carrier_events"].sort(key=lambda row: row["event_time"])


def purchasing(world: World, rng: Random) -> None:
    rates = {"CAD": [], "EUR": []}
    for currency, rate in (("CAD", 0.72), ("EUR", 1.16)):
        for day in days(date(2024, 12, 30), on(12, 31)):
            if day.weekday() < 5:
                rate = round(rate * rng.uniform(0.998, 1.002), 4)
                rates[currency].append((day, rate))
                world.happen("rates", currency=currency, day=day, rate=rate)
                inverted = currency == "EUR" and on(4, 7) <= day <= on(5, 16)
                world.record(
                    "fx_rates", day=day, currency=currency, usd_per_unit=round(1 / rate, 6) if inverted else rate
                )
    firms = {
        "Altura Coffee": "USD", "Brightwater Dairy": "USD", "Corbel Packaging": "USD", "Dunmore Mills": "USD",
        "Estuary Sugar": "CAD", "Fenwick Tea": "CAD", "Gravina Cacao": "EUR", "Hollis Machines": "EUR",
        "Izamal Vanilla": "MXN",
    }  # fmt: skip
    second_names = {"Brightwater Dairy": "BWD Foods Inc", "Fenwick Tea": "FT Imports Ltd"}
    bills = []
    for name, currency in firms.items():
        tax_id = f"{rng.randint(10, 99)}-{rng.randint(1000000, 9999999)}"
        ids = [world.numbered("suppliers", name=name, tax_id=tax_id, currency=currency)]
        if name in second_names:
            ids.append(world.numbered("suppliers", name=second_names[name], tax_id=tax_id, currency=currency))
        year = days(on(12, 1), on(12, 24)) if currency == "MXN" else days(on(1, 6), on(12, 24))
        for number, day in enumerate(sorted(rng.sample(year, len(year) // 7)), start=rng.randint(100, 800)):
            credit, amount = rng.random() < 0.08, rng.randint(30000, 400000) / 100
            signed = -amount if credit else amount
            dollars = None if currency == "MXN" else signed * in_force(rates.get(currency, [(NEW_YEAR, 1)]), day)
            world.happen("bills", supplier=name, currency=currency, day=day, credit=credit, amount=signed, usd=dollars)
            # Gravina writes the day first, and was read month first wherever that makes a date.
            swapped = name == "Gravina Cacao" and day.day <= 12
            row = {
                "supplier_id": ids[-1] if day.month > 7 else ids[0],
                "bill_no": f"INV-{number:05}",
                "kind": "credit_note" if credit else "invoice",
                "billed_on": on(day.day, day.month) if swapped else day,
                "received_on": day + timedelta(rng.randint(1, 5)),
                "amount": signed if currency == "CAD" else amount,
            }
            bills.append(row)
            if rng.random() < 0.06:
                bills.append(row | {"bill_no": str(number), "received_on": row["received_on"] + timedelta(2)})
    for row in sorted(bills, key=lambda row: row["received_on"]):
        world.numbered("supplier_bills", **row)


def staff(world: World, rng: Random) -> None:
    names = "Ada Boateng,Bo Lindqvist,Cy Marsh,Di Navarro,Eli Oduya,Fay Petrov,Gus Quint,Hal Rahimi,Ivy Sato"
    for number, name in enumerate(names.split(",")):
        depot, nights = number // 3 + 1, number % 3 == 0
        employee = world.numbered("employees", name=name, depot_id=depot, role="night picker" if nights else "picker")
        rates = [(NEW_YEAR, rng.randrange(1900, 2400, 25) / 100)]
        rates.append((rng.choice(days(on(9, 22), on(11, 24))[::7]), rates[0][1] + 1.5))
        for start, rate in rates[1 if name == "Ivy Sato" else 0 :]:
            in_cents = start > NEW_YEAR and number in (1, 4)
            world.record(
                "pay_rates", employee_id=employee, valid_from=start, hourly_rate=rate * (100 if in_cents else 1)
            )
        for day in days(on(9, 1), on(12, 28)):
            if day.weekday() == 6 or (rng.random() < 0.2 and day != on(11, 1)):
                continue
            start = at(day, depot, (21 if nights else 7) * 60 + rng.randrange(0, 60, 15))
            end, rest = start + timedelta(minutes=rng.randrange(450, 600, 15)), rng.choice([30, 45, 60])
            hours = (end - start) / timedelta(hours=1) - rest / 60
            world.happen("shifts", name=name, depot=depot, day=day, hours=hours, rate=in_force(rates, day))
            in_hours = depot == 2 and on(10, 13) <= day <= on(11, 16)
            row = {
                "employee_id": employee, "clock_in_local": clock(start, depot), "clock_out_local": clock(end, depot),
                "break_minutes": rest / 60 if in_hours else rest, "terminal": "gate", "replaces_id": None,
            }  # fmt: skip
            chance = rng.random()
            if chance < 0.04:
                wrong = world.numbered("shifts", **row | {"clock_out_local": clock(end + timedelta(hours=3), depot)})
                row |= {"terminal": "office", "replaces_id": wrong}
            elif chance < 0.08:
                world.numbered("shifts", **row | {"terminal": "dock"})
            world.numbered("shifts", **row)


def electricity(world: World, rng: Random) -> None:
    meters = [
        # depot, parent, unit, multiplier, first day, last day, first reading, usual kWh a day
        (1, None, "kWh", 1, NEW_YEAR, date(2026, 1, 1), 61200, 420),
        (1, 1, "kWh", 1, NEW_YEAR, date(2026, 1, 1), 8300, 130),
        (2, None, "kWh", 10, NEW_YEAR, date(2026, 1, 1), 20450, 560),
        (3, None, "kWh", 1, NEW_YEAR, on(6, 16), 14800, 300),
        (3, None, "MWh", 1, on(6, 16), date(2026, 1, 1), 2150, 300),
    ]
    for depot, parent, unit, multiplier, first, last, dial, usual in meters:
        meter = world.numbered(
            "meters", depot_id=depot, fed_by_meter_id=parent, unit=unit, multiplier=multiplier, installed_on=first
        )
        for day in days(first, last):
            # A digit was mistyped in a few readings; the next one is right again.
            shown = dial % 100_000 + (3000 if day.day == 17 and day.month % 3 == 2 else 0)
            if not (depot == 2 and on(9, 10) <= day <= on(10, 20)):
                reading = shown / 1000 if unit == "MWh" else shown
                world.record("meter_readings", meter_id=meter, read_at=datetime.combine(day, time()), reading=reading)
            step = round(usual * rng.uniform(0.8, 1.2) / multiplier)
            dial += step
            if day < last:
                world.happen("electricity", depot=depot, part=parent is not None, day=day, kwh=step * multiplier)


def chillers(world: World, rng: Random) -> None:
    rooms, swap = ["Dairy room", "Produce room"], on(2, 18)
    for sensor in (0, 1):
        name = f"S{sensor + 1}"
        world.record(
            "sensor_placements", sensor=name, room=rooms[sensor], first_day=NEW_YEAR, last_day=swap - timedelta(1)
        )
        world.record("sensor_placements", sensor=name, room=rooms[1 - sensor], first_day=swap, last_day=None)
        for day, hour in product(days(NEW_YEAR, on(4, 30)), (3, 9, 15, 21)):
            room = rooms[sensor if day < swap else 1 - sensor]
            usual = rng.uniform(1.5, 3.4) + rooms.index(room)
            degrees = round(rng.uniform(5.4, 8.9) if rng.random() < 0.04 else usual, 1)
            fahrenheit = sensor == 0 and on(3, 9) <= day <= on(3, 22)
            value = round(degrees * 1.8 + 32, 2) if fahrenheit else degrees
            if sensor == 0 and on(4, 18) <= day <= on(4, 28):
                value = 3.3  # a stuck probe
            elif (sensor == 1 and on(4, 7) <= day <= on(4, 13)) or rng.random() < 0.015:
                value = -127
            else:
                world.happen("temperatures", room=room, day=day, degrees=degrees)
            world.record(
                "sensor_readings", sensor=name, read_at=datetime.combine(day, time(hour)), temperature=value,
                firmware="2.0" if fahrenheit else "2.1" if sensor == 0 and day > on(3, 22) else "1.4",
            )  # fmt: skip


def rentals(world: World, rng: Random) -> None:
    fees = {"Compact": 60, "Twin": 110, "Barista": 180}
    for customer in world.facts["customers"]:
        if customer.internal or rng.random() < 0.15:
            continue
        month, plan, day = customer.joined.month + 1, None, rng.randint(3, 26)
        while month <= 12:
            plan = rng.choice([other for other in fees if other != plan])
            start, month = on(month, day), month + rng.randint(2, 9)
            end = on(month, day) if month <= 12 else None
            world.happen("rentals", customer=customer, plan=plan, start=start, end=end, fee=fees[plan])
            yearly = end is None and rng.random() < 0.3
            # A running rental was copied to a customer's new account, and left on the old one.
            later = [account for opened, account in customer.accounts if start < opened < (end or date.max)]
            for account in (in_force(customer.accounts, start), *later):
                world.numbered(
                    "machine_rentals", customer_id=account, plan=plan, started_on=start,
                    ended_on=end or (date(1900, 1, 1) if start.month < 7 else None),
                    fee=fees[plan] * (12 if yearly else 1), billed_every="year" if yearly else "month",
                    serial_no=f"M{2000 + 13 * len(world.facts['rentals'])}",
                )  # fmt: skip
            month += rng.choices([0, 2, 12], [55, 15, 30])[0]  # changes plan, comes back later, or leaves
    rows = sorted(world.tables["machine_rentals"], key=lambda row: row["customer_id"])
    world.tables["machine_rentals"] = [row | {"id": number} for number, row in enumerate(rows, start=1)]


def support(world: World, rng: Random) -> None:
    comments = {
        1: ["Useless, still not fixed", "Very poor"], 2: ["Slow and unhelpful", "Not good"], 3: ["It was okay"],
        4: ["Good, thanks", "Helpful"], 5: ["Excellent service", "Could not be better"],
    }  # fmt: skip
    agents = {"Jo Tran": 4.3, "Kit Ueda": 3.9, "Lou Vance": 3.5, "Max Weiss": 3.0}
    opened = [day for day in days(NEW_YEAR, on(12, 31)) for _ in range(rng.randint(1, 3))]
    for ticket, day in enumerate(opened, start=4001):
        agent, channel = rng.choice(list(agents)), rng.choice(["email", "email", "phone", "chat"])
        stars = min(5, max(1, round(rng.gauss(agents[agent], 1)))) if rng.random() < 0.6 else None
        world.happen("tickets", day=day, agent=agent, channel=channel, stars=stars)
        if on(8, 6) <= day <= on(8, 24):
            continue  # lost in an export
        login = agent.lower().replace(" ", ".") if channel == "chat" and day.month > 9 else agent
        world.record("tickets", id=ticket, opened_on=day, channel=channel, agent=login)
        if stars:
            # The SMS form ran from 1 for best in the spring.
            form = "sms" if channel == "phone" else "link"
            score = 6 - stars if form == "sms" and day.month in (4, 5, 6) else stars
            form += "-v1" if day.month < 4 else "-v2" if day.month < 7 else "-v3"
            comment = rng.choice(comments[stars]) if rng.random() < 0.6 else None
            for _ in range(2 if rng.random() < 0.05 else 1):
                world.numbered("survey_responses", ticket_id=ticket, form=form, score=score, comment=comment)


def supplies(world: World, rng: Random) -> None:
    documents = count(5001)
    for item in ("cartons", "ice packs", "pallet wrap"):
        level = 600
        world.record("supply_counts", item=item, counted_at_close_of=date(2024, 12, 31), quantity=level)
        for day in days(NEW_YEAR, on(12, 31)):
            used = received = 0
            if rng.random() < 0.4:
                kind = "receipt" if level < 400 else "issue"
                quantity = rng.randrange(300, 600, 50) if kind == "receipt" else rng.randint(10, 90)
                used, received = (0, quantity) if kind == "receipt" else (quantity, 0)
                sign = -1 if kind == "issue" and day >= on(6, 1) else 1
                row = {"document": f"D{next(documents)}", "item": item, "moved_on": day, "kind": kind}
                if rng.random() < 0.06:
                    wrong = world.numbered("supply_movements", **row, quantity=sign * quantity * 10, voids_id=None)
                    world.numbered("supply_movements", **row | {"kind": "void"}, quantity=0, voids_id=wrong)
                    row["document"] = f"D{next(documents)}"
                for _ in range(2 if on(11, 3) <= day <= on(11, 14) else 1):
                    world.numbered("supply_movements", **row, quantity=sign * quantity, voids_id=None)
            lost = rng.randint(5, 40) if day in (on(3, 31), on(6, 30), on(9, 30)) else 0
            level += received - used - lost
            if lost:
                world.record("supply_counts", item=item, counted_at_close_of=day, quantity=level)
            world.happen("supplies", item=item, day=day, used=used, lost=lost, level=level)


def decoys(world: World, rng: Random) -> None:
    """Tables that look like answers, but are stale, or are plans and quotes."""
    for row in world.tables["orders"][:150]:
        world.record("orders_backup", **row | {"status": "confirmed"})
    for month, (depot, _) in product(range(1, 13), DEPOTS.items()):
        row = {"month": on(month, 1), "depot_id": depot}
        world.record("sales_plan", **row, sales=rng.randrange(20000, 60000, 500), orders=rng.randint(20, 50))
        world.record("energy_budget", **row, kwh=rng.randrange(9000, 18000, 100), cost=rng.randrange(1200, 2600, 50))
        world.record("roster_plan", **row, hours=rng.randrange(480, 600, 10), wages=rng.randrange(10000, 14000, 100))
    for item in world.facts["products"]:
        price = round(item.prices[1][1] * 1.07, 2)
        world.record("price_proposals", sku=item.sku, valid_from=on(7, 1), price=price, decision="rejected")
    for carrier, depot in product(("Bluejay", "Redline", "Tern"), DEPOTS):
        world.record(
            "carrier_tenders", carrier=carrier, depot_id=depot, quoted_hours=rng.choice([36, 48]),
            quoted_on_time_pct=rng.randint(92, 99),
        )  # fmt: skip
    for currency, rate in (("CAD", 0.75), ("EUR", 1.1)):
        world.record("fx_budget_rates", year=2025, currency=currency, usd_per_unit=rate)
    for month in range(1, 13):
        channel, spend = rng.choice(["search", "trade show", "mail"]), rng.randrange(500, 4000, 50)
        world.numbered("campaigns", started_on=on(month, 3), channel=channel, spend=spend)


def make_world() -> World:
    world = World()
    parts = (customers, catalogue, orders, shipments, purchasing, staff, electricity, chillers, rentals, support)
    for part in (*parts, supplies, decoys):
        part(world, Random(f"bakeoff hard {part.__name__}"))
    return world
