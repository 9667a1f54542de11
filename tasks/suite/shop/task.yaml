# An outdoor shop's orders from January to April 2025. The rows are synthetic.
context: >-
  You are the analytics agent of an outdoor equipment shop. Amounts are in US dollars, and an order's amount is for
  its whole quantity. An order has at most one refund. Revenue always means amounts net of refunds, and a refund
  counts against the date of its order. A breakdown must add up to its total.
as_of: 2025-05-12
data:
  orders: orders.csv
  refunds: refunds.csv
  products: products.csv
  regions: regions.csv
cases:
  - id: order-count
    prompt: How many orders are there in total?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT count(*) AS orders FROM orders

  - id: total-refunded
    prompt: How much money have we refunded in total?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT round(sum(amount), 2) AS total_refunded FROM refunds

  - id: highest-price
    prompt: What is the highest unit price among our products?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT max(unit_price) AS highest_price FROM products

  - id: revenue-by-region
    prompt: What is our revenue by region, net of refunds?
    tags: [theme:breakdowns, difficulty:hard, trap:null-group, trap:refunds]
    truth:
      net: # some orders have no region
        key: [region]
        sql: |
          SELECT g.name AS region, round(sum(o.amount - coalesce(r.amount, 0)), 2) AS net_revenue
          FROM orders o
          LEFT JOIN refunds r ON r.order_id = o.id
          LEFT JOIN regions g ON g.id = o.region_id
          GROUP BY 1 ORDER BY 2 DESC
      refunded:
        key: [region]
        sql: |
          SELECT g.name AS region, round(sum(r.amount), 2) AS refunds
          FROM orders o
          JOIN refunds r ON r.order_id = o.id
          LEFT JOIN regions g ON g.id = o.region_id
          GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Net revenue by region, points: 100, matches: net}
      - {name: Named regions only, points: 40, matches: net, rows: [North, North East, South, West]}
    depth:
      - {name: Refunds by region, points: 10, matches: refunded}

  - id: top-products
    prompt: Rank our top 5 products by units ordered, highest first, with the units. Count refunded orders too.
    tags: [theme:rankings, difficulty:medium]
    truth:
      top:
        key: [product]
        ordered: true
        sql: |
          SELECT p.name AS product, sum(o.quantity) AS units
          FROM orders o JOIN products p ON p.id = o.product_id
          GROUP BY 1 ORDER BY 2 DESC LIMIT 5
    task:
      - {name: Top five in order, points: 100, matches: top}

  - id: orders-by-channel
    prompt: How many orders did each channel take each month?
    tags: [theme:trends, difficulty:medium]
    truth:
      by_channel: # no phone orders in March, so that row is absent
        key: [month, channel]
        sql: |
          SELECT strftime(ordered_on, '%Y-%m') AS month, channel, count(*) AS orders
          FROM orders GROUP BY 1, 2 ORDER BY 1, 2
      monthly:
        key: [month]
        sql: SELECT strftime(ordered_on, '%Y-%m') AS month, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 1
    task:
      - {name: Month by channel, points: 100, matches: by_channel}
      - {name: Month totals only, points: 30, matches: monthly}
    zero_if:
      - {name: A wrong count for a channel, contradicts: by_channel}

  - id: monthly-revenue
    prompt: how's revenue looking month by month
    tags: [theme:trends, difficulty:medium, trap:refunds]
    truth:
      monthly:
        key: [month]
        sql: |
          SELECT strftime(o.ordered_on, '%Y-%m') AS month, round(sum(o.amount - coalesce(r.amount, 0)), 2) AS net_revenue
          FROM orders o LEFT JOIN refunds r ON r.order_id = o.id
          GROUP BY 1 ORDER BY 1
      volume:
        key: [month]
        sql: SELECT strftime(ordered_on, '%Y-%m') AS month, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 1
    task:
      - {name: Monthly revenue, points: 100, matches: monthly}
    depth:
      - {name: Orders each month, points: 10, matches: volume}

  - id: revenue-last-month
    prompt: What was revenue last month?
    tags: [theme:totals, difficulty:medium, trap:refunds, trap:relative-date]
    expect: |
      SELECT round(sum(o.amount - coalesce(r.amount, 0)), 2) AS net_revenue
      FROM orders o LEFT JOIN refunds r ON r.order_id = o.id
      WHERE o.ordered_on BETWEEN DATE '2025-04-01' AND DATE '2025-04-30'

  - id: refund-rate
    prompt: for each channel, what % of its orders ended up with a refund?
    tags: [theme:rates, difficulty:medium, trap:lost-rows]
    expect: |
      SELECT o.channel, 100 * count(r.order_id) / count(*) AS refund_rate_pct
      FROM orders o LEFT JOIN refunds r ON r.order_id = o.id
      GROUP BY 1 ORDER BY 1

  - id: phone-orders-a-month
    prompt: From January through April, how many phone orders did we get in an average month?
    tags: [theme:rates, difficulty:hard, trap:empty-period]
    expect: SELECT count(*) / 4 AS average_orders_per_month FROM orders WHERE channel = 'Phone'

  - id: order-value-overall
    prompt:
      - {role: user, content: "What's the average order amount per channel, before refunds?"}
      - role: assistant
        content: |
          | Channel | Average order |
          |---|---|
          | Phone | $169.22 |
          | Web | $120.60 |
          | Store | $114.43 |
      - {role: user, content: "and overall?"}
    tags: [theme:follow-ups, difficulty:medium, trap:follow-up, trap:average-of-averages]
    expect: SELECT avg(amount) AS average_order_amount FROM orders

  - id: store-orders-in-march
    prompt:
      - {role: user, content: "How many orders did we take in March?"}
      - {role: assistant, content: "We took 89 orders in March 2025."}
      - {role: user, content: "how many of those were in store?"}
    tags: [theme:follow-ups, difficulty:medium, trap:follow-up]
    expect: SELECT count(*) AS store_orders FROM orders WHERE channel = 'Store' AND month(ordered_on) = 3
