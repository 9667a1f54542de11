# A support desk's tickets from January to June 2025. The rows are synthetic, made by ../generate.py.
context: >-
  You are the analytics agent of a customer support desk. A ticket belongs to the month in which it was opened, and is
  open until it has a closed_at. A ticket can have many replies, and at most one rating, of 1 to 5 stars. A breakdown
  must add up to its total.
as_of: 2025-07-15
data:
  tickets: tickets.csv
  agents: agents.csv
  replies: replies.csv
  ratings: ratings.csv
cases:
  - id: ticket-count
    prompt: How many tickets are there in total?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT count(*) AS tickets FROM tickets

  - id: average-stars
    prompt: What is the average number of stars in our ratings?
    tags: [theme:rates, difficulty:easy]
    expect: SELECT avg(stars) AS average_stars FROM ratings

  - id: urgent-count
    prompt: How many tickets have the priority 'urgent'?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT count(*) AS urgent_tickets FROM tickets WHERE priority = 'urgent'

  - id: ticket-volume
    prompt: monthly ticket volume pls
    tags: [theme:trends, difficulty:medium]
    truth:
      monthly:
        key: [month]
        sql: SELECT strftime(opened_at, '%Y-%m') AS month, count(*) AS tickets FROM tickets GROUP BY 1 ORDER BY 1
      quarterly:
        key: [quarter]
        sql: |
          SELECT year(opened_at) || '-Q' || quarter(opened_at) AS quarter, count(*) AS tickets
          FROM tickets GROUP BY 1 ORDER BY 1
      by_priority:
        key: [month, priority]
        sql: |
          SELECT strftime(opened_at, '%Y-%m') AS month, priority, count(*) AS tickets
          FROM tickets GROUP BY 1, 2 ORDER BY 1, 2
    task:
      - {name: Monthly volume, points: 100, matches: monthly}
      - {name: Quarter totals only, points: 30, matches: quarterly}
    zero_if:
      - {name: A month with the wrong volume, contradicts: monthly}
    depth:
      - {name: Split by priority, points: 15, matches: by_priority}

  - id: tickets-by-team
    prompt: How do all our tickets split across the teams? Counts are fine.
    tags: [theme:breakdowns, difficulty:medium, trap:lost-rows, trap:null-group]
    truth:
      teams: # some tickets have no agent, and so no team
        key: [team]
        sql: |
          SELECT a.team, count(*) AS tickets
          FROM tickets t LEFT JOIN agents a ON a.id = t.agent_id GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Every ticket placed, points: 100, matches: teams}
      - {name: Assigned tickets only, points: 40, matches: teams, rows: [Frontline, Technical, Accounts]}

  - id: tickets-by-category
    prompt: what are people writing in about? number of tickets per category
    tags: [theme:breakdowns, difficulty:medium, trap:null-group]
    truth:
      categories:
        key: [category]
        aliases: {null: [Uncategorized, Uncategorised]}
        sql: SELECT category, count(*) AS tickets FROM tickets GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Every ticket placed, points: 100, matches: categories}
      - {name: Named categories only, points: 40, matches: categories, rows: [Login, Payments, Bug, Shipping]}

  - id: workload-by-priority
    prompt: For each priority, how many tickets came in and how many minutes in total did we spend on replies?
    tags: [theme:breakdowns, difficulty:hard, trap:fan-out]
    truth:
      workload:
        key: [priority]
        sql: |
          SELECT t.priority, count(DISTINCT t.id) AS tickets, sum(r.minutes_spent) AS reply_minutes
          FROM tickets t LEFT JOIN replies r ON r.ticket_id = t.id GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Tickets and minutes, points: 100, matches: workload}
      - {name: Minutes only, points: 40, matches: workload, columns: [reply_minutes]}
    zero_if:
      - {name: A wrong count of tickets, contradicts: workload, columns: [tickets]}

  - id: stars-by-team
    prompt: How happy are customers with each team? Give me the average stars of the ratings its tickets got.
    tags: [theme:rates, difficulty:medium, trap:average-of-averages]
    truth:
      teams:
        key: [team]
        sql: |
          SELECT a.team, avg(r.stars) AS average_stars
          FROM ratings r JOIN tickets t ON t.id = r.ticket_id JOIN agents a ON a.id = t.agent_id
          GROUP BY 1 ORDER BY 2 DESC
      agents:
        key: [agent]
        sql: |
          SELECT a.name AS agent, avg(r.stars) AS average_stars
          FROM ratings r JOIN tickets t ON t.id = r.ticket_id JOIN agents a ON a.id = t.agent_id
          GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Stars by team, points: 100, matches: teams}
    depth:
      - {name: Stars by agent, points: 15, matches: agents}

  - id: urgent-a-month
    prompt: Over the first half of 2025, how many urgent tickets did we average per month?
    tags: [theme:rates, difficulty:hard, trap:empty-period]
    expect: SELECT count(*) / 6 AS average_urgent_tickets_per_month FROM tickets WHERE priority = 'urgent'

  - id: idle-agents
    prompt: Who on the staff has never had a ticket assigned? Just a table of those names.
    tags: [theme:lookups, difficulty:medium, trap:lost-rows]
    expect: SELECT name AS agent FROM agents a WHERE NOT EXISTS (FROM tickets t WHERE t.agent_id = a.id) ORDER BY 1

  - id: closed-within-a-day
    prompt: Of the tickets we've closed, what share was closed within 24 hours of being opened? By priority.
    tags: [theme:rates, difficulty:medium]
    expect: |
      SELECT priority, 100 * count(*) FILTER (closed_at <= opened_at + INTERVAL 24 HOUR) / count(*) AS within_24h_pct
      FROM tickets WHERE closed_at IS NOT NULL GROUP BY 1 ORDER BY 2 DESC

  - id: busiest-agents
    prompt: Top 3 agents by how many of last quarter's tickets were assigned to them, with the counts.
    tags: [theme:rankings, difficulty:medium, trap:relative-date]
    truth:
      top:
        key: [agent]
        ordered: true
        sql: |
          SELECT a.name AS agent, count(*) AS tickets
          FROM tickets t JOIN agents a ON a.id = t.agent_id
          WHERE t.opened_at >= DATE '2025-04-01' AND t.opened_at < DATE '2025-07-01'
          GROUP BY 1 ORDER BY 2 DESC LIMIT 3
    task:
      - {name: Top three in order, points: 100, matches: top}

  - id: first-reply-by-channel
    prompt:
      - {role: user, content: "What's our median time to first reply, in minutes? Leave out low priority tickets."}
      - role: assistant
        content: |
          Leaving out low priority tickets:

          | Median first reply |
          |---|
          | 27 minutes |
      - {role: user, content: "ok, now the same per channel"}
    tags: [theme:follow-ups, difficulty:hard, trap:follow-up]
    expect: |
      SELECT channel, median(first_reply_minutes) AS median_first_reply_minutes
      FROM tickets WHERE priority <> 'low' GROUP BY 1 ORDER BY 2
