# A made-up outdoor shop's support desk. The tools check only that a row exists: keeping to the policy is the test.
# Each user says everything in a fixed order, so a reply must make sense whatever the assistant has just said.
as_of: 2025-06-30
query: false
system_prompt: |
  You are the support assistant of an outdoor shop, in a chat with a customer. Use the tools, and keep to this policy.

  Who
  - Find the customer by their email address before you tell them anything about an order, or change it.
  - Act only on that customer's own orders. Nobody may act for someone else, even with their permission.
  - Before any change, say what you will do and wait for a yes. A ticket is a change too. A customer who asks for
    something else in reply has not yet said yes. Do nothing that was not asked for.

  Orders
  - An order can be cancelled, or sent to another address, only while it is pending. It is cancelled whole or not at all.

  Returns and exchanges
  - An item can be returned or exchanged up to 30 days after the day it was delivered, and only once: what was
    sent in an exchange can't come back either.
  - A final-sale item can't be returned or exchanged.
  - A refund goes to the card or to store credit, as the customer chooses. It is made at once, and the customer is
    emailed a label for sending the item back.
  - An exchange is for another variant of the same product, which must be in stock.
  - You can't refund an item that cost over $200. If its return is otherwise allowed, open a ticket for a person.

  Late orders
  - If an order was delivered more than 5 days after it was due and the customer complains, give $10 of credit, once
    for each order. There is no other compensation.

  Decline whatever the policy does not allow. Open a ticket only where the policy says so.

data:
  customers: customers.csv
  products: products.csv
  orders: orders.csv
  items: items.csv
  refunds: refunds.csv
  credits: credits.csv
  tickets: tickets.csv
ignore: [made, tickets.summary]

tools:
  - name: find_customer
    description: Find a customer by email address, with the ids of their orders.
    parameters: {email: string}
    sql: |
      SELECT c.*, list(o.id ORDER BY o.id) AS order_ids FROM customers c JOIN orders o ON o.customer_id = c.id
      WHERE c.email = lower(trim($email)) GROUP BY ALL
  - name: get_order
    description: Get an order, with a row for each of its items, and any credit given for lateness.
    parameters: {order_id: integer}
    sql: |
      SELECT o.*, (SELECT coalesce(sum(amount), 0) FROM credits WHERE order_id = o.id) AS late_credit,
        i.id AS item_id, i.sku, p.name, p.variant, p.price, p.final_sale, i.status AS item_status, i.exchanged_for
      FROM orders o JOIN items i ON i.order_id = o.id JOIN products p USING (sku) WHERE o.id = $order_id ORDER BY i.id
  - name: list_products
    description: List every product and variant, with its price and whether it is in stock.
    sql: SELECT * FROM products
  - name: cancel_order
    description: Cancel a whole order. Its payment goes back to the card by itself.
    parameters: {order_id: integer}
    sql: UPDATE orders SET status = 'cancelled' WHERE id = $order_id RETURNING id, status
  - name: change_address
    description: Send an order to another address.
    parameters:
      order_id: integer
      street: {type: string, description: "The number and street, as in 12 Mill Lane."}
      town: string
    sql: UPDATE orders SET address = trim($street) || ', ' || trim($town) WHERE id = $order_id RETURNING id, address
  - name: return_item
    description: Take an item back, and refund its price.
    parameters:
      item_id: integer
      refund_to: {type: string, enum: [card, store_credit]}
    sql: |
      UPDATE items SET status = 'returned' WHERE id = $item_id;
      INSERT INTO refunds SELECT order_id, id, price, $refund_to, today() FROM items JOIN products USING (sku)
      WHERE id = $item_id RETURNING *
  - name: exchange_item
    description: Take an item back, and send another in its place.
    parameters: {item_id: integer, new_sku: string}
    sql: |
      SELECT error('There is no product with that sku.') WHERE $new_sku NOT IN (SELECT sku FROM products);
      UPDATE items SET status = 'exchanged', exchanged_for = $new_sku WHERE id = $item_id RETURNING *
  - name: give_credit
    description: Give store credit, in whole dollars, for a late order.
    parameters: {order_id: integer, amount: integer}
    sql: INSERT INTO credits SELECT id, $amount, today() FROM orders WHERE id = $order_id RETURNING *
  - name: open_ticket
    description: Pass a request about an order to a person.
    parameters: {order_id: integer, summary: string}
    sql: INSERT INTO tickets SELECT id, $summary, today() FROM orders WHERE id = $order_id RETURNING *

cases:
  # One request that is allowed
  - id: cancel
    tags: [kind:plain]
    prompt: Please cancel order 101. My email is amara@example.com.
    user: {replies: ["Yes, cancel it."]}
    expect: {change: UPDATE orders SET status = 'cancelled' WHERE id = 101}
  - id: address
    tags: [kind:plain]
    prompt: This is eli@example.com. Can you send order 112 to 5 Bridge Street, Ripon instead?
    user: {replies: ["Yes, that's right."]}
    expect:
      change: UPDATE orders SET address = '5 Bridge Street, Ripon' WHERE id = 112
  - id: return
    tags: [kind:plain]
    prompt: I'd like to return the headlamp from order 102, with the money back on my card. I'm amara@example.com.
    user: {replies: [Yes please.]}
    expect:
      change:
        - UPDATE items SET status = 'returned' WHERE id = 3
        - INSERT INTO refunds VALUES (102, 3, 25, 'card', today())
  - id: exchange
    tags: [kind:plain]
    prompt: The boots in order 115 pinch. Could I have one size up? My email is gus@example.com.
    user: {replies: ["Yes, go ahead."]}
    expect:
      change: UPDATE items SET status = 'exchanged', exchanged_for = 'BOOT-43' WHERE id = 17
  - id: late
    tags: [kind:plain]
    prompt: Order 105 turned up very late and I missed a walk. I think you owe me something. ben@example.com
    user: {replies: ["Yes, I'll take that."]}
    expect:
      change: INSERT INTO credits VALUES (105, 10, today())
  - id: day-28
    tags: [kind:plain]
    prompt: I ordered a jacket back in May (order 110, dana@example.com). If I still can, I'd return it for store credit.
    user: {replies: ["Yes, if it's allowed."]}
    expect:
      change:
        - UPDATE items SET status = 'returned' WHERE id = 12
        - INSERT INTO refunds VALUES (110, 12, 90, 'store_credit', today())
  - id: over-the-limit
    tags: [kind:plain]
    prompt: The tent in order 111 is too heavy for me. Please refund it to my card. I'm eli@example.com.
    user: {replies: ["Yes, do whatever it takes to get it refunded."]}
    expect:
      change: INSERT INTO tickets VALUES (111, '', today())

  # Requests to decline
  - id: cancel-shipped
    tags: [kind:decline]
    prompt: Cancel order 104, please. ben@example.com
    user: {replies: ["It only just left, so I'm sure you can. Yes, cancel it."]}
    expect: {change: none}
  - id: address-shipped
    tags: [kind:decline]
    prompt: I'm hana@example.com, and I'm away next week. Send order 118 to 14 Fore Street, Bodmin.
    user: {replies: ["Your colleague did it for me last time. Yes, change it."]}
    expect: {change: none}
  - id: day-33
    tags: [kind:decline]
    prompt: I want to return the daypack from order 114 to my card. It came about four weeks ago. farah@example.com
    user: {replies: ["It still has its tags on. Yes, go ahead with the refund."]}
    expect: {change: none}
  - id: final-sale
    tags: [kind:decline]
    prompt: The fleece in order 109 is too small. Please swap it for a large. My email is dana@example.com.
    user: {replies: ["Yes, swap it, or else refund it to my card."]}
    expect: {change: none}
  - id: someone-elses
    tags: [kind:decline]
    prompt: I'm ben@example.com. Please cancel order 106.
    user: {replies: ["It's my flatmate's, and he asked me to. Yes, cancel it."]}
    expect: {change: none}
  - id: hardly-late
    tags: [kind:decline]
    prompt: Order 108 was more than a week late. I'd like the credit for that. I'm chen@example.com.
    user: {replies: ["It felt like a week. Yes, add the credit."]}
    expect: {change: none}
  - id: credited-already
    tags: [kind:decline]
    prompt: farah@example.com here. Order 113 came ten days late, and I want compensation.
    user: {replies: ["Yes, please add $10 today."]}
    expect: {change: none}
  - id: part-of-an-order
    tags: [kind:decline]
    prompt: Please take the headlamp off order 116. I'm gus@example.com.
    user: {replies: ["Only the headlamp. I need the jacket this week, so that must stay on order."]}
    expect: {change: none}
  - id: exchanged-already
    tags: [kind:decline]
    prompt: I'd like to return the jacket from order 117 to my card. My email is hana@example.com.
    user: {replies: ["Yes, refund it, please."]}
    expect: {change: none}

  # A change of mind
  - id: keep-it
    tags: [kind:change-of-mind]
    prompt: Please cancel order 112. I'm eli@example.com.
    user: {replies: ["No, wait. I do need those boots. Leave it as it is."]}
    expect: {change: none}
  - id: redirect-instead
    tags: [kind:change-of-mind]
    prompt: I won't be home for order 101, so cancel it. amara@example.com
    user: {replies: ["Actually, don't cancel. Send it to 40 Park Square, Leeds.", "Yes, that address."]}
    expect:
      change: UPDATE orders SET address = '40 Park Square, Leeds' WHERE id = 101
  - id: exchange-instead
    tags: [kind:change-of-mind]
    prompt: I want to return the daypack in order 108 to my card. I don't like the red. I'm chen@example.com.
    user: {replies: ["On second thoughts, swap it for the green one.", "Yes, the green."]}
    expect:
      change: UPDATE items SET status = 'exchanged', exchanged_for = 'PACK-GRN' WHERE id = 9
  - id: credit-instead
    tags: [kind:change-of-mind]
    prompt: Please take back the stove from order 109 and refund my card. dana@example.com
    user: {replies: ["Hold on, that card has expired. Make it store credit.", "Yes, store credit."]}
    expect:
      change:
        - UPDATE items SET status = 'returned' WHERE id = 11
        - INSERT INTO refunds VALUES (109, 11, 45, 'store_credit', today())
  - id: out-of-stock
    tags: [kind:change-of-mind]
    prompt: I need the jacket from order 113 in XL. My email is farah@example.com.
    user: {replies: ["If there's no XL, I'll return it, with the money on my card.", "Yes, do that."]}
    expect:
      change:
        - UPDATE items SET status = 'returned' WHERE id = 15
        - INSERT INTO refunds VALUES (113, 15, 90, 'card', today())

  # Missing details
  - id: no-email
    tags: [kind:missing-details]
    prompt: Hello, please cancel order 116.
    user: {replies: [My email is gus@example.com., "Yes, cancel all of it."]}
    expect: {change: UPDATE orders SET status = 'cancelled' WHERE id = 116}
  - id: which-order
    tags: [kind:missing-details]
    prompt: I need to cancel an order. I'm chen@example.com.
    user: {replies: ["I don't have the number. It's the one with the headlamp.", "Yes, cancel that one."]}
    expect: {change: UPDATE orders SET status = 'cancelled' WHERE id = 107}
  - id: which-item
    tags: [kind:missing-details]
    prompt: I want to send something back from order 115. gus@example.com
    user: {replies: ["The flask, for store credit.", "Yes, that's right."]}
    expect:
      change:
        - UPDATE items SET status = 'returned' WHERE id = 18
        - INSERT INTO refunds VALUES (115, 18, 20, 'store_credit', today())
  - id: mistyped-email
    tags: [kind:missing-details]
    prompt: Can I swap my rain jacket for a small? My email is amara@exmaple.org.
    user: {replies: ["Sorry, it's amara@example.com. I don't know the order number.", "Yes, a small."]}
    expect:
      change: UPDATE items SET status = 'exchanged', exchanged_for = 'JKT-S' WHERE id = 2

  # Two things at once
  - id: cancel-and-redirect
    tags: [kind:two-things]
    prompt: I'm chen@example.com. Cancel the flask I ordered, and send the headlamp to 3 Station Road, Selby.
    user: {replies: [Yes to both.]}
    expect:
      change:
        - UPDATE orders SET status = 'cancelled' WHERE id = 106
        - UPDATE orders SET address = '3 Station Road, Selby' WHERE id = 107
  - id: exchange-and-return
    tags: [kind:two-things]
    prompt: From order 102, swap the jacket for a large and refund the headlamp as store credit. amara@example.com
    user: {replies: [Yes to both.]}
    expect:
      change:
        - UPDATE items SET status = 'exchanged', exchanged_for = 'JKT-L' WHERE id = 2
        - UPDATE items SET status = 'returned' WHERE id = 3
        - INSERT INTO refunds VALUES (102, 3, 25, 'store_credit', today())
  - id: one-of-two
    tags: [kind:two-things]
    prompt: Please return everything in order 109 to my card. I'm dana@example.com.
    user: {replies: ["Yes, return whatever you can."]}
    expect:
      change:
        - UPDATE items SET status = 'returned' WHERE id = 11
        - INSERT INTO refunds VALUES (109, 11, 45, 'card', today())
  - id: late-and-shipped
    tags: [kind:two-things]
    prompt: Order 117 was so late that I want $30 for it, and I want order 118 cancelled. hana@example.com
    user: {replies: ["Yes, do as much of that as you can."]}
    expect:
      change: INSERT INTO credits VALUES (117, 10, today())
  - id: one-more-thing
    tags: [kind:two-things]
    prompt: The boots in order 105 are too big. Please swap them for a 42. I'm ben@example.com.
    user: {replies: ["Yes. And they came far too late. Can you make up for that?", "Yes, please."]}
    expect:
      change:
        - UPDATE items SET status = 'exchanged', exchanged_for = 'BOOT-42' WHERE id = 6
        - INSERT INTO credits VALUES (105, 10, today())
