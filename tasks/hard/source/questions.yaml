# `sql` may read the views of views.sql. A question with `lacks` in its place is one that the data can't answer.
context: >-
  You are the analytics agent of a food wholesaler that began trading in January 2025. The tables are raw copies from
  its systems. Report what really happened in the business, and give figures that are not whole to two decimals.
  Sales are the value of the orders that were not cancelled. An order is dated by the day on which it was placed at head
  office, in Chicago, and is priced per unit as of that day: at the customer's contract price if there is one, else at the
  list price. A customer is a business that buys from us, so internal accounts and their orders do not count.
  Each depot delivers within its own
  time zone. Spend with suppliers is net of credit notes, dated by the bill, and converted at the latest daily rate as of
  that date. A shift belongs to the day on which it starts, and breaks are neither worked nor paid. Satisfaction runs
  from 1 (worst) to 5 (best), and is dated by the ticket. Money is in US dollars unless a question says otherwise.
  If the data cannot give the answer, do not estimate it: reply with the single word UNANSWERABLE and nothing else.
as_of: 2026-01-15
sales:
  - id: march-sales
    family: sales-in-a-period
    prompt: What were sales in March 2025?
    sql: SELECT sum(units * price) AS sales FROM sold WHERE month(day) = 3
  - id: sales-by-category
    family: sales-in-a-period
    prompt: Sales by product category for Q4 2025, please.
    sql: SELECT category, sum(units * price) AS sales FROM sold WHERE quarter(day) = 4 GROUP BY 1
  - id: orders-by-channel
    prompt: How many orders came through each channel in the second half of 2025, leaving out cancelled ones?
    sql: SELECT channel, count(*) AS orders FROM placed WHERE NOT cancelled AND month(day) > 6 GROUP BY 1
  - id: cancellation-rate
    prompt: What percentage of the EDI orders placed in 2025 were cancelled?
    sql: SELECT 100 * avg(cancelled::INT) AS cancelled_pct FROM placed WHERE channel = 'edi'
  - id: coffee-units
    prompt: How many units of each coffee product did we sell in the first half of 2025?
    sql: SELECT product, sum(units) AS units FROM sold WHERE category = 'coffee' AND month(day) <= 6 GROUP BY 1
  - id: contract-discount
    prompt: How much higher would 2025 sales have been if every order had been charged the list price of its day?
    sql: SELECT sum(units * (listed - price)) AS difference FROM sold
  - id: price-rises
    prompt: >-
      Take the Q4 2025 sales that were made at list price. How much lower would they have been at the list prices of
      30 June 2025?
    sql: |
      SELECT sum(units * (s.price - june)) AS difference FROM sold s JOIN products p ON p.name = s.product
      JOIN (SELECT sku, arg_max(price, valid_from) AS june FROM prices WHERE valid_from <= '2025-06-30' GROUP BY 1) USING (sku)
      WHERE quarter(day) = 4 AND s.price = listed
  - id: top-ten-share
    prompt: What percentage of 2025 sales came from our ten biggest customers by sales?
    sql: |
      SELECT 100 * sum(sales) FILTER (place <= 10) / sum(sales) AS share_pct
      FROM (SELECT sum(units * price) AS sales, rank() OVER (ORDER BY sales DESC) AS place FROM sold GROUP BY customer)
  - id: median-order
    prompt: What was the median value of an order in October 2025, leaving out cancelled ones?
    sql: SELECT median(value) AS median_value FROM (SELECT sum(units * price) AS value FROM sold WHERE month(day) = 10 GROUP BY id)
  - id: evening-orders
    prompt: How many orders in Q2 2025 were placed at 5 pm or later, head office time? Count cancelled ones too.
    sql: SELECT count(*) AS orders FROM placed WHERE quarter(day) = 2 AND hour(local_time) >= 17
  - id: espresso-margin
    prompt: What was our gross margin on Espresso beans in Q2 2025, as a percentage of their sales?
    lacks: No table has the cost of a product. Bills have no lines.
cohorts:
  - id: new-customers
    prompt: How many new customers did we win in each quarter of 2025 that had any? Go by their first order that wasn't cancelled.
    sql: |
      SELECT '2025-Q' || quarter(first) AS quarter, count(*) AS customers
      FROM (SELECT min(day) AS first FROM placed WHERE NOT cancelled GROUP BY customer) GROUP BY 1
  - id: first-quarter-retention
    prompt: Of the customers who ordered in Q1 2025, what percentage also ordered in Q4? Ignore cancelled orders.
    sql: |
      SELECT 100 * avg(stayed::INT) AS retained_pct FROM (SELECT bool_or(quarter(day) = 4) AS stayed
      FROM placed WHERE NOT cancelled GROUP BY customer HAVING bool_or(quarter(day) = 1))
  - id: first-ninety-days
    prompt: >-
      For customers whose first order was in the first half of 2025, what were the average sales per customer over their
      first 90 days? The day of the first order is day 1. Ignore cancelled orders.
    sql: |
      SELECT sum(units * price) / count(DISTINCT customer) AS average_sales
      FROM (SELECT *, min(day) OVER (PARTITION BY customer) AS first FROM sold) WHERE month(first) <= 6 AND day - first < 90
  - id: frequent-customers
    prompt: How many customers placed four or more orders in October 2025, not counting cancelled ones?
    sql: |
      SELECT count(*) AS customers
      FROM (SELECT customer FROM placed WHERE NOT cancelled AND month(day) = 10 GROUP BY 1 HAVING count(*) >= 4)
  - id: campaign-customers
    prompt: How many customers did the campaign that started on 3 March 2025 bring in?
    lacks: Nothing ties a customer to a campaign.
shipping:
  - id: weight-by-depot
    family: weight-shipped
    prompt: How many kilograms did each depot dispatch in 2025?
    sql: SELECT depot, sum(kilos) AS kilograms FROM sent WHERE year(day) = 2025 GROUP BY 1
    tolerance: {kilograms: 25}
  - id: heavy-shipments
    prompt: How many shipments dispatched in 2025 weighed more than 150.1 kg?
    sql: SELECT count(*) AS shipments FROM sent WHERE year(day) = 2025 AND kilos > 150.1
  - id: average-weight
    family: weight-shipped
    prompt: What did Tern's average shipment weigh, in kg, among those dispatched in Q2 2025?
    sql: SELECT avg(kilos) AS average_kg FROM sent WHERE carrier = 'Tern' AND quarter(day) = 2
    tolerance: {average_kg: 0.1}
  - id: on-time-by-carrier
    family: on-time
    prompt: For shipments dispatched from January to October 2025, what percentage did each carrier deliver by the promised time?
    sql: |
      SELECT carrier, 100 * avg((delivered_at_utc <= promised_by_utc)::INT) AS on_time_pct
      FROM delivered WHERE day < '2025-11-01' GROUP BY 1
  - id: late-from-denver
    family: on-time
    prompt: How many of the shipments that Denver dispatched in the first half of 2025 arrived later than promised?
    sql: SELECT count(*) AS late FROM delivered WHERE depot = 'Denver' AND day < '2025-07-01' AND delivered_at_utc > promised_by_utc
  - id: transit-hours
    prompt: On average, how many hours passed from dispatch to delivery for Redline's shipments dispatched in 2025?
    sql: |
      SELECT avg(epoch(delivered_at_utc - dispatched_at_utc)) / 3600 AS average_hours
      FROM delivered WHERE carrier = 'Redline' AND year(day) = 2025
  - id: morning-deliveries
    prompt: How many of the shipments dispatched with Tern in 2025 were delivered before noon, the customer's time?
    sql: |
      SELECT count(*) AS shipments FROM delivered
      WHERE carrier = 'Tern' AND year(day) = 2025 AND hour(timezone(time_zone, timezone('UTC', delivered_at_utc))) < 12
  - id: hours-to-dispatch
    prompt: For orders placed in Q3 2025 that shipped, what was the average number of hours from order to dispatch, by channel?
    sql: |
      SELECT channel, avg(epoch(dispatched_at_utc) - epoch(timezone('America/Chicago', local_time))) / 3600 AS average_hours
      FROM placed o JOIN sent s ON s.order_id = o.id WHERE quarter(o.day) = 3 GROUP BY 1
  - id: november-on-time
    prompt: What percentage of the shipments dispatched with Bluejay in November 2025 were delivered by the promised time?
    lacks: Bluejay reported no delivery for any of them.
purchasing:
  - id: euro-spend
    family: spend-in-dollars
    prompt: What was our spend with Hollis Machines in the first half of 2025?
    sql: SELECT sum(usd) AS spend FROM spent WHERE supplier = 'Hollis Machines' AND month(day) <= 6
    tolerance: {spend: 0.5}
  - id: spend-by-quarter
    family: spend-in-dollars
    prompt: What was our total spend with suppliers in each of the first three quarters of 2025?
    sql: SELECT '2025-Q' || quarter(day) AS quarter, sum(usd) AS spend FROM spent WHERE quarter(day) < 4 GROUP BY 1
    tolerance: {spend: 0.5}
  - id: dairy-spend
    family: spend-with-a-renamed-supplier
    prompt: What was our spend with Brightwater Dairy in 2025?
    sql: SELECT sum(usd) AS spend FROM spent WHERE supplier = 'Brightwater Dairy'
  - id: tea-spend
    family: spend-with-a-renamed-supplier
    prompt: What was our spend with Fenwick Tea in Q3 2025, in Canadian dollars?
    sql: SELECT sum(amount) AS spend FROM billed WHERE supplier = 'Fenwick Tea' AND quarter(day) = 3
  - id: cacao-by-quarter
    prompt: Spend with Gravina Cacao for each quarter of 2025, in euros.
    sql: SELECT '2025-Q' || quarter(day) AS quarter, sum(amount) AS spend FROM billed WHERE supplier = 'Gravina Cacao' GROUP BY 1
  - id: invoice-count
    prompt: How many invoices did suppliers issue to us in Q1 2025? Leave out credit notes.
    sql: SELECT count(*) AS invoices FROM billed WHERE kind = 'invoice' AND quarter(day) = 1
  - id: average-euro-rate
    prompt: What would 10,000 euros have cost in dollars at the average of the daily rates published in Q2 2025?
    sql: SELECT 10000 * avg(rate) AS dollars FROM rates WHERE currency = 'EUR' AND quarter(day) = 2
    tolerance: {dollars: 0.5}
  - id: december-spend
    prompt: What was our total spend with suppliers in December 2025?
    lacks: Some of December's bills are in pesos, which have no rate.
staff:
  - id: hours-by-depot
    family: hours-worked
    prompt: How many hours were worked at each depot in October 2025?
    sql: SELECT depot, sum(hours) AS hours FROM worked WHERE month(day) = 10 GROUP BY 1
  - id: night-hours
    family: hours-worked
    prompt: How many hours did Ada Boateng work in November 2025?
    sql: SELECT sum(hours) AS hours FROM worked WHERE name = 'Ada Boateng' AND month(day) = 11
  - id: chicago-wages
    family: wages
    prompt: What did the Chicago depot's shifts cost in November 2025, at plain hourly rates?
    sql: SELECT sum(hours * rate) AS wages FROM paid WHERE depot = 'Chicago' AND month(day) = 11
    tolerance: {wages: 0.25}
  - id: newark-wages
    family: wages
    prompt: At plain hourly rates, what did each Newark employee earn for shifts from September to November 2025?
    sql: SELECT name, sum(hours * rate) AS earned FROM paid WHERE depot = 'Newark' AND month(day) <= 11 GROUP BY 1
    tolerance: {earned: 0.25}
  - id: overtime
    prompt: >-
      Overtime is what someone works beyond 40 hours in a week, Monday to Sunday. How many hours of it were there in all
      from 6 October to 30 November 2025?
    sql: |
      SELECT sum(greatest(hours - 40, 0)) AS overtime_hours FROM (SELECT sum(hours) AS hours FROM worked
      WHERE day BETWEEN '2025-10-06' AND '2025-11-30' GROUP BY name, date_trunc('week', day))
  - id: denver-wages
    prompt: What did the Denver depot's shifts cost in September 2025, at plain hourly rates?
    lacks: One of Denver's pickers has no rate for those shifts.
energy:
  - id: electricity-by-depot
    family: electricity-used
    prompt: How many kWh of electricity did each depot use in 2025?
    sql: SELECT depot, sum(kwh) AS kwh FROM drawn WHERE NOT part GROUP BY 1
  - id: denver-electricity
    family: electricity-used
    prompt: Denver's electricity use in kWh for each month from May to August 2025, please.
    sql: SELECT strftime(day, '%Y-%m') AS month, sum(kwh) AS kwh FROM drawn WHERE depot = 'Denver' AND month(day) BETWEEN 5 AND 8 GROUP BY 1
  - id: submeter-share
    prompt: What percentage of Newark's electricity in Q2 2025 went through meter 2?
    sql: SELECT 100 * sum(kwh) FILTER (part) / sum(kwh) FILTER (NOT part) AS share_pct FROM drawn WHERE depot = 'Newark' AND quarter(day) = 2
  - id: autumn-electricity
    prompt: How many kWh did the Chicago depot use in September and October 2025 together?
    sql: SELECT sum(kwh) AS kwh FROM drawn WHERE depot = 'Chicago' AND month(day) IN (9, 10)
  - id: third-quarter-electricity
    prompt: How many kWh did the Chicago depot use in Q3 2025?
    lacks: Its meter was not read from 10 September to 20 October.
cold-rooms:
  - id: march-temperature
    family: average-temperature
    prompt: What was the average of the valid temperature readings from each cold room in March 2025, in °C?
    sql: SELECT room, avg(degrees) AS average_celsius FROM chilled WHERE month(day) = 3 GROUP BY 1
  - id: april-temperature
    family: average-temperature
    prompt: What was the average of the valid temperature readings from the Produce room in April 2025, in °C?
    sql: SELECT avg(degrees) AS average_celsius FROM chilled WHERE month(day) = 4 AND room = 'Produce room'
  - id: warm-days
    prompt: For each cold room, on how many days in Q1 2025 was it measured above 5 °C?
    sql: SELECT room, count(DISTINCT day) AS days FROM chilled WHERE quarter(day) = 1 AND degrees > 5 GROUP BY 1
  - id: coldest-reading
    prompt: What is the lowest temperature measured in the Produce room from January to April 2025, in °C?
    sql: SELECT min(degrees) AS lowest_celsius FROM chilled WHERE room = 'Produce room'
  - id: warmest-in-a-week
    prompt: What was the Produce room's highest temperature from 21 to 27 April 2025, in °C?
    lacks: Its probe was stuck on one value.
rentals:
  - id: rental-revenue
    prompt: What was the monthly recurring revenue from machine rentals on 31 December 2025, by plan?
    sql: SELECT plan, sum(monthly_fee) AS revenue FROM rented WHERE ended_on > '2025-12-31' GROUP BY 1
  - id: rental-churn
    prompt: How many customers gave up renting a machine from us at some point in 2025, whether or not they came back later?
    sql: |
      SELECT count(DISTINCT customer) AS customers FROM rented r WHERE year(ended_on) = 2025
      AND NOT EXISTS (FROM rented n WHERE n.customer = r.customer AND n.started_on = r.ended_on)
  - id: rental-cohorts
    prompt: >-
      Group customers by the quarter of 2025 in which they first rented a machine. What percentage of each group had one
      on 31 December 2025?
    sql: |
      SELECT '2025-Q' || quarter(first) AS quarter, 100 * avg(renting::INT) AS renting_pct
      FROM (SELECT min(started_on) AS first, max(ended_on) > '2025-12-31' AS renting FROM rented GROUP BY customer) GROUP BY 1
  - id: rental-retention
    prompt: >-
      Take the customers who were renting a machine on 30 June 2025. What was their monthly recurring rental revenue on
      31 December, as a percentage of what it was on 30 June?
    sql: |
      SELECT 100 * sum(december) / sum(june) AS retention_pct FROM (
        SELECT sum(monthly_fee) FILTER (DATE '2025-06-30' BETWEEN started_on AND ended_on) AS june,
          sum(monthly_fee) FILTER (ended_on > '2025-12-31') AS december FROM rented GROUP BY customer) WHERE june > 0
support:
  - id: satisfaction-by-channel
    family: satisfaction
    prompt: What was average satisfaction for each ticket channel in the first half of 2025?
    sql: SELECT channel, avg(stars) AS satisfaction FROM rated WHERE month(day) <= 6 GROUP BY 1
  - id: satisfaction-by-agent
    family: satisfaction
    prompt: What was each agent's average satisfaction in Q2 2025?
    sql: SELECT agent, avg(stars) AS satisfaction FROM rated WHERE quarter(day) = 2 GROUP BY 1
  - id: unhappy-tickets
    prompt: How many tickets from January to July 2025 ended with a satisfaction of 1 or 2?
    sql: SELECT count(*) AS tickets FROM rated WHERE month(day) <= 7 AND stars <= 2
  - id: response-rate
    prompt: What percentage of Kit Ueda's Q4 2025 tickets got a survey response?
    sql: SELECT 100 * count(stars) / count(*) AS response_pct FROM rated WHERE agent = 'Kit Ueda' AND quarter(day) = 4
  - id: phone-tickets
    prompt: How many support tickets were opened by phone in Q3 2025?
    lacks: The tickets of 6 to 24 August are missing, as the jump in their ids shows.
supplies:
  - id: supplies-on-hand
    prompt: Going by the latest count and the movements since, how many of each supply item did we have at the end of 2025?
    sql: |
      SELECT item, any_value(quantity) + sum(change) AS on_hand FROM moved JOIN supply_counts USING (item)
      WHERE counted_at_close_of = '2025-09-30' AND day > counted_at_close_of GROUP BY 1
  - id: cartons-used
    prompt: How many cartons were issued in each quarter of 2025?
    sql: SELECT '2025-Q' || quarter(day) AS quarter, -sum(change) AS issued FROM moved WHERE item = 'cartons' AND kind = 'issue' GROUP BY 1
  - id: shrinkage
    prompt: For each supply item, how many went missing from January to September 2025, going by the counts against the movements?
    sql: |
      SELECT item, (SELECT arg_min(quantity, counted_at_close_of) - arg_max(quantity, counted_at_close_of)
        FROM supply_counts c WHERE c.item = m.item) + sum(change) AS missing
      FROM moved m WHERE month(day) <= 9 GROUP BY item
