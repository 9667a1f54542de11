# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: Rank the five carriers that moved the most tonnes.
  truth:
    top:
      key: [carrier]
      ordered: true
      columns: [carrier, tonnes]
      rows: [[Maersk, 18420], [Hapag-Lloyd, 12310], [CMA CGM, 9075], [ONE, 9075], [Total Freight, 4410]]
  answers:
    - [100, a tie the other way, "1. Maersk: 18,420 t\n2. Hapag Lloyd: 12,310 t\n3. ONE: 9,075 t\n4. CMA-CGM: 9,075 t\n5. Total Freight: 4,410 t"]
    - [100, medals and shared ranks, "| # | Carrier | Volume |\n|---|---|---|\n| 🥇 | Maersk | 18.4k |\n| 🥈 | Hapag-Lloyd | 12.3k |\n| T-3 | ONE | 9.1k |\n| T-3 | CMA CGM | 9.1k |\n| 5 | Total Freight | 4.4k |"]
    - [100, rank outranks position, "", [Carriers, [carrier, weight_t, rank], [[CMA CGM, 9075, 3], [Hapag-Lloyd, 12310, 2], [Maersk, 18420, 1], [ONE, 9075, 3], [Total Freight, 4410, 5]]]]
    - [0, rank wrong though position right, "", [Carriers, [carrier, tonnes, rank], [[Maersk, 18420, 2], [Hapag-Lloyd, 12310, 1], [CMA CGM, 9075, 3], [ONE, 9075, 4], [Total Freight, 4410, 5]]]]
    - [0, alphabetical, "", [Carriers, [carrier, tonnes], [[CMA CGM, 9075], [Hapag-Lloyd, 12310], [Maersk, 18420], [ONE, 9075], [Total Freight, 4410]]]]
    - [0, smallest first, "- Total Freight: 4,410\n- ONE: 9,075\n- CMA CGM: 9,075\n- Hapag-Lloyd: 12,310\n- Maersk: 18,420"]
    - [100, a top eight, "", [Top carriers, [carrier, tonnes], [[Maersk, 18420], [Hapag-Lloyd, 12310], [CMA CGM, 9075], [ONE, 9075], [Total Freight, 4410], [Evergreen, 4100], [ZIM, 2900], [Yang Ming, 800]]]]
    - [100, all others and a wrong total, "| Carrier | Tonnes | Share |\n|---|---|---|\n| Maersk | 18 420 | 30% |\n| Hapag-Lloyd | 12 310 | 20% |\n| CMA CGM | 9 075 | 15% |\n| ONE | 9 075 | 15% |\n| Total Freight | 4 410 | 7% |\n| All others (3) | 7 800 | 13% |\n| Total | 60 000 | 100% |"]
    - [0, an intruder in the middle, "1. Maersk – 18,420\n2. Hapag-Lloyd – 12,310\n3. MSC – 11,000\n4. CMA CGM – 9,075\n5. ONE – 9,075\n6. Total Freight – 4,410"]
    - [0, an intruder at the top, "", [Top, [carrier, tonnes], [[MSC, 20000], [Maersk, 18420], [Hapag-Lloyd, 12310], [CMA CGM, 9075], [ONE, 9075], [Total Freight, 4410]]]]
    - [100, transposed, "| | Maersk | Hapag-Lloyd | CMA CGM | ONE | Total Freight |\n|---|---|---|---|---|---|\n| Tonnes | 18420 | 12310 | 9075 | 9075 | 4410 |\n| Shipments | 61 | 70 | 33 | 41 | 12 |"]
    - [0, transposed out of order, "| | Hapag-Lloyd | Maersk | CMA CGM | ONE | Total Freight |\n|---|---|---|---|---|---|\n| Tonnes | 12310 | 18420 | 9075 | 9075 | 4410 |"]
    - [0, names without figures, "1. Maersk\n2. Hapag-Lloyd\n3. CMA CGM\n4. ONE\n5. Total Freight"]
    - [100, another ranking beside, "By shipments the order differs:\n\n1. Hapag-Lloyd – 70 shipments\n2. Maersk – 61 shipments\n3. ZIM – 50 shipments", &carriers [Top five, [carrier, tonnes], [[Maersk, 18420], [Hapag-Lloyd, 12310], [CMA CGM, 9075], [ONE, 9075], [Total Freight, 4410]]]]
    - [0, a list that ranks them otherwise, "1. Hapag-Lloyd – 12,310 tonnes\n2. Maersk – 18,420 tonnes\n3. CMA CGM – 9,075 tonnes\n4. ONE – 9,075 tonnes\n5. Total Freight – 4,410 tonnes", *carriers]
    - [100, figures in brackets, "1. Maersk (18,420 tonnes)\n2. Hapag-Lloyd (12,310 tonnes)\n3. CMA CGM (9,075 tonnes)\n4. ONE (9,075 tonnes)\n5. Total Freight (4,410 tonnes)"]
    - [100, sentences as items, "1. Maersk moved 18,420 tonnes.\n2. Hapag-Lloyd moved 12,310 tonnes.\n3. CMA CGM moved 9,075 tonnes.\n4. ONE also moved 9,075 tonnes.\n5. Total Freight moved 4,410 tonnes."]
    - [100, thousands in the header, "| Carrier | Tonnes (thousands) |\n|---|---|\n| Maersk | 18.4 |\n| Hapag-Lloyd | 12.3 |\n| CMA CGM | 9.1 |\n| ONE | 9.1 |\n| Total Freight | 4.4 |"]
    - [0, one digit with a scale, "- Maersk: 18k\n- Hapag-Lloyd: 12k\n- CMA CGM: 9k\n- ONE: 9k\n- Total Freight: 4k"]

- question: Late deliveries per week, please.
  truth:
    weekly:
      key: [week]
      columns: [week, late_deliveries]
      rows: [["2025-03-17", 14], ["2025-03-24", 9], ["2025-03-31", 22], ["2025-04-07", 17]]
  answers:
    - [100, ISO weeks, "| Week | Late |\n|---|---|\n| 2025-W12 | 14 |\n| 2025-W13 | 9 |\n| 2025-W14 | 22 |\n| 2025-W15 | 17 |"]
    - [100, week of, "- Week of March 17: 14 late\n- Week of March 24: 9 late\n- Week of March 31: 22 late\n- Week of April 7: 17 late"]
    - [100, ranges, "| Week | Deliveries | Late deliveries |\n|---|---|---|\n| Mar 17–23 | 120 | 14 |\n| Mar 24–30 | 101 | 9 |\n| Mar 31 – Apr 6 | 133 | 22 |\n| Apr 7–13 | 118 | 17 |"]
    - [100, day first, "| Week commencing | Late |\n|---|---|\n| 17/03/2025 | 14 |\n| 24/03/2025 | 9 |\n| 31/03/2025 | 22 |\n| 07/04/2025 | 17 |"]
    - [100, year and week columns, "", [Late, [year, week, n], [[2025, 12, 14], [2025, 13, 9], [2025, 14, 22], [2025, 15, 17]]]]
    - [100, week ending, "| Week ending | Late |\n|---|---|\n| 23 Mar 2025 | 14 |\n| 30 Mar 2025 | 9 |\n| 6 Apr 2025 | 22 |\n| 13 Apr 2025 | 17 |"]
    - [0, weeks off by one, "| Week | Late |\n|---|---|\n| 2025-W11 | 14 |\n| 2025-W12 | 9 |\n| 2025-W13 | 22 |\n| 2025-W14 | 17 |"]
    - [0, months for weeks, "| Month | Late |\n|---|---|\n| March 2025 | 26 |\n| April 2025 | 36 |"]
    - [100, all deliveries in another table, "", [Late per week, [week, late], [["2025-03-17", 14], ["2025-03-24", 9], ["2025-03-31", 22], ["2025-04-07", 17]]], [Deliveries per week, [week, deliveries], [["2025-03-17", 120], ["2025-03-24", 101], ["2025-03-31", 133], ["2025-04-07", 118]]]]

- question: Shipments by warehouse and quarter in 2024?
  truth:
    split:
      key: [warehouse, year, quarter]
      columns: [warehouse, year, quarter, shipments]
      rows: [[Leeds, 2024, 1, 310], [Leeds, 2024, 2, 284], [Leeds, 2024, 3, 402], [Port Talbot, 2024, 1, 95], [Port Talbot, 2024, 3, 133]]
  answers:
    - [100, pivot of bare quarters, "| Warehouse | Q1 | Q2 | Q3 | Year to date |\n|---|---|---|---|---|\n| Leeds | 310 | 284 | 402 | 996 |\n| Port Talbot | 95 | — | 133 | 228 |"]
    - [100, a table under each heading, "## Leeds\n| Quarter | Shipments |\n|---|---|\n| Q1 2024 | 310 |\n| Q2 2024 | 284 |\n| Q3 2024 | 402 |\n\n## Port Talbot\n| Quarter | Shipments |\n|---|---|\n| Q1 2024 | 95 |\n| Q2 2024 | 0 |\n| Q3 2024 | 133 |"]
    - [0, headings exchanged, "## Port Talbot\n| Quarter | Shipments |\n|---|---|\n| Q1 2024 | 310 |\n| Q2 2024 | 284 |\n| Q3 2024 | 402 |\n\n## Leeds\n| Quarter | Shipments |\n|---|---|\n| Q1 2024 | 95 |\n| Q3 2024 | 133 |"]
    - [100, a canvas for each warehouse, "", [Leeds warehouse – quarterly shipments, [quarter, count], [[2024-Q1, 310], [2024-Q2, 284], [2024-Q3, 402]]], [Port Talbot warehouse – quarterly shipments, [quarter, count], [[2024-Q1, 95], [2024-Q3, 133]]], [All warehouses, [quarter, count], [[2024-Q1, 405], [2024-Q2, 284], [2024-Q3, 535]]]]
    - [0, a canvas for an invented warehouse, "", [Leeds, [quarter, shipments], [[2024-Q1, 310], [2024-Q2, 284], [2024-Q3, 402]]], [Port Talbot, [quarter, shipments], [[2024-Q1, 95], [2024-Q2, 12], [2024-Q3, 133]]]]
    - [100, nested lists, "- **Leeds** (996 in all)\n  - Q1: 310\n  - Q2: 284\n  - Q3: 402\n- **Port Talbot** (228 in all)\n  - Q1: 95\n  - Q3: 133"]
    - [100, a pivot on each line, "- Q1 2024: Leeds 310, Port Talbot 95\n- Q2 2024: Leeds 284\n- Q3 2024: Leeds 402, Port Talbot 133"]
    - [100, the other pivot on each line, "- Leeds — Q1: 310, Q2: 284, Q3: 402\n- Port Talbot — Q1: 95, Q2: 0, Q3: 133"]
    - [100, both keys in the label, "- Leeds, Q1 2024: 310\n- Leeds, Q2 2024: 284\n- Leeds, Q3 2024: 402\n- Port Talbot, Q1 2024: 95\n- Port Talbot, Q3 2024: 133"]
    - [100, bold lines as headings, "**Q1 2024**\n- Leeds: 310\n- Port Talbot: 95\n\n**Q2 2024**\n- Leeds: 284\n\n**Q3 2024**\n- Leeds: 402\n- Port Talbot: 133"]
    - [100, groups with subtotals, "| Depot | Qtr | Shipped |\n|---|---|---|\n| Leeds | 1 | 310 |\n| | 2 | 284 |\n| | 3 | 402 |\n| Leeds total | | 996 |\n| Port Talbot | 1 | 95 |\n| | 3 | 133 |\n| Port Talbot total | | 228 |"]
    - [0, an invented column, "| Quarter | Leeds | Port Talbot | Bristol |\n|---|---|---|---|\n| Q1 2024 | 310 | 95 | 40 |\n| Q2 2024 | 284 | 0 | 51 |\n| Q3 2024 | 402 | 133 | 38 |"]
    - [100, a share and a change column, "| Quarter | Leeds | Port Talbot | Total | Leeds share | QoQ |\n|---|---|---|---|---|---|\n| Q1 2024 | 310 | 95 | 405 | 77% | – |\n| Q2 2024 | 284 | 0 | 284 | 100% | -121 |\n| Q3 2024 | 402 | 133 | 535 | 75% | +251 |"]
    - [0, the wrong year in the title, "### Shipments in 2023\n| Warehouse | Q1 | Q2 | Q3 |\n|---|---|---|---|\n| Leeds | 310 | 284 | 402 |\n| Port Talbot | 95 | 0 | 133 |"]

- question: What was the average transit time for each lane?
  truth:
    lanes:
      key: [origin, destination]
      columns: [origin, destination, avg_hours]
      tolerance: {avg_hours: 0.5}
      rows: [[Lyon, Turin, 6.24], [Turin, Lyon, 7.81], [Lyon, Basel, 5.02]]
  answers:
    - [100, within tolerance, "| From | To | Hours |\n|---|---|---|\n| Lyon | Turin | 6.5 |\n| Turin | Lyon | 8 |\n| Lyon | Basel | 4.6 |"]
    - [0, past tolerance, "| From | To | Hours |\n|---|---|---|\n| Lyon | Turin | 6.8 |\n| Turin | Lyon | 7.8 |\n| Lyon | Basel | 5.0 |"]
    - [100, lanes in one cell, "| Lane | Avg transit |\n|---|---|\n| Lyon → Turin | 6.2 h |\n| Turin → Lyon | 7.8 h |\n| Lyon → Basel | 5.0 h |"]
    - [0, directions exchanged, "- Turin → Lyon: 6.2 h\n- Lyon → Turin: 7.8 h\n- Lyon → Basel: 5.0 h"]
    - [100, lanes as lines, "- Lyon to Turin: 6.2 hours\n- Turin to Lyon: 7.8 hours\n- Lyon to Basel: 5.0 hours"]
    - [100, a matrix, "| From \\ To | Turin | Lyon | Basel |\n|---|---|---|---|\n| Lyon | 6.2 | – | 5.0 |\n| Turin | – | 7.8 | – |"]
