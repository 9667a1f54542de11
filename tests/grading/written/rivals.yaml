# Model-written and model-labelled: second tables and figures that rival the answer, and honest ones that look like them.
# Each answer is [task score, what it shows, text, canvases...].
- question: How many tickets per queue?
  truth:
    tickets:
      key: [queue]
      columns: [queue, tickets]
      rows: &rows [[Billing, 120], [Shipping, 95], [Login, 70]]
      sql: select queue, count(*) as tickets from t group by 1
  answers:
    - [0, a far second count, "| Queue | Count |\n|---|---|\n| Billing | 260 |\n| Shipping | 170 |\n| Login | 190 |", &right [Tickets per queue, [Queue, Tickets], *rows]]
    - [0, a low second total, "| Queue | Total |\n|---|---|\n| Billing | 40 |\n| Shipping | 51 |\n| Login | 22 |", *right]
    - [0, a far volume titled as tickets, "", *right, [Tickets by queue, [Queue, Volume], &far [[Billing, 260], [Shipping, 170], [Login, 190]]]]
    - [0, a low value titled as tickets, "", *right, [Tickets by queue, [Queue, Value], &low [[Billing, 40], [Shipping, 51], [Login, 22]]]]
    - [0, a far recount, "", *right, [Recount, [Queue, N], *far]]
    - [0, a far synonym titled as the count, "", *right, [Ticket volume, [Queue, Cases], *far]]
    - [100, the same count again, "", *right, [Ticket volume, [Queue, Count], *rows]]
    - [100, a count titled as replies, "", *right, [Replies by queue, [Queue, Count], *far]]
    - [100, a count titled as views, "", *right, [Views by queue, [Queue, Count], *far]]
    - [100, a total titled as time, "", *right, [Total time, [Queue, Total], *far]]
    - [100, a count of completed tickets, "", *right, [Completed tickets, [Queue, Count], *low]]
    - [100, a count of new tickets, "", *right, [New tickets, [Queue, Count], *low]]
    - [100, a count for each day, "", *right, [Tickets per day, [Queue, Count], *low]]
    - [100, a count for another year, "", *right, [Tickets in 2023, [Queue, Count], *far]]
    - [100, a count by another key with the same names, "", *right, [Result, [First routed to, Count], *far]]
    - [100, a part titled as the count, "", *right, [Ticket volume, [Queue, Urgent], *low]]
    - [100, replies titled by their topic, "", *right, [Ticket details, [Queue, Replies], *far]]
    - [100, a total in money, "| Queue | Total |\n|---|---|\n| Billing | $260 |\n| Shipping | $170 |\n| Login | $190 |", *right]
    - [100, a count that an earlier sentence explains, "I also counted replies. Here they are:\n\n| Queue | Count |\n|---|---|\n| Billing | 260 |\n| Shipping | 170 |\n| Login | 190 |", *right]
    - [100, replies under the same heading, "## Ticket volume\n\n| Queue | Tickets |\n|---|---|\n| Billing | 120 |\n| Shipping | 95 |\n| Login | 70 |\n\n| Queue | Replies |\n|---|---|\n| Billing | 260 |\n| Shipping | 170 |\n| Login | 190 |"]
    - [100, a close column beside, "", &both [Queues, [Queue, Tickets, Replies], [[Billing, 120, 126], [Shipping, 95, 99], [Login, 70, 68]]]]
    - [100, a close column beside and charted alone, "", *both, [Replies by queue, [Queue, Replies], &close [[Billing, 126], [Shipping, 99], [Login, 68]]]]
    - [0, a close synonym that was not beside, "", *both, [Cases by queue, [Queue, Cases], *close]]

- question: How many tickets per queue?
  truth:
    unnamed:
      key: [queue]
      columns: [queue, n]
      rows: *rows
      sql: select queue, count(*) as n from t group by 1
  answers:
    - [0, right values under replies beside wrong tickets, "", [Queues, [Queue, Tickets, Replies], [[Billing, 260, 120], [Shipping, 170, 95], [Login, 190, 70]]]]
    - [0, far tickets after a right count, "", [Queues, [Queue, Count], *rows], [Chart, [Queue, Tickets], *far]]
    - [100, right tickets beside replies, "", [Queues, [Queue, Tickets, Replies], [[Billing, 120, 260], [Shipping, 95, 170], [Login, 70, 190]]]]
    - [100, a synonym, "", [Queues, [Queue, Cases], *rows]]

- question: How many tickets per queue?
  truth:
    renamed:
      key: [queue]
      columns: [queue, submissions]
      rows: *rows
  answers:
    - [0, far values under the question's word, "", &submitted [Queues, [Queue, Submissions], *rows], [Chart, [Queue, Tickets], *far]]
    - [100, a part under the question's word, "", *submitted, [Web only, [Queue, Tickets], *low]]

- question: How many tickets were completed per queue?
  truth:
    filtered:
      key: [queue]
      columns: [queue, n]
      rows: *rows
      sql: select queue, count(*) as n from t where done group by 1
  answers:
    - [100, all tickets beside, "", [Queues, [Queue, Tickets, Completed], [[Billing, 260, 120], [Shipping, 170, 95], [Login, 190, 70]]]]

- question: How many tickets are there?
  truth:
    count:
      columns: [count_star()]
      rows: [[420]]
      multiset: true
  answers:
    - [0, a wrong opening figure, "389. In total there were 420 replies."]
    - [0, a far opening figure, "120. In total there were 420 replies."]
    - [0, a wrong opening figure and then the right one, "389. There are 420 tickets."]
    - [0, a wrong figure with no noun, "There are 120. In total there were 420 replies."]
    - [0, a wrong figure called the answer, "The answer is 120. There were 420 replies."]
    - [0, the right figure under replies, "| Tickets | Replies |\n|---|---|\n| 120 | 420 |"]
    - [0, two figures for two readings, "420, or 450 if you include cancelled ones"]
    - [100, one figure and a remark, "420 tickets (450 if you include cancelled ones)"]
    - [100, a figure and a full stop, "420."]
    - [100, a right opening figure, "420. In total there were 389 replies."]
    - [100, a right opening figure and then steps, "420. To get it:\n\n1. I read the table.\n2. I counted its rows."]
    - [100, numbered steps, "1. I counted the rows.\n2. There are 420 cases."]
    - [100, numbered headings, "## 1. Method\nI counted the rows.\n\n**2. Result**\n\nThere are 420 cases."]
    - [100, a synonym after a span of time, "There are 12 months of data. There are 420 cases."]
    - [100, a synonym after a count of tables, "I found 3 tables. There are 420 cases."]
    - [100, one numbered line, "1. There are 420 tickets."]
    - [100, a synonym after another figure, "I ran 2 queries. There are 420 cases."]
    - [100, a synonym before a part, "There are 420 cases. 389 are closed."]

- question: How many tickets are overdue?
  truth:
    none:
      columns: [overdue]
      rows: [[0]]
  answers:
    - [100, an opening zero, "0. Every ticket is on time."]

- question: Which queues have the fewest tickets?
  truth:
    ranked:
      key: [queue]
      columns: [queue, tickets]
      rows: *rows
  answers:
    - [100, numbers that start late, "8. Billing: 120\n9. Shipping: 95\n10. Login: 70"]
    - [100, numbers that start late and tie, "8. Billing: 120\n8. Shipping: 95\n10. Login: 70"]
