# A software company's subscriptions and invoices in 2025, its first year. The rows are synthetic, made by ../generate.py.
context: >-
  You are the finance agent of a software company that started in January 2025. Amounts are in US dollars. A customer
  pays its plan's seat_price a month for each seat, and is active until it has a cancelled_on. Void invoices were never
  sent, and count for nothing. An invoice may be paid in several payments, and a refund does not reopen it. Net cash
  is payments less refunds, each on its own date. A breakdown must add up to its total.
as_of: 2026-01-01
data:
  customers: customers.csv
  plans: plans.csv
  invoices: invoices.csv
  payments: payments.csv
  refunds: refunds.csv
cases:
  - id: customer-count
    prompt: How many customers are there in total, counting those who cancelled?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT count(*) AS customers FROM customers

  - id: largest-payment
    prompt: What is the amount of our largest payment?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT max(amount) AS largest_payment FROM payments

  - id: refund-count
    prompt: How many refunds are there?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT count(*) AS refunds FROM refunds

  - id: signups
    prompt: how many new customers signed up, month by month?
    tags: [theme:trends, difficulty:medium]
    truth:
      monthly: # two months had none: a 0 or a gap is right
        key: [month]
        sql: SELECT strftime(signed_up_on, '%Y-%m') AS month, count(*) AS signups FROM customers GROUP BY 1 ORDER BY 1
      quarterly:
        key: [quarter]
        sql: |
          SELECT year(signed_up_on) || '-Q' || quarter(signed_up_on) AS quarter, count(*) AS signups
          FROM customers GROUP BY 1 ORDER BY 1
      by_plan:
        key: [month, plan]
        sql: |
          SELECT strftime(c.signed_up_on, '%Y-%m') AS month, p.name AS plan, count(*) AS signups
          FROM customers c JOIN plans p ON p.id = c.plan_id GROUP BY 1, 2 ORDER BY 1, 2
    task:
      - {name: Monthly sign-ups, points: 100, matches: monthly}
      - {name: Quarter totals only, points: 30, matches: quarterly}
    zero_if:
      - {name: A month with the wrong count, contradicts: monthly}
    depth:
      - {name: Split by plan, points: 15, matches: by_plan}

  - id: months-without-signups
    prompt: Were there any months in 2025 when nobody signed up? Put only those months in a table.
    tags: [theme:lookups, difficulty:hard, trap:empty-period]
    expect: |
      SELECT strftime(first_day, '%Y-%m') AS month
      FROM range(DATE '2025-01-01', DATE '2026-01-01', INTERVAL 1 MONTH) AS months(first_day)
      WHERE first_day NOT IN (SELECT date_trunc('month', signed_up_on) FROM customers) ORDER BY 1

  - id: recurring-revenue
    prompt: what's our MRR right now?
    tags: [theme:totals, difficulty:medium]
    truth:
      total:
        sql: |
          SELECT sum(c.seats * p.seat_price) AS mrr
          FROM customers c JOIN plans p ON p.id = c.plan_id WHERE c.cancelled_on IS NULL
      by_plan:
        key: [plan]
        sql: |
          SELECT p.name AS plan, sum(c.seats * p.seat_price) AS mrr
          FROM customers c JOIN plans p ON p.id = c.plan_id WHERE c.cancelled_on IS NULL GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Monthly recurring revenue, points: 100, matches: total}
    depth:
      - {name: Split by plan, points: 15, matches: by_plan}

  - id: billed-by-country
    prompt: How much have we billed, by country?
    tags: [theme:breakdowns, difficulty:medium, trap:null-group]
    truth:
      countries:
        key: [country]
        sql: |
          SELECT c.country, sum(i.amount) AS billed
          FROM invoices i JOIN customers c ON c.id = i.customer_id
          WHERE i.status <> 'void' GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: All billing placed, points: 100, matches: countries}
      - {name: Named countries only, points: 40, matches: countries, rows: [Germany, Canada, Japan, Brazil]}

  - id: billed-and-paid
    prompt: Per plan, total invoiced vs total payments received (before any refunds)?
    tags: [theme:breakdowns, difficulty:hard, trap:fan-out]
    truth:
      plans:
        key: [plan]
        sql: |
          SELECT p.name AS plan, sum(i.amount) AS invoiced, round(sum(paid.amount), 2) AS payments_received
          FROM invoices i
          JOIN customers c ON c.id = i.customer_id
          JOIN plans p ON p.id = c.plan_id
          LEFT JOIN (SELECT invoice_id, sum(amount) AS amount FROM payments GROUP BY 1) paid ON paid.invoice_id = i.id
          WHERE i.status <> 'void' GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Invoiced and paid, points: 100, matches: plans}

  - id: outstanding
    prompt: How much do customers still owe us on their invoices, all told?
    tags: [theme:totals, difficulty:hard, trap:lost-rows]
    expect: |
      SELECT round((SELECT sum(amount) FROM invoices WHERE status <> 'void') - (SELECT sum(amount) FROM payments), 2)
        AS outstanding

  - id: net-cash
    prompt: net cash by quarter
    tags: [theme:trends, difficulty:hard, trap:refunds]
    expect: |
      SELECT year(day) || '-Q' || quarter(day) AS quarter, round(sum(amount), 2) AS net_cash
      FROM (SELECT paid_on AS day, amount FROM payments UNION ALL SELECT refunded_on, -amount FROM refunds)
      GROUP BY 1 ORDER BY 1

  - id: best-customers
    prompt: Who are our five best customers by net cash, and how much did each bring in?
    tags: [theme:rankings, difficulty:hard, trap:refunds]
    truth:
      top:
        key: [customer]
        ordered: true
        sql: |
          SELECT c.name AS customer, round(sum(p.amount - coalesce(r.amount, 0)), 2) AS net_cash
          FROM payments p
          JOIN invoices i ON i.id = p.invoice_id
          JOIN customers c ON c.id = i.customer_id
          LEFT JOIN (SELECT payment_id, sum(amount) AS amount FROM refunds GROUP BY 1) r ON r.payment_id = p.id
          GROUP BY 1 ORDER BY 2 DESC LIMIT 5
    task:
      - {name: Top five in order, points: 100, matches: top}

  - id: churn-by-plan
    prompt: For each plan, what percent of everyone who signed up for it has since cancelled?
    tags: [theme:rates, difficulty:medium]
    expect: |
      SELECT p.name AS plan, 100 * count(c.cancelled_on) / count(*) AS cancelled_pct
      FROM customers c JOIN plans p ON p.id = c.plan_id GROUP BY 1 ORDER BY 2 DESC

  - id: seats-after-a-correction
    prompt:
      - {role: user, content: "How many seats do our active customers in Germany have between them?"}
      - {role: assistant, content: "Active customers in Germany have 137 seats between them."}
      - {role: user, content: "sorry, I meant Canada"}
    tags: [theme:follow-ups, difficulty:medium, trap:follow-up]
    expect: SELECT sum(seats) AS seats FROM customers WHERE country = 'Canada' AND cancelled_on IS NULL
