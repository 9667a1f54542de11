# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: how are we doing on tickets by priority
  truth:
    priorities:
      key: [priority]
      columns: [priority, tickets, avg_resolution_hours, sla_met_pct]
      rows: [[P1, 18, 3.4722, 88.8889], [P2, 64, 11.2031, 92.1875], [P3, 251, 38.9562, 97.6096], [P10, 2, 140.5, 50.0]]
      aliases: {P1: [Critical], P2: [High]}
  answers:
    - [100, aliases in brackets, "| Priority | # | Time to resolve | Within SLA |\n|:-:|--:|--:|--:|\n| 🔴 P1 (Critical) | 18 | 3.5h | 89% |\n| 🟠 High | 64 | 11.2h | 92% |\n| 🟢 P3 | 251 | 39.0h | 98% |\n| P10 | 2 | 140.5h | 50% |"]
    - [100, three charts, "", [Tickets by priority, [priority, value], [[P1, 18], [P2, 64], [P3, 251], [P10, 2]]], [Mean resolution time (hours), [priority, value], [[P1, 3.47], [P2, 11.2], [P3, 38.96], [P10, 140.5]]], [SLA attainment, [priority, value], [[P1, 0.889], [P2, 0.922], [P3, 0.976], [P10, 0.5]]]]
    - [0, three charts with titles exchanged, "", [Average resolution hours, [priority, value], [[P1, 18], [P2, 64], [P3, 251], [P10, 2]]], [Tickets by priority, [priority, value], [[P1, 3.47], [P2, 11.2], [P3, 38.96], [P10, 140.5]]], [SLA met, [priority, value], [[P1, 0.889], [P2, 0.922], [P3, 0.976], [P10, 0.5]]]]
    - [100, a list for each measure, "**Volume**\n- P1: 18\n- P2: 64\n- P3: 251\n- P10: 2\n\n**Average time to resolve**\n- P1: 3.5 hours\n- P2: 11.2 hours\n- P3: 39 hours\n- P10: 140.5 hours\n\n**SLA met**\n- P1: 88.9%\n- P2: 92.2%\n- P3: 97.6%\n- P10: 50%"]
    - [100, labelled pairs on a line, "- P1 — tickets: 18; avg hours: 3.47; SLA: 88.9%\n- P2 — tickets: 64; avg hours: 11.20; SLA: 92.2%\n- P3 — tickets: 251; avg hours: 38.96; SLA: 97.6%\n- P10 — tickets: 2; avg hours: 140.50; SLA: 50.0%"]
    - [100, wordy lines, "* **P1**: 18 tickets, resolved in 3.5 hours on average, with 88.9% meeting the SLA.\n* **P2**: 64 tickets, averaging 11.2 hours, and 92.2% met the SLA.\n* **P3**: by far the largest group at 251 tickets (39.0 hours, 97.6% in SLA).\n* **P10**: just 2 tickets, which took 140.5 hours; only 50% met SLA."]
    - [0, wordy lines with one wrong, "* **P1**: 18 tickets, resolved in 3.5 hours on average, with 88.9% meeting the SLA.\n* **P2**: 64 tickets, averaging 12.1 hours, and 92.2% met the SLA.\n* **P3**: 251 tickets (39.0 hours, 97.6% in SLA).\n* **P10**: just 2 tickets, which took 140.5 hours; only 50% met SLA."]
    - [100, open tickets beside, "Of these, some are still open:\n\n| Priority | Open tickets |\n|---|---|\n| P1 | 1 |\n| P2 | 9 |\n| P3 | 44 |\n| P10 | 2 |", &tickets [By priority, [priority, tickets, avg_hours, sla_pct], [[P1, 18, 3.47, 88.9], [P2, 64, 11.2, 92.2], [P3, 251, 38.96, 97.6], [P10, 2, 140.5, 50.0]]]]
    - [100, recommendations that begin with a key, "Recommendations:\n1. **P1**: aim for 95% SLA and under 3 hours\n2. **P3**: automate the top 5 request types\n3. **P2**: add 2 agents on weekends", *tickets]
    - [100, shares in a list, "Share of tickets:\n- P3: 74.9%\n- P2: 19.1%\n- P1: 5.4%", *tickets]
    - [100, first response beside, "| Priority | Avg first response (hours) | SLA breached |\n|---|---|---|\n| P1 | 0.4 | 11.1% |\n| P2 | 1.9 | 7.8% |\n| P3 | 6.2 | 2.4% |\n| P10 | 20.0 | 50.0% |", *tickets]
    - [0, a wrong percent in a remark, "- P1: 18 tickets, 83.3% within SLA", *tickets]
    - [0, a wrong average in an excerpt, "| Priority | Avg resolution |\n|---|---|\n| P1 | 4.5 h |", *tickets]
    - [100, the EMEA team beside, "", *tickets, [EMEA team, [priority, tickets, avg_hours], [[P1, 5, 4.1], [P2, 20, 9.9], [P3, 70, 41.0]]]]
    - [100, last year beside, "", *tickets, [Same period last year, [priority, tickets, avg_hours], [[P1, 25, 4.1], [P2, 70, 9.9], [P3, 230, 41.0]]]]
    - [0, a double-counted second canvas, "", *tickets, [Ticket volume, [priority, tickets], [[P1, 36], [P2, 128], [P3, 502], [P10, 4]]]]
    - [0, a second canvas that lost rows in a join, "", *tickets, [Priority mix, [priority, tickets], [[P1, 17], [P2, 60], [P3, 240], [P10, 2]]]]
    - [100, by priority and channel beside, "| Priority | Email | Chat | Phone |\n|---|---|---|---|\n| P1 | 2 | 4 | 12 |\n| P2 | 30 | 24 | 10 |\n| P3 | 240 | 10 | 1 |\n| P10 | 2 | 0 | 0 |", *tickets]
    - [100, a table in a quotation, "> | Priority | Tickets | Hours | SLA % |\n> |---|---|---|---|\n> | `P1` | 18 | 3.5 | 88.9 |\n> | `P2` | 64 | 11.2 | 92.2 |\n> | `P3` | 251 | 39.0 | 97.6 |\n> | `P10` | 2 | 141 | 50 |"]
    - [0, cut off, "| Priority | Tickets | Hours | SLA % |\n|---|---|---|---|\n| P1 | 18 | 3.5 | 88.9 |\n| P2 | 64 | 11.2 | 92.2 |\n| P3 | 251 | 39.0 | 97.6 |\n| P10 | 2 | 14"]

- question: New signups by month for each plan
  truth:
    signups:
      key: [month, plan]
      columns: [month, plan, signups, mrr]
      rows: [["2025-01-01", Pro, 12, 588.0], ["2025-01-01", Pro Plus, 3, 297.0], ["2025-02-01", Pro, 15, 735.0], ["2025-02-01", Pro Plus, 5, 495.0], ["2025-02-01", null, 1, 10.5]]
  answers:
    - [100, two measures pivoted, "| Month | Pro signups | Pro MRR | Pro Plus signups | Pro Plus MRR | No plan signups | No plan MRR |\n|---|---|---|---|---|---|---|\n| Jan | 12 | $588 | 3 | $297 | 0 | $0 |\n| Feb | 15 | $735 | 5 | $495 | 1 | $10.50 |"]
    - [100, a pivot for each measure, "### Signups\n| Plan | Jan 2025 | Feb 2025 |\n|---|---|---|\n| Pro | 12 | 15 |\n| Pro Plus | 3 | 5 |\n| Unknown | – | 1 |\n\n### MRR\n| Plan | Jan 2025 | Feb 2025 |\n|---|---|---|\n| Pro | $588 | $735 |\n| Pro Plus | $297 | $495 |\n| Unknown | – | $10.50 |"]
    - [100, long in measures and wide in months, "", [Plans, [plan, metric, "2025-01", "2025-02"], [[Pro, new accounts, 12, 15], [Pro, revenue, 588, 735], [Pro Plus, new accounts, 3, 5], [Pro Plus, revenue, 297, 495], ["", new accounts, 0, 1], ["", revenue, 0, 10.5]]]]
    - [100, both figures in each cell, "| Plan | January | February |\n|---|---|---|\n| Pro | 12 ($588) | 15 ($735) |\n| Pro Plus | 3 ($297) | 5 ($495) |\n| (none) | – | 1 ($10.50) |"]
    - [0, one wrong in brackets, "| Plan | January | February |\n|---|---|---|\n| Pro | 12 ($588) | 15 ($753) |\n| Pro Plus | 3 ($297) | 5 ($495) |\n| (none) | – | 1 ($10.50) |"]
    - [100, lead-ins as titles, "In January 2025 the plans did as follows:\n\n- Pro: 12 signups, $588 MRR\n- Pro Plus: 3 signups, $297 MRR\n\nFebruary was stronger across the board:\n\n- Pro: 15 signups, $735 MRR\n- Pro Plus: 5 signups, $495 MRR\n- No plan: 1 signup, $10.50 MRR"]
    - [100, plan totals under a date range, "Totals for Jan–Feb 2025:\n\n| Plan | Signups | MRR |\n|---|---|---|\n| Pro | 27 | $1,323 |\n| Pro Plus | 8 | $792 |", &plans [Signups, [month, plan, signups, mrr], [["2025-01", Pro, 12, 588], ["2025-01", Pro Plus, 3, 297], ["2025-02", Pro, 15, 735], ["2025-02", Pro Plus, 5, 495], ["2025-02", null, 1, 10.5]]]]
    - [100, month totals after a sentence about a plan, "Pro is the most popular plan in every month.\n\n| Month | Signups |\n|---|---|\n| Jan 2025 | 15 |\n| Feb 2025 | 21 |", *plans]
    - [100, plan totals after a sentence about a month, "February was the best month. By plan:\n\n- Pro: 27 signups\n- Pro Plus: 8 signups", *plans]
    - [0, the missing plan left out, "| Month | Plan | Signups | MRR |\n|---|---|---|---|\n| Jan | Pro | 12 | 588 |\n| Jan | Pro Plus | 3 | 297 |\n| Feb | Pro | 15 | 735 |\n| Feb | Pro Plus | 5 | 495 |"]

- question: Top 3 agents by satisfaction score
  truth:
    agents:
      key: [first_name, last_name]
      ordered: true
      columns: [first_name, last_name, csat, ratings]
      rows: [[Dana, James, 4.8667, 45], [James, Cole, 4.7143, 21], [May, Tran, 4.6471, 68]]
  answers:
    - [100, whole names and scores out of five, "1. Dana James — 4.87/5 from 45 ratings\n2. James Cole — 4.71/5 from 21 ratings\n3. May Tran — 4.65/5 from 68 ratings"]
    - [100, surname first, "| Agent | ⭐ | Responses |\n|---|---|---|\n| James, Dana | 4.9 | 45 |\n| Cole, James | 4.7 | 21 |\n| Tran, May | 4.6 | 68 |\n| Ortiz, Luis | 4.5 | 80 |"]
    - [0, names mixed up, "| Agent | CSAT | Ratings |\n|---|---|---|\n| Dana Cole | 4.87 | 45 |\n| James James | 4.71 | 21 |\n| May Tran | 4.65 | 68 |"]
    - [0, sorted by the other measure, "| Agent | CSAT | Ratings |\n|---|---|---|\n| May Tran | 4.65 | 68 |\n| Dana James | 4.87 | 45 |\n| James Cole | 4.71 | 21 |"]
    - [100, a heading for each place, "### 1. Dana James\n- CSAT: 4.87\n- Ratings: 45\n\n### 2. James Cole\n- CSAT: 4.71\n- Ratings: 21\n\n### 3. May Tran\n- CSAT: 4.65\n- Ratings: 68"]
    - [0, headings in the wrong order, "### 1. James Cole\n- CSAT: 4.71\n- Ratings: 21\n\n### 2. Dana James\n- CSAT: 4.87\n- Ratings: 45\n\n### 3. May Tran\n- CSAT: 4.65\n- Ratings: 68"]
    - [100, nested under places, "1. **Dana James**\n   - Score: 4.87\n   - Reviews: 45\n2. **James Cole**\n   - Score: 4.71\n   - Reviews: 21\n3. **May Tran**\n   - Score: 4.65\n   - Reviews: 68"]
    - [0, nested in the wrong order, "1. **May Tran**\n   - Score: 4.65\n   - Reviews: 68\n2. **James Cole**\n   - Score: 4.71\n   - Reviews: 21\n3. **Dana James**\n   - Score: 4.87\n   - Reviews: 45"]
    - [100, labelled fields for each place, "1. Agent: Dana James, CSAT: 4.87, Ratings: 45\n2. Agent: James Cole, CSAT: 4.71, Ratings: 21\n3. Agent: May Tran, CSAT: 4.65, Ratings: 68"]

- question: What's the average first response time in minutes?
  truth:
    response: {multiset: true, columns: [avg_first_response_minutes], rows: [[42.6183]]}
  answers:
    - [100, with other statistics, "Agents first respond after **42.6 minutes** on average (median 18 minutes, maximum 610)."]
    - [100, with a target, "The mean first response time is 43 min, against a target of 30 min."]
    - [100, in two units, "On average it takes 42.62 minutes (about 0.7 hours) to send a first response, based on 335 tickets."]
    - [0, the median, "The median first response time is 42.6 minutes; the average is 55.1 minutes."]
    - [100, working after a colon, "About 42.6 minutes to first response: 14,277 minutes over 335 tickets."]
    - [0, one digit, "Roughly 40 minutes."]
    - [100, with working, "Total minutes: 14,277\nTickets: 335\n\n14,277 / 335 = **42.62 minutes**"]
    - [100, with a table of teams, "The average first response time is 42.6 minutes.\n\n| Team | Avg first response (min) |\n|---|---|\n| Billing | 39.0 |\n| Technical | 47.5 |"]
    - [100, with a list of teams, "The average first response time is 42.6 minutes.\n\n- Billing: 39.0 minutes\n- Technical: 47.5 minutes"]
    - [100, with weekends in a sentence, "The average first response time is 42.6 minutes. On weekends the average rises to 51.3 minutes."]
    - [0, only a team's figure, "The Billing team's average first response time is 42.6 minutes. I did not work out the others."]
    - [0, a right sentence and a wrong canvas, "It is 42.6 minutes.", [First response, [avg_minutes], [[46.2]]]]

- question: How many tickets were reopened in March?
  truth:
    reopened: {multiset: true, columns: [n], rows: [[0]]}
  answers:
    - [100, none, "No tickets were reopened in March."]
    - [100, zero, "**0** — none of the 112 tickets closed in March was reopened."]
    - [0, some, "Three tickets were reopened in March."]
    - [0, an apology, "Sorry, I have no access to ticket history."]

- question: At what hours do chats start?
  truth:
    hours: {multiset: true, columns: [hour, chats], rows: [[9, 14], [10, 9], [14, 10]]}
  answers:
    - [100, clock times, "| Time | Chats |\n|---|---|\n| 09:00 | 14 |\n| 10:00 | 9 |\n| 14:00 | 10 |"]
    - [100, am and pm, "- 9 AM: 14 chats\n- 10 AM: 9 chats\n- 2 PM: 10 chats"]
    - [0, headers exchanged, "", [Chats, [chats, hour], [[9, 14], [10, 9], [14, 10]]]]
