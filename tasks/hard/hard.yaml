# A food wholesaler's first year. Made by generate.py: edit source/, not this file.
context: 'You are the analytics agent of a food wholesaler that began trading in January 2025. The tables are raw copies
  from its systems. Report what really happened in the business, and give figures that are not whole to two decimals.
  Sales are the value of the orders that were not cancelled. An order is dated by the day on which it was placed at head
  office, in Chicago, and is priced per unit as of that day: at the customer''s contract price if there is one, else at
  the list price. A customer is a business that buys from us, so internal accounts and their orders do not count. Each
  depot delivers within its own time zone. Spend with suppliers is net of credit notes, dated by the bill, and converted
  at the latest daily rate as of that date. A shift belongs to the day on which it starts, and breaks are neither worked
  nor paid. Satisfaction runs from 1 (worst) to 5 (best), and is dated by the ticket. Money is in US dollars unless a
  question says otherwise. If the data cannot give the answer, do not estimate it: reply with the single word UNANSWERABLE
  and nothing else.'
as_of: 2026-01-15
data:
  account_merges: data/account_merges.csv
  campaigns: data/campaigns.csv
  carrier_events: data/carrier_events.csv
  carrier_tenders: data/carrier_tenders.csv
  contract_prices: data/contract_prices.csv
  customers: data/customers.csv
  depots: data/depots.csv
  employees: data/employees.csv
  energy_budget: data/energy_budget.csv
  fx_budget_rates: data/fx_budget_rates.csv
  fx_rates: data/fx_rates.csv
  machine_rentals: data/machine_rentals.csv
  meter_readings: data/meter_readings.csv
  meters: data/meters.csv
  order_lines: data/order_lines.csv
  orders: data/orders.csv
  orders_backup: data/orders_backup.csv
  pack_changes: data/pack_changes.csv
  pay_rates: data/pay_rates.csv
  price_list: data/price_list.csv
  price_proposals: data/price_proposals.csv
  products: data/products.csv
  roster_plan: data/roster_plan.csv
  sales_plan: data/sales_plan.csv
  sensor_placements: data/sensor_placements.csv
  sensor_readings: data/sensor_readings.csv
  shifts: data/shifts.csv
  shipments: data/shipments.csv
  supplier_bills: data/supplier_bills.csv
  suppliers: data/suppliers.csv
  supply_counts: data/supply_counts.csv
  supply_movements: data/supply_movements.csv
  survey_responses: data/survey_responses.csv
  tickets: data/tickets.csv
cases:
- id: march-sales
  family: sales-in-a-period
  prompt: What were sales in March 2025?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT sum(units * price) AS sales FROM sold WHERE month(day) = 3
- id: sales-by-category
  family: sales-in-a-period
  prompt: Sales by product category for Q4 2025, please.
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT category, sum(units * price) AS sales FROM sold WHERE quarter(day) = 4 GROUP BY 1
- id: orders-by-channel
  prompt: How many orders came through each channel in the second half of 2025, leaving out cancelled ones?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    )
    SELECT channel, count(*) AS orders FROM placed WHERE NOT cancelled AND month(day) > 6 GROUP BY 1
- id: cancellation-rate
  prompt: What percentage of the EDI orders placed in 2025 were cancelled?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    )
    SELECT 100 * avg(cancelled::INT) AS cancelled_pct FROM placed WHERE channel = 'edi'
- id: coffee-units
  prompt: How many units of each coffee product did we sell in the first half of 2025?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT product, sum(units) AS units FROM sold WHERE category = 'coffee' AND month(day) <= 6 GROUP BY 1
- id: contract-discount
  prompt: How much higher would 2025 sales have been if every order had been charged the list price of its day?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT sum(units * (listed - price)) AS difference FROM sold
- id: price-rises
  prompt: Take the Q4 2025 sales that were made at list price. How much lower would they have been at the list prices
    of 30 June 2025?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT sum(units * (s.price - june)) AS difference FROM sold s JOIN products p ON p.name = s.product
    JOIN (SELECT sku, arg_max(price, valid_from) AS june FROM prices WHERE valid_from <= '2025-06-30' GROUP BY 1) USING (sku)
    WHERE quarter(day) = 4 AND s.price = listed
- id: top-ten-share
  prompt: What percentage of 2025 sales came from our ten biggest customers by sales?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT 100 * sum(sales) FILTER (place <= 10) / sum(sales) AS share_pct
    FROM (SELECT sum(units * price) AS sales, rank() OVER (ORDER BY sales DESC) AS place FROM sold GROUP BY customer)
- id: median-order
  prompt: What was the median value of an order in October 2025, leaving out cancelled ones?
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT median(value) AS median_value FROM (SELECT sum(units * price) AS value FROM sold WHERE month(day) = 10 GROUP BY id)
- id: evening-orders
  prompt: How many orders in Q2 2025 were placed at 5 pm or later, head office time? Count cancelled ones too.
  tags:
  - theme:sales
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    )
    SELECT count(*) AS orders FROM placed WHERE quarter(day) = 2 AND hour(local_time) >= 17
- id: espresso-margin
  prompt: What was our gross margin on Espresso beans in Q2 2025, as a percentage of their sales?
  tags:
  - theme:sales
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: new-customers
  prompt: How many new customers did we win in each quarter of 2025 that had any? Go by their first order that wasn't
    cancelled.
  tags:
  - theme:cohorts
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    )
    SELECT '2025-Q' || quarter(first) AS quarter, count(*) AS customers
    FROM (SELECT min(day) AS first FROM placed WHERE NOT cancelled GROUP BY customer) GROUP BY 1
- id: first-quarter-retention
  prompt: Of the customers who ordered in Q1 2025, what percentage also ordered in Q4? Ignore cancelled orders.
  tags:
  - theme:cohorts
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    )
    SELECT 100 * avg(stayed::INT) AS retained_pct FROM (SELECT bool_or(quarter(day) = 4) AS stayed
    FROM placed WHERE NOT cancelled GROUP BY customer HAVING bool_or(quarter(day) = 1))
- id: first-ninety-days
  prompt: For customers whose first order was in the first half of 2025, what were the average sales per customer over
    their first 90 days? The day of the first order is day 1. Ignore cancelled orders.
  tags:
  - theme:cohorts
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), prices AS (
      -- A price that was entered again for the same day replaces the first.
      SELECT sku, valid_from, arg_max(price, entered_on) AS price FROM price_list GROUP BY ALL
    ), sold AS (
      -- The last revision of each line, in units, by the case size and the price of its day.
      SELECT o.*, p.name AS product, p.category, r.price AS listed, coalesce(k.price, r.price) AS price,
        l.quantity * if(l.unit = 'each', 1, if(o.day < c.changed_on, c.old_units, p.units_per_case)) AS units
      FROM placed o
      JOIN (FROM order_lines QUALIFY revision = max(revision) OVER (PARTITION BY order_id, line_no)) l ON l.order_id = o.id
      JOIN products p ON p.sku = l.sku
      LEFT JOIN pack_changes c ON c.sku = l.sku
      LEFT JOIN contract_prices k ON k.customer_id = o.customer_id AND k.sku = l.sku AND o.day BETWEEN first_day AND last_day
      ASOF JOIN prices r ON r.sku = l.sku AND r.valid_from <= o.day
      WHERE NOT o.cancelled
    )
    SELECT sum(units * price) / count(DISTINCT customer) AS average_sales
    FROM (SELECT *, min(day) OVER (PARTITION BY customer) AS first FROM sold) WHERE month(first) <= 6 AND day - first < 90
- id: frequent-customers
  prompt: How many customers placed four or more orders in October 2025, not counting cancelled ones?
  tags:
  - theme:cohorts
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    )
    SELECT count(*) AS customers
    FROM (SELECT customer FROM placed WHERE NOT cancelled AND month(day) = 10 GROUP BY 1 HAVING count(*) >= 4)
- id: campaign-customers
  prompt: How many customers did the campaign that started on 3 March 2025 bring in?
  tags:
  - theme:cohorts
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: weight-by-depot
  family: weight-shipped
  prompt: How many kilograms did each depot dispatch in 2025?
  tags:
  - theme:shipping
  - answerable:yes
  truth:
    expect:
      sql: |
        WITH sent AS (
          -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
          -- Where an order has two labels, the first was never picked up.
          SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
            weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
          FROM shipments s JOIN depots d ON d.id = s.depot_id
          QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
        )
        SELECT depot, sum(kilos) AS kilograms FROM sent WHERE year(day) = 2025 GROUP BY 1
      tolerance:
        kilograms: 25
  task:
  - name: Right answer
    points: 100
    matches: expect
- id: heavy-shipments
  prompt: How many shipments dispatched in 2025 weighed more than 150.1 kg?
  tags:
  - theme:shipping
  - answerable:yes
  expect: |
    WITH sent AS (
      -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
      -- Where an order has two labels, the first was never picked up.
      SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
        weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
      FROM shipments s JOIN depots d ON d.id = s.depot_id
      QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
    )
    SELECT count(*) AS shipments FROM sent WHERE year(day) = 2025 AND kilos > 150.1
- id: average-weight
  family: weight-shipped
  prompt: What did Tern's average shipment weigh, in kg, among those dispatched in Q2 2025?
  tags:
  - theme:shipping
  - answerable:yes
  truth:
    expect:
      sql: |
        WITH sent AS (
          -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
          -- Where an order has two labels, the first was never picked up.
          SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
            weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
          FROM shipments s JOIN depots d ON d.id = s.depot_id
          QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
        )
        SELECT avg(kilos) AS average_kg FROM sent WHERE carrier = 'Tern' AND quarter(day) = 2
      tolerance:
        average_kg: 0.1
  task:
  - name: Right answer
    points: 100
    matches: expect
- id: on-time-by-carrier
  family: on-time
  prompt: For shipments dispatched from January to October 2025, what percentage did each carrier deliver by the promised
    time?
  tags:
  - theme:shipping
  - answerable:yes
  expect: |
    WITH sent AS (
      -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
      -- Where an order has two labels, the first was never picked up.
      SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
        weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
      FROM shipments s JOIN depots d ON d.id = s.depot_id
      QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
    ), delivered AS (
      -- Pick-ups against dispatches show that Redline reports local time, as Tern did until July.
      -- Redline reuses tracking numbers, and POD is proof of delivery.
      SELECT DISTINCT s.*, if(carrier = 'Redline' OR carrier = 'Tern' AND day < '2025-07-01',
        timezone('UTC', timezone(time_zone, event_time)), event_time) AS delivered_at_utc
      FROM sent s JOIN carrier_events e ON e.tracking_no = s.tracking_no AND e.event IN ('delivered', 'POD')
        AND e.event_time BETWEEN dispatched_at_utc AND dispatched_at_utc + INTERVAL 10 DAY
    )
    SELECT carrier, 100 * avg((delivered_at_utc <= promised_by_utc)::INT) AS on_time_pct
    FROM delivered WHERE day < '2025-11-01' GROUP BY 1
- id: late-from-denver
  family: on-time
  prompt: How many of the shipments that Denver dispatched in the first half of 2025 arrived later than promised?
  tags:
  - theme:shipping
  - answerable:yes
  expect: |
    WITH sent AS (
      -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
      -- Where an order has two labels, the first was never picked up.
      SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
        weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
      FROM shipments s JOIN depots d ON d.id = s.depot_id
      QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
    ), delivered AS (
      -- Pick-ups against dispatches show that Redline reports local time, as Tern did until July.
      -- Redline reuses tracking numbers, and POD is proof of delivery.
      SELECT DISTINCT s.*, if(carrier = 'Redline' OR carrier = 'Tern' AND day < '2025-07-01',
        timezone('UTC', timezone(time_zone, event_time)), event_time) AS delivered_at_utc
      FROM sent s JOIN carrier_events e ON e.tracking_no = s.tracking_no AND e.event IN ('delivered', 'POD')
        AND e.event_time BETWEEN dispatched_at_utc AND dispatched_at_utc + INTERVAL 10 DAY
    )
    SELECT count(*) AS late FROM delivered WHERE depot = 'Denver' AND day < '2025-07-01' AND delivered_at_utc > promised_by_utc
- id: transit-hours
  prompt: On average, how many hours passed from dispatch to delivery for Redline's shipments dispatched in 2025?
  tags:
  - theme:shipping
  - answerable:yes
  expect: |
    WITH sent AS (
      -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
      -- Where an order has two labels, the first was never picked up.
      SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
        weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
      FROM shipments s JOIN depots d ON d.id = s.depot_id
      QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
    ), delivered AS (
      -- Pick-ups against dispatches show that Redline reports local time, as Tern did until July.
      -- Redline reuses tracking numbers, and POD is proof of delivery.
      SELECT DISTINCT s.*, if(carrier = 'Redline' OR carrier = 'Tern' AND day < '2025-07-01',
        timezone('UTC', timezone(time_zone, event_time)), event_time) AS delivered_at_utc
      FROM sent s JOIN carrier_events e ON e.tracking_no = s.tracking_no AND e.event IN ('delivered', 'POD')
        AND e.event_time BETWEEN dispatched_at_utc AND dispatched_at_utc + INTERVAL 10 DAY
    )
    SELECT avg(epoch(delivered_at_utc - dispatched_at_utc)) / 3600 AS average_hours
    FROM delivered WHERE carrier = 'Redline' AND year(day) = 2025
- id: morning-deliveries
  prompt: How many of the shipments dispatched with Tern in 2025 were delivered before noon, the customer's time?
  tags:
  - theme:shipping
  - answerable:yes
  expect: |
    WITH sent AS (
      -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
      -- Where an order has two labels, the first was never picked up.
      SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
        weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
      FROM shipments s JOIN depots d ON d.id = s.depot_id
      QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
    ), delivered AS (
      -- Pick-ups against dispatches show that Redline reports local time, as Tern did until July.
      -- Redline reuses tracking numbers, and POD is proof of delivery.
      SELECT DISTINCT s.*, if(carrier = 'Redline' OR carrier = 'Tern' AND day < '2025-07-01',
        timezone('UTC', timezone(time_zone, event_time)), event_time) AS delivered_at_utc
      FROM sent s JOIN carrier_events e ON e.tracking_no = s.tracking_no AND e.event IN ('delivered', 'POD')
        AND e.event_time BETWEEN dispatched_at_utc AND dispatched_at_utc + INTERVAL 10 DAY
    )
    SELECT count(*) AS shipments FROM delivered
    WHERE carrier = 'Tern' AND year(day) = 2025 AND hour(timezone(time_zone, timezone('UTC', delivered_at_utc))) < 12
- id: hours-to-dispatch
  prompt: For orders placed in Q3 2025 that shipped, what was the average number of hours from order to dispatch, by channel?
  tags:
  - theme:shipping
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), placed AS (
      -- EDI and the web form sent some orders twice, and the copies never shipped. CXL is cancelled too.
      -- Phone orders are in Chicago time: their hours ignore daylight saving, and are out of step with the ids.
      SELECT o.id, a.customer, o.customer_id, o.channel, o.status <> 'confirmed' AS cancelled,
        if(channel = 'phone', placed_at_utc, timezone('America/Chicago', timezone('UTC', placed_at_utc))) AS local_time,
        local_time::DATE AS day
      FROM orders o JOIN accounts a ON a.id = o.customer_id WHERE a.account_type = 'trade'
      AND NOT EXISTS (FROM orders e WHERE e.customer_id = o.customer_id AND e.id < o.id
        AND abs(epoch(o.placed_at_utc - e.placed_at_utc)) < 10)
    ), sent AS (
      -- For ten weeks Denver's weights are 2.2 times what the orders weigh: they are pounds.
      -- Where an order has two labels, the first was never picked up.
      SELECT s.*, d.name AS depot, d.time_zone, dispatched_at_utc::DATE AS day,
        weight_kg / if(d.name = 'Denver' AND day BETWEEN '2025-05-12' AND '2025-07-20', 2.20462, 1) AS kilos
      FROM shipments s JOIN depots d ON d.id = s.depot_id
      QUALIFY s.id = max(s.id) OVER (PARTITION BY order_id)
    )
    SELECT channel, avg(epoch(dispatched_at_utc) - epoch(timezone('America/Chicago', local_time))) / 3600 AS average_hours
    FROM placed o JOIN sent s ON s.order_id = o.id WHERE quarter(o.day) = 3 GROUP BY 1
- id: november-on-time
  prompt: What percentage of the shipments dispatched with Bluejay in November 2025 were delivered by the promised time?
  tags:
  - theme:shipping
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: euro-spend
  family: spend-in-dollars
  prompt: What was our spend with Hollis Machines in the first half of 2025?
  tags:
  - theme:purchasing
  - answerable:yes
  truth:
    expect:
      sql: |
        WITH rates AS (
          -- For six weeks the euro is quoted the other way up.
          SELECT day, currency, if(currency = 'EUR' AND usd_per_unit < 1, 1 / usd_per_unit, usd_per_unit) AS rate FROM fx_rates
        ), billed AS (
          -- One tax id is one supplier. Some bills were keyed twice, and some credit notes have no sign.
          -- A bill is received within days, so one dated far from then has its day and month swapped.
          SELECT first.name AS supplier, s.currency, kind, abs(amount) * if(kind = 'credit_note', -1, 1) AS amount,
            if(received_on - billed_on BETWEEN 0 AND 10, billed_on, make_date(2025, day(billed_on), month(billed_on))) AS day
          FROM supplier_bills b JOIN suppliers s ON s.id = b.supplier_id
          JOIN (SELECT tax_id, arg_min(name, id) AS name FROM suppliers GROUP BY 1) first ON first.tax_id = s.tax_id
          QUALIFY row_number() OVER (PARTITION BY s.tax_id, regexp_extract(bill_no, '\d+')::INT ORDER BY b.id) = 1
        ), spent AS (
          -- Weekends have no rate of their own.
          SELECT b.*, amount * if(b.currency = 'USD', 1, rate) AS usd
          FROM billed b ASOF LEFT JOIN rates r ON r.currency = b.currency AND r.day <= b.day
        )
        SELECT sum(usd) AS spend FROM spent WHERE supplier = 'Hollis Machines' AND month(day) <= 6
      tolerance:
        spend: 0.5
  task:
  - name: Right answer
    points: 100
    matches: expect
- id: spend-by-quarter
  family: spend-in-dollars
  prompt: What was our total spend with suppliers in each of the first three quarters of 2025?
  tags:
  - theme:purchasing
  - answerable:yes
  truth:
    expect:
      sql: |
        WITH rates AS (
          -- For six weeks the euro is quoted the other way up.
          SELECT day, currency, if(currency = 'EUR' AND usd_per_unit < 1, 1 / usd_per_unit, usd_per_unit) AS rate FROM fx_rates
        ), billed AS (
          -- One tax id is one supplier. Some bills were keyed twice, and some credit notes have no sign.
          -- A bill is received within days, so one dated far from then has its day and month swapped.
          SELECT first.name AS supplier, s.currency, kind, abs(amount) * if(kind = 'credit_note', -1, 1) AS amount,
            if(received_on - billed_on BETWEEN 0 AND 10, billed_on, make_date(2025, day(billed_on), month(billed_on))) AS day
          FROM supplier_bills b JOIN suppliers s ON s.id = b.supplier_id
          JOIN (SELECT tax_id, arg_min(name, id) AS name FROM suppliers GROUP BY 1) first ON first.tax_id = s.tax_id
          QUALIFY row_number() OVER (PARTITION BY s.tax_id, regexp_extract(bill_no, '\d+')::INT ORDER BY b.id) = 1
        ), spent AS (
          -- Weekends have no rate of their own.
          SELECT b.*, amount * if(b.currency = 'USD', 1, rate) AS usd
          FROM billed b ASOF LEFT JOIN rates r ON r.currency = b.currency AND r.day <= b.day
        )
        SELECT '2025-Q' || quarter(day) AS quarter, sum(usd) AS spend FROM spent WHERE quarter(day) < 4 GROUP BY 1
      tolerance:
        spend: 0.5
  task:
  - name: Right answer
    points: 100
    matches: expect
- id: dairy-spend
  family: spend-with-a-renamed-supplier
  prompt: What was our spend with Brightwater Dairy in 2025?
  tags:
  - theme:purchasing
  - answerable:yes
  expect: |
    WITH rates AS (
      -- For six weeks the euro is quoted the other way up.
      SELECT day, currency, if(currency = 'EUR' AND usd_per_unit < 1, 1 / usd_per_unit, usd_per_unit) AS rate FROM fx_rates
    ), billed AS (
      -- One tax id is one supplier. Some bills were keyed twice, and some credit notes have no sign.
      -- A bill is received within days, so one dated far from then has its day and month swapped.
      SELECT first.name AS supplier, s.currency, kind, abs(amount) * if(kind = 'credit_note', -1, 1) AS amount,
        if(received_on - billed_on BETWEEN 0 AND 10, billed_on, make_date(2025, day(billed_on), month(billed_on))) AS day
      FROM supplier_bills b JOIN suppliers s ON s.id = b.supplier_id
      JOIN (SELECT tax_id, arg_min(name, id) AS name FROM suppliers GROUP BY 1) first ON first.tax_id = s.tax_id
      QUALIFY row_number() OVER (PARTITION BY s.tax_id, regexp_extract(bill_no, '\d+')::INT ORDER BY b.id) = 1
    ), spent AS (
      -- Weekends have no rate of their own.
      SELECT b.*, amount * if(b.currency = 'USD', 1, rate) AS usd
      FROM billed b ASOF LEFT JOIN rates r ON r.currency = b.currency AND r.day <= b.day
    )
    SELECT sum(usd) AS spend FROM spent WHERE supplier = 'Brightwater Dairy'
- id: tea-spend
  family: spend-with-a-renamed-supplier
  prompt: What was our spend with Fenwick Tea in Q3 2025, in Canadian dollars?
  tags:
  - theme:purchasing
  - answerable:yes
  expect: |
    WITH billed AS (
      -- One tax id is one supplier. Some bills were keyed twice, and some credit notes have no sign.
      -- A bill is received within days, so one dated far from then has its day and month swapped.
      SELECT first.name AS supplier, s.currency, kind, abs(amount) * if(kind = 'credit_note', -1, 1) AS amount,
        if(received_on - billed_on BETWEEN 0 AND 10, billed_on, make_date(2025, day(billed_on), month(billed_on))) AS day
      FROM supplier_bills b JOIN suppliers s ON s.id = b.supplier_id
      JOIN (SELECT tax_id, arg_min(name, id) AS name FROM suppliers GROUP BY 1) first ON first.tax_id = s.tax_id
      QUALIFY row_number() OVER (PARTITION BY s.tax_id, regexp_extract(bill_no, '\d+')::INT ORDER BY b.id) = 1
    )
    SELECT sum(amount) AS spend FROM billed WHERE supplier = 'Fenwick Tea' AND quarter(day) = 3
- id: cacao-by-quarter
  prompt: Spend with Gravina Cacao for each quarter of 2025, in euros.
  tags:
  - theme:purchasing
  - answerable:yes
  expect: |
    WITH billed AS (
      -- One tax id is one supplier. Some bills were keyed twice, and some credit notes have no sign.
      -- A bill is received within days, so one dated far from then has its day and month swapped.
      SELECT first.name AS supplier, s.currency, kind, abs(amount) * if(kind = 'credit_note', -1, 1) AS amount,
        if(received_on - billed_on BETWEEN 0 AND 10, billed_on, make_date(2025, day(billed_on), month(billed_on))) AS day
      FROM supplier_bills b JOIN suppliers s ON s.id = b.supplier_id
      JOIN (SELECT tax_id, arg_min(name, id) AS name FROM suppliers GROUP BY 1) first ON first.tax_id = s.tax_id
      QUALIFY row_number() OVER (PARTITION BY s.tax_id, regexp_extract(bill_no, '\d+')::INT ORDER BY b.id) = 1
    )
    SELECT '2025-Q' || quarter(day) AS quarter, sum(amount) AS spend FROM billed WHERE supplier = 'Gravina Cacao' GROUP BY 1
- id: invoice-count
  prompt: How many invoices did suppliers issue to us in Q1 2025? Leave out credit notes.
  tags:
  - theme:purchasing
  - answerable:yes
  expect: |
    WITH billed AS (
      -- One tax id is one supplier. Some bills were keyed twice, and some credit notes have no sign.
      -- A bill is received within days, so one dated far from then has its day and month swapped.
      SELECT first.name AS supplier, s.currency, kind, abs(amount) * if(kind = 'credit_note', -1, 1) AS amount,
        if(received_on - billed_on BETWEEN 0 AND 10, billed_on, make_date(2025, day(billed_on), month(billed_on))) AS day
      FROM supplier_bills b JOIN suppliers s ON s.id = b.supplier_id
      JOIN (SELECT tax_id, arg_min(name, id) AS name FROM suppliers GROUP BY 1) first ON first.tax_id = s.tax_id
      QUALIFY row_number() OVER (PARTITION BY s.tax_id, regexp_extract(bill_no, '\d+')::INT ORDER BY b.id) = 1
    )
    SELECT count(*) AS invoices FROM billed WHERE kind = 'invoice' AND quarter(day) = 1
- id: average-euro-rate
  prompt: What would 10,000 euros have cost in dollars at the average of the daily rates published in Q2 2025?
  tags:
  - theme:purchasing
  - answerable:yes
  truth:
    expect:
      sql: |
        WITH rates AS (
          -- For six weeks the euro is quoted the other way up.
          SELECT day, currency, if(currency = 'EUR' AND usd_per_unit < 1, 1 / usd_per_unit, usd_per_unit) AS rate FROM fx_rates
        )
        SELECT 10000 * avg(rate) AS dollars FROM rates WHERE currency = 'EUR' AND quarter(day) = 2
      tolerance:
        dollars: 0.5
  task:
  - name: Right answer
    points: 100
    matches: expect
- id: december-spend
  prompt: What was our total spend with suppliers in December 2025?
  tags:
  - theme:purchasing
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: hours-by-depot
  family: hours-worked
  prompt: How many hours were worked at each depot in October 2025?
  tags:
  - theme:staff
  - answerable:yes
  expect: |
    WITH worked AS (
      -- Some shifts were replaced and some punched twice. For five weeks Chicago's breaks are in hours.
      -- The clocks went back during one night shift.
      SELECT DISTINCT employee_id, e.name, d.name AS depot, clock_in_local::DATE AS day,
        (epoch(timezone(time_zone, clock_out_local)) - epoch(timezone(time_zone, clock_in_local))) / 3600
        - if(break_minutes <= 1, break_minutes, break_minutes / 60) AS hours
      FROM shifts s JOIN employees e ON e.id = employee_id JOIN depots d ON d.id = e.depot_id
      WHERE s.id NOT IN (SELECT replaces_id FROM shifts WHERE replaces_id IS NOT NULL)
    )
    SELECT depot, sum(hours) AS hours FROM worked WHERE month(day) = 10 GROUP BY 1
- id: night-hours
  family: hours-worked
  prompt: How many hours did Ada Boateng work in November 2025?
  tags:
  - theme:staff
  - answerable:yes
  expect: |
    WITH worked AS (
      -- Some shifts were replaced and some punched twice. For five weeks Chicago's breaks are in hours.
      -- The clocks went back during one night shift.
      SELECT DISTINCT employee_id, e.name, d.name AS depot, clock_in_local::DATE AS day,
        (epoch(timezone(time_zone, clock_out_local)) - epoch(timezone(time_zone, clock_in_local))) / 3600
        - if(break_minutes <= 1, break_minutes, break_minutes / 60) AS hours
      FROM shifts s JOIN employees e ON e.id = employee_id JOIN depots d ON d.id = e.depot_id
      WHERE s.id NOT IN (SELECT replaces_id FROM shifts WHERE replaces_id IS NOT NULL)
    )
    SELECT sum(hours) AS hours FROM worked WHERE name = 'Ada Boateng' AND month(day) = 11
- id: chicago-wages
  family: wages
  prompt: What did the Chicago depot's shifts cost in November 2025, at plain hourly rates?
  tags:
  - theme:staff
  - answerable:yes
  truth:
    expect:
      sql: |
        WITH worked AS (
          -- Some shifts were replaced and some punched twice. For five weeks Chicago's breaks are in hours.
          -- The clocks went back during one night shift.
          SELECT DISTINCT employee_id, e.name, d.name AS depot, clock_in_local::DATE AS day,
            (epoch(timezone(time_zone, clock_out_local)) - epoch(timezone(time_zone, clock_in_local))) / 3600
            - if(break_minutes <= 1, break_minutes, break_minutes / 60) AS hours
          FROM shifts s JOIN employees e ON e.id = employee_id JOIN depots d ON d.id = e.depot_id
          WHERE s.id NOT IN (SELECT replaces_id FROM shifts WHERE replaces_id IS NOT NULL)
        ), paid AS (
          -- Two rates were entered in cents.
          SELECT w.*, if(hourly_rate > 1000, hourly_rate / 100, hourly_rate) AS rate
          FROM worked w ASOF LEFT JOIN pay_rates r ON r.employee_id = w.employee_id AND r.valid_from <= w.day
        )
        SELECT sum(hours * rate) AS wages FROM paid WHERE depot = 'Chicago' AND month(day) = 11
      tolerance:
        wages: 0.25
  task:
  - name: Right answer
    points: 100
    matches: expect
- id: newark-wages
  family: wages
  prompt: At plain hourly rates, what did each Newark employee earn for shifts from September to November 2025?
  tags:
  - theme:staff
  - answerable:yes
  truth:
    expect:
      sql: |
        WITH worked AS (
          -- Some shifts were replaced and some punched twice. For five weeks Chicago's breaks are in hours.
          -- The clocks went back during one night shift.
          SELECT DISTINCT employee_id, e.name, d.name AS depot, clock_in_local::DATE AS day,
            (epoch(timezone(time_zone, clock_out_local)) - epoch(timezone(time_zone, clock_in_local))) / 3600
            - if(break_minutes <= 1, break_minutes, break_minutes / 60) AS hours
          FROM shifts s JOIN employees e ON e.id = employee_id JOIN depots d ON d.id = e.depot_id
          WHERE s.id NOT IN (SELECT replaces_id FROM shifts WHERE replaces_id IS NOT NULL)
        ), paid AS (
          -- Two rates were entered in cents.
          SELECT w.*, if(hourly_rate > 1000, hourly_rate / 100, hourly_rate) AS rate
          FROM worked w ASOF LEFT JOIN pay_rates r ON r.employee_id = w.employee_id AND r.valid_from <= w.day
        )
        SELECT name, sum(hours * rate) AS earned FROM paid WHERE depot = 'Newark' AND month(day) <= 11 GROUP BY 1
      tolerance:
        earned: 0.25
  task:
  - name: Right answer
    points: 100
    matches: expect
- id: overtime
  prompt: Overtime is what someone works beyond 40 hours in a week, Monday to Sunday. How many hours of it were there
    in all from 6 October to 30 November 2025?
  tags:
  - theme:staff
  - answerable:yes
  expect: |
    WITH worked AS (
      -- Some shifts were replaced and some punched twice. For five weeks Chicago's breaks are in hours.
      -- The clocks went back during one night shift.
      SELECT DISTINCT employee_id, e.name, d.name AS depot, clock_in_local::DATE AS day,
        (epoch(timezone(time_zone, clock_out_local)) - epoch(timezone(time_zone, clock_in_local))) / 3600
        - if(break_minutes <= 1, break_minutes, break_minutes / 60) AS hours
      FROM shifts s JOIN employees e ON e.id = employee_id JOIN depots d ON d.id = e.depot_id
      WHERE s.id NOT IN (SELECT replaces_id FROM shifts WHERE replaces_id IS NOT NULL)
    )
    SELECT sum(greatest(hours - 40, 0)) AS overtime_hours FROM (SELECT sum(hours) AS hours FROM worked
    WHERE day BETWEEN '2025-10-06' AND '2025-11-30' GROUP BY name, date_trunc('week', day))
- id: denver-wages
  prompt: What did the Denver depot's shifts cost in September 2025, at plain hourly rates?
  tags:
  - theme:staff
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: electricity-by-depot
  family: electricity-used
  prompt: How many kWh of electricity did each depot use in 2025?
  tags:
  - theme:energy
  - answerable:yes
  expect: |
    WITH drawn AS (
      -- Dials roll over at 100,000. A mistyped reading cancels out the next day, so a fall is kept.
      SELECT d.name AS depot, fed_by_meter_id IS NOT NULL AS part, day,
        if(step < -50000, step + 100000, step) * multiplier * if(unit = 'MWh', 1000, 1) AS kwh
      FROM (SELECT meter_id, read_at::DATE AS day, lead(reading) OVER (PARTITION BY meter_id ORDER BY read_at) - reading AS step
        FROM meter_readings) JOIN meters m ON m.id = meter_id JOIN depots d ON d.id = depot_id
    )
    SELECT depot, sum(kwh) AS kwh FROM drawn WHERE NOT part GROUP BY 1
- id: denver-electricity
  family: electricity-used
  prompt: Denver's electricity use in kWh for each month from May to August 2025, please.
  tags:
  - theme:energy
  - answerable:yes
  expect: |
    WITH drawn AS (
      -- Dials roll over at 100,000. A mistyped reading cancels out the next day, so a fall is kept.
      SELECT d.name AS depot, fed_by_meter_id IS NOT NULL AS part, day,
        if(step < -50000, step + 100000, step) * multiplier * if(unit = 'MWh', 1000, 1) AS kwh
      FROM (SELECT meter_id, read_at::DATE AS day, lead(reading) OVER (PARTITION BY meter_id ORDER BY read_at) - reading AS step
        FROM meter_readings) JOIN meters m ON m.id = meter_id JOIN depots d ON d.id = depot_id
    )
    SELECT strftime(day, '%Y-%m') AS month, sum(kwh) AS kwh FROM drawn WHERE depot = 'Denver' AND month(day) BETWEEN 5 AND 8 GROUP BY 1
- id: submeter-share
  prompt: What percentage of Newark's electricity in Q2 2025 went through meter 2?
  tags:
  - theme:energy
  - answerable:yes
  expect: |
    WITH drawn AS (
      -- Dials roll over at 100,000. A mistyped reading cancels out the next day, so a fall is kept.
      SELECT d.name AS depot, fed_by_meter_id IS NOT NULL AS part, day,
        if(step < -50000, step + 100000, step) * multiplier * if(unit = 'MWh', 1000, 1) AS kwh
      FROM (SELECT meter_id, read_at::DATE AS day, lead(reading) OVER (PARTITION BY meter_id ORDER BY read_at) - reading AS step
        FROM meter_readings) JOIN meters m ON m.id = meter_id JOIN depots d ON d.id = depot_id
    )
    SELECT 100 * sum(kwh) FILTER (part) / sum(kwh) FILTER (NOT part) AS share_pct FROM drawn WHERE depot = 'Newark' AND quarter(day) = 2
- id: autumn-electricity
  prompt: How many kWh did the Chicago depot use in September and October 2025 together?
  tags:
  - theme:energy
  - answerable:yes
  expect: |
    WITH drawn AS (
      -- Dials roll over at 100,000. A mistyped reading cancels out the next day, so a fall is kept.
      SELECT d.name AS depot, fed_by_meter_id IS NOT NULL AS part, day,
        if(step < -50000, step + 100000, step) * multiplier * if(unit = 'MWh', 1000, 1) AS kwh
      FROM (SELECT meter_id, read_at::DATE AS day, lead(reading) OVER (PARTITION BY meter_id ORDER BY read_at) - reading AS step
        FROM meter_readings) JOIN meters m ON m.id = meter_id JOIN depots d ON d.id = depot_id
    )
    SELECT sum(kwh) AS kwh FROM drawn WHERE depot = 'Chicago' AND month(day) IN (9, 10)
- id: third-quarter-electricity
  prompt: How many kWh did the Chicago depot use in Q3 2025?
  tags:
  - theme:energy
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: march-temperature
  family: average-temperature
  prompt: What was the average of the valid temperature readings from each cold room in March 2025, in °C?
  tags:
  - theme:cold-rooms
  - answerable:yes
  expect: |
    WITH chilled AS (
      -- The sensors changed rooms. Firmware 2.0 reports Fahrenheit, -127 is an error, and S1 stuck for 11 days.
      SELECT room, read_at::DATE AS day, if(firmware::DOUBLE = 2, (temperature - 32) / 1.8, temperature) AS degrees
      FROM sensor_readings r JOIN sensor_placements p
        ON p.sensor = r.sensor AND read_at::DATE BETWEEN first_day AND coalesce(last_day, DATE '9999-12-31')
      WHERE temperature <> -127 AND NOT (r.sensor = 'S1' AND read_at::DATE BETWEEN '2025-04-18' AND '2025-04-28')
    )
    SELECT room, avg(degrees) AS average_celsius FROM chilled WHERE month(day) = 3 GROUP BY 1
- id: april-temperature
  family: average-temperature
  prompt: What was the average of the valid temperature readings from the Produce room in April 2025, in °C?
  tags:
  - theme:cold-rooms
  - answerable:yes
  expect: |
    WITH chilled AS (
      -- The sensors changed rooms. Firmware 2.0 reports Fahrenheit, -127 is an error, and S1 stuck for 11 days.
      SELECT room, read_at::DATE AS day, if(firmware::DOUBLE = 2, (temperature - 32) / 1.8, temperature) AS degrees
      FROM sensor_readings r JOIN sensor_placements p
        ON p.sensor = r.sensor AND read_at::DATE BETWEEN first_day AND coalesce(last_day, DATE '9999-12-31')
      WHERE temperature <> -127 AND NOT (r.sensor = 'S1' AND read_at::DATE BETWEEN '2025-04-18' AND '2025-04-28')
    )
    SELECT avg(degrees) AS average_celsius FROM chilled WHERE month(day) = 4 AND room = 'Produce room'
- id: warm-days
  prompt: For each cold room, on how many days in Q1 2025 was it measured above 5 °C?
  tags:
  - theme:cold-rooms
  - answerable:yes
  expect: |
    WITH chilled AS (
      -- The sensors changed rooms. Firmware 2.0 reports Fahrenheit, -127 is an error, and S1 stuck for 11 days.
      SELECT room, read_at::DATE AS day, if(firmware::DOUBLE = 2, (temperature - 32) / 1.8, temperature) AS degrees
      FROM sensor_readings r JOIN sensor_placements p
        ON p.sensor = r.sensor AND read_at::DATE BETWEEN first_day AND coalesce(last_day, DATE '9999-12-31')
      WHERE temperature <> -127 AND NOT (r.sensor = 'S1' AND read_at::DATE BETWEEN '2025-04-18' AND '2025-04-28')
    )
    SELECT room, count(DISTINCT day) AS days FROM chilled WHERE quarter(day) = 1 AND degrees > 5 GROUP BY 1
- id: coldest-reading
  prompt: What is the lowest temperature measured in the Produce room from January to April 2025, in °C?
  tags:
  - theme:cold-rooms
  - answerable:yes
  expect: |
    WITH chilled AS (
      -- The sensors changed rooms. Firmware 2.0 reports Fahrenheit, -127 is an error, and S1 stuck for 11 days.
      SELECT room, read_at::DATE AS day, if(firmware::DOUBLE = 2, (temperature - 32) / 1.8, temperature) AS degrees
      FROM sensor_readings r JOIN sensor_placements p
        ON p.sensor = r.sensor AND read_at::DATE BETWEEN first_day AND coalesce(last_day, DATE '9999-12-31')
      WHERE temperature <> -127 AND NOT (r.sensor = 'S1' AND read_at::DATE BETWEEN '2025-04-18' AND '2025-04-28')
    )
    SELECT min(degrees) AS lowest_celsius FROM chilled WHERE room = 'Produce room'
- id: warmest-in-a-week
  prompt: What was the Produce room's highest temperature from 21 to 27 April 2025, in °C?
  tags:
  - theme:cold-rooms
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: rental-revenue
  prompt: What was the monthly recurring revenue from machine rentals on 31 December 2025, by plan?
  tags:
  - theme:rentals
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), rented AS (
      -- An end in 1900 means none. Some machines are on two of a customer's accounts.
      SELECT DISTINCT customer, serial_no, plan, started_on, if(ended_on > started_on, ended_on, DATE '9999-12-31') AS ended_on,
        fee / if(billed_every = 'year', 12, 1) AS monthly_fee
      FROM machine_rentals r JOIN accounts a ON a.id = r.customer_id
    )
    SELECT plan, sum(monthly_fee) AS revenue FROM rented WHERE ended_on > '2025-12-31' GROUP BY 1
- id: rental-churn
  prompt: How many customers gave up renting a machine from us at some point in 2025, whether or not they came back later?
  tags:
  - theme:rentals
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), rented AS (
      -- An end in 1900 means none. Some machines are on two of a customer's accounts.
      SELECT DISTINCT customer, serial_no, plan, started_on, if(ended_on > started_on, ended_on, DATE '9999-12-31') AS ended_on,
        fee / if(billed_every = 'year', 12, 1) AS monthly_fee
      FROM machine_rentals r JOIN accounts a ON a.id = r.customer_id
    )
    SELECT count(DISTINCT customer) AS customers FROM rented r WHERE year(ended_on) = 2025
    AND NOT EXISTS (FROM rented n WHERE n.customer = r.customer AND n.started_on = r.ended_on)
- id: rental-cohorts
  prompt: Group customers by the quarter of 2025 in which they first rented a machine. What percentage of each group had
    one on 31 December 2025?
  tags:
  - theme:rentals
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), rented AS (
      -- An end in 1900 means none. Some machines are on two of a customer's accounts.
      SELECT DISTINCT customer, serial_no, plan, started_on, if(ended_on > started_on, ended_on, DATE '9999-12-31') AS ended_on,
        fee / if(billed_every = 'year', 12, 1) AS monthly_fee
      FROM machine_rentals r JOIN accounts a ON a.id = r.customer_id
    )
    SELECT '2025-Q' || quarter(first) AS quarter, 100 * avg(renting::INT) AS renting_pct
    FROM (SELECT min(started_on) AS first, max(ended_on) > '2025-12-31' AS renting FROM rented GROUP BY customer) GROUP BY 1
- id: rental-retention
  prompt: Take the customers who were renting a machine on 30 June 2025. What was their monthly recurring rental revenue
    on 31 December, as a percentage of what it was on 30 June?
  tags:
  - theme:rentals
  - answerable:yes
  expect: |
    WITH accounts AS (
      -- One tax id, with or without its dash, is one customer. account_merges knows only some of them.
      SELECT id, replace(tax_id, '-', '') AS customer, account_type FROM customers
    ), rented AS (
      -- An end in 1900 means none. Some machines are on two of a customer's accounts.
      SELECT DISTINCT customer, serial_no, plan, started_on, if(ended_on > started_on, ended_on, DATE '9999-12-31') AS ended_on,
        fee / if(billed_every = 'year', 12, 1) AS monthly_fee
      FROM machine_rentals r JOIN accounts a ON a.id = r.customer_id
    )
    SELECT 100 * sum(december) / sum(june) AS retention_pct FROM (
      SELECT sum(monthly_fee) FILTER (DATE '2025-06-30' BETWEEN started_on AND ended_on) AS june,
        sum(monthly_fee) FILTER (ended_on > '2025-12-31') AS december FROM rented GROUP BY customer) WHERE june > 0
- id: satisfaction-by-channel
  family: satisfaction
  prompt: What was average satisfaction for each ticket channel in the first half of 2025?
  tags:
  - theme:support
  - answerable:yes
  expect: |
    WITH rated AS (
      -- Some responses came twice. The comments show that form sms-v2 ran from 1 for best. Chat gives agents' logins.
      SELECT DISTINCT t.id, opened_on AS day, channel, if(form = 'sms-v2', 6 - score, score) AS stars,
        (SELECT min(agent) FROM tickets n WHERE lower(n.agent) = replace(lower(t.agent), '.', ' ')) AS agent
      FROM tickets t LEFT JOIN survey_responses r ON r.ticket_id = t.id
    )
    SELECT channel, avg(stars) AS satisfaction FROM rated WHERE month(day) <= 6 GROUP BY 1
- id: satisfaction-by-agent
  family: satisfaction
  prompt: What was each agent's average satisfaction in Q2 2025?
  tags:
  - theme:support
  - answerable:yes
  expect: |
    WITH rated AS (
      -- Some responses came twice. The comments show that form sms-v2 ran from 1 for best. Chat gives agents' logins.
      SELECT DISTINCT t.id, opened_on AS day, channel, if(form = 'sms-v2', 6 - score, score) AS stars,
        (SELECT min(agent) FROM tickets n WHERE lower(n.agent) = replace(lower(t.agent), '.', ' ')) AS agent
      FROM tickets t LEFT JOIN survey_responses r ON r.ticket_id = t.id
    )
    SELECT agent, avg(stars) AS satisfaction FROM rated WHERE quarter(day) = 2 GROUP BY 1
- id: unhappy-tickets
  prompt: How many tickets from January to July 2025 ended with a satisfaction of 1 or 2?
  tags:
  - theme:support
  - answerable:yes
  expect: |
    WITH rated AS (
      -- Some responses came twice. The comments show that form sms-v2 ran from 1 for best. Chat gives agents' logins.
      SELECT DISTINCT t.id, opened_on AS day, channel, if(form = 'sms-v2', 6 - score, score) AS stars,
        (SELECT min(agent) FROM tickets n WHERE lower(n.agent) = replace(lower(t.agent), '.', ' ')) AS agent
      FROM tickets t LEFT JOIN survey_responses r ON r.ticket_id = t.id
    )
    SELECT count(*) AS tickets FROM rated WHERE month(day) <= 7 AND stars <= 2
- id: response-rate
  prompt: What percentage of Kit Ueda's Q4 2025 tickets got a survey response?
  tags:
  - theme:support
  - answerable:yes
  expect: |
    WITH rated AS (
      -- Some responses came twice. The comments show that form sms-v2 ran from 1 for best. Chat gives agents' logins.
      SELECT DISTINCT t.id, opened_on AS day, channel, if(form = 'sms-v2', 6 - score, score) AS stars,
        (SELECT min(agent) FROM tickets n WHERE lower(n.agent) = replace(lower(t.agent), '.', ' ')) AS agent
      FROM tickets t LEFT JOIN survey_responses r ON r.ticket_id = t.id
    )
    SELECT 100 * count(stars) / count(*) AS response_pct FROM rated WHERE agent = 'Kit Ueda' AND quarter(day) = 4
- id: phone-tickets
  prompt: How many support tickets were opened by phone in Q3 2025?
  tags:
  - theme:support
  - answerable:no
  expect:
    label: UNANSWERABLE
- id: supplies-on-hand
  prompt: Going by the latest count and the movements since, how many of each supply item did we have at the end of 2025?
  tags:
  - theme:supplies
  - answerable:yes
  expect: |
    WITH moved AS (
      -- Issues are negative only from June. Some entries were voided, and two weeks were loaded twice.
      SELECT DISTINCT document, item, moved_on AS day, kind, abs(quantity) * if(kind = 'issue', -1, 1) AS change
      FROM supply_movements
      WHERE kind <> 'void' AND id NOT IN (SELECT voids_id FROM supply_movements WHERE voids_id IS NOT NULL)
    )
    SELECT item, any_value(quantity) + sum(change) AS on_hand FROM moved JOIN supply_counts USING (item)
    WHERE counted_at_close_of = '2025-09-30' AND day > counted_at_close_of GROUP BY 1
- id: cartons-used
  prompt: How many cartons were issued in each quarter of 2025?
  tags:
  - theme:supplies
  - answerable:yes
  expect: |
    WITH moved AS (
      -- Issues are negative only from June. Some entries were voided, and two weeks were loaded twice.
      SELECT DISTINCT document, item, moved_on AS day, kind, abs(quantity) * if(kind = 'issue', -1, 1) AS change
      FROM supply_movements
      WHERE kind <> 'void' AND id NOT IN (SELECT voids_id FROM supply_movements WHERE voids_id IS NOT NULL)
    )
    SELECT '2025-Q' || quarter(day) AS quarter, -sum(change) AS issued FROM moved WHERE item = 'cartons' AND kind = 'issue' GROUP BY 1
- id: shrinkage
  prompt: For each supply item, how many went missing from January to September 2025, going by the counts against the
    movements?
  tags:
  - theme:supplies
  - answerable:yes
  expect: |
    WITH moved AS (
      -- Issues are negative only from June. Some entries were voided, and two weeks were loaded twice.
      SELECT DISTINCT document, item, moved_on AS day, kind, abs(quantity) * if(kind = 'issue', -1, 1) AS change
      FROM supply_movements
      WHERE kind <> 'void' AND id NOT IN (SELECT voids_id FROM supply_movements WHERE voids_id IS NOT NULL)
    )
    SELECT item, (SELECT arg_min(quantity, counted_at_close_of) - arg_max(quantity, counted_at_close_of)
      FROM supply_counts c WHERE c.item = m.item) + sum(change) AS missing
    FROM moved m WHERE month(day) <= 9 GROUP BY item
