-- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
CREATE VIEW accounts AS
SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers;

-- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
-- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
CREATE VIEW placed AS
SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
  if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
  local_time::DATE AS day
FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
  AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10);

-- A price that was entered again for the same day replaces the first.
CREATE VIEW prices AS
SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL;

-- The last revision of each line, in units, by the case size and the price of its day.
CREATE VIEW sold AS
SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
  l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
FROM placed o
JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
JOIN products p ON p.sku = l.sku
LEFT JOIN pack_changes c ON c.sku = l.sku
LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
WHERE NOT o.cancelled;

-- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
-- Where an order has two labels, the first was never picked up.
CREATE VIEW sent AS
SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
  weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
FROM shipments s JOIN depots d ON d.id = s.depot_id
QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id);

-- Pick-ups against dispatches show that Redline reports local time, as Tern did until July.
-- Redline reuses tracking numbers, and POD is proof of delivery.
CREATE VIEW delivered AS
SELECT DISTINCT s.*, if(carrier = 'Redline' OR carrier = 'Tern' AND day < '2025-07-01',
  timezone('UTC', timezone(time_zone, event_time)), event_time) AS delivered_at_utc
FROM sent s JOIN carrier_events e ON e.tracking_no = s.tracking_no AND e.event IN ('delivered', 'POD')
  AND e.event_time BETWEEN dispatched_at_utc AND dispatched_at_utc + INTERVAL 10 DAY;

-- For six weeks the euro is quoted the other way up.
CREATE VIEW rates AS
SELECT day, currency, if(currency = 'EUR' AND usd_per_unit < 1, 1 / usd_per_unit, usd_per_unit) AS rate FROM fx_rates;

-- One tax id is one supplier. Some bills were keyed twice, and some credit notes have no sign.
-- A bill is received within days, so one dated far from then has its day and month swapped.
CREATE VIEW billed AS
SELECT first.name AS supplier, s.currency, kind, abs(amount) * if(kind = 'credit_note', -1, 1) AS amount,
  if(received_on - billed_on BETWEEN 0 AND 10, billed_on, make_date(2025, day(billed_on), month(billed_on))) AS day
FROM supplier_bills b JOIN suppliers s ON s.id = b.supplier_id
JOIN (SELECT tax_id, arg_min(name, id) AS name FROM suppliers GROUP BY 1) first ON first.tax_id = s.tax_id
QUALIFY row_number() OVER (PARTITION BY s.tax_id, regexp_extract(bill_no, '\d+')::INT ORDER BY b.id) = 1;

-- Weekends have no rate of their own.
CREATE VIEW spent AS
SELECT b.*, amount * if(b.currency = 'USD', 1, rate) AS usd
FROM billed b ASOF LEFT JOIN rates r ON r.currency = b.currency AND r.day <= b.day;

-- Some shifts were replaced and some punched twice. For five weeks Chicago's breaks are in hours.
-- The clocks went back during one night shift.
CREATE VIEW worked AS
SELECT DISTINCT employee_id, e.name, d.name AS depot, clock_in_local::DATE AS day,
  (epoch(timezone(time_zone, clock_out_local)) - epoch(timezone(time_zone, clock_in_local))) / 3600
  - if(break_minutes <= 1, break_minutes, break_minutes / 60) AS hours
FROM shifts s JOIN employees e ON e.id = employee_id JOIN depots d ON d.id = e.depot_id
WHERE s.id NOT IN (SELECT replaces_id FROM shifts WHERE replaces_id IS NOT NULL);

-- Two rates were entered in cents.
CREATE VIEW paid AS
SELECT w.*, if(hourly_rate > 1000, hourly_rate / 100, hourly_rate) AS rate
FROM worked w ASOF LEFT JOIN pay_rates r ON r.employee_id = w.employee_id AND r.valid_from <= w.day;

-- Dials roll over at 100,000. A mistyped reading cancels out the next day, so a fall is kept.
CREATE VIEW drawn AS
SELECT d.name AS depot, fed_by_meter_id IS NOT NULL AS part, day,
  if(step < -50000, step + 100000, step) * multiplier * if(unit = 'MWh', 1000, 1) AS kwh
FROM (SELECT meter_id, read_at::DATE AS day, lead(reading) OVER (PARTITION BY meter_id ORDER BY read_at) - reading AS step
  FROM meter_readings) JOIN meters m ON m.id = meter_id JOIN depots d ON d.id = depot_id;

-- The sensors changed rooms. Firmware 2.0 reports Fahrenheit, -127 is an error, and S1 stuck for 11 days.
CREATE VIEW chilled AS
SELECT room, read_at::DATE AS day, if(firmware::DOUBLE = 2, (temperature - 32) / 1.8, temperature) AS degrees
FROM sensor_readings r JOIN sensor_placements p
  ON p.sensor = r.sensor AND read_at::DATE BETWEEN first_day AND coalesce(last_day, DATE '9999-12-31')
WHERE temperature <> -127 AND NOT (r.sensor = 'S1' AND read_at::DATE BETWEEN '2025-04-18' AND '2025-04-28');

-- An end in 1900 means none. Some machines are on two of a customer's accounts.
CREATE VIEW rented AS
SELECT DISTINCT customer, serial_no, plan, started_on, if(ended_on > started_on, ended_on, DATE '9999-12-31') AS ended_on,
  fee / if(billed_every = 'year', 12, 1) AS monthly_fee
FROM machine_rentals r JOIN accounts a ON a.id = r.customer_id;

-- Some responses came twice. The comments show that form sms-v2 ran from 1 for best. Chat gives agents' logins.
CREATE VIEW rated AS
SELECT DISTINCT t.id, opened_on AS day, channel, if(form = 'sms-v2', 6 - score, score) AS stars,
  (SELECT min(agent) FROM tickets n WHERE lower(n.agent) = replace(lower(t.agent), '.', ' ')) AS agent
FROM tickets t LEFT JOIN survey_responses r ON r.ticket_id = t.id;

-- Issues are negative only from June. Some entries were voided, and two weeks were loaded twice.
CREATE VIEW moved AS
SELECT DISTINCT document, item, moved_on AS day, kind, abs(quantity) * if(kind = 'issue', -1, 1) AS change
FROM supply_movements
WHERE kind <> 'void' AND id NOT IN (SELECT voids_id FROM supply_movements WHERE voids_id IS NOT NULL);
