# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: Show profit and the change in headcount for each department.
  truth:
    departments:
      key: [department]
      columns: [department, profit, headcount_change]
      rows: [[R&D, -1250400.5, 12], [Sales, 3481920.25, -4], [IT, -86300.75, 0], [Sales Ops, 40210.1, -11]]
  answers:
    - [100, accounting brackets, "| Dept | Profit | Δ headcount |\n|---|---|---|\n| R & D | ($1,250,401) | 12 |\n| Sales | $3,481,920 | (4) |\n| IT | $(86,301) | 0 |\n| Sales Ops | $40,210 | (11) |"]
    - [100, arrows and scales, "| Department | P&L | Staff |\n|---|---|---|\n| R and D | −$1.25M | ▲12 |\n| Sales | $3.48M | ▼4 |\n| IT | -$86.3K | – |\n| Sales-Ops | $40.2K | ▼ 11 |"]
    - [100, continental figures, "| Department | Profit | Headcount change |\n|---|---|---|\n| R&D | -1.250.400,50 € | +12 |\n| Sales | 3.481.920,25 € | -4 |\n| IT | -86.300,75 € | ±0 |\n| Sales Ops | 40.210,10 € | -11 |"]
    - [0, a lost sign, "| Department | Profit | Headcount change |\n|---|---|---|\n| R&D | $1,250,401 | 12 |\n| Sales | $3,481,920 | -4 |\n| IT | -$86,301 | 0 |\n| Sales Ops | $40,210 | -11 |"]
    - [0, an arrow the wrong way, "| Department | Profit | Headcount change |\n|---|---|---|\n| R&D | -$1.25M | ▲12 |\n| Sales | $3.48M | ▲4 |\n| IT | -$86.3K | 0 |\n| Sales Ops | $40.2K | ▼11 |"]
    - [100, signs as words, "- **R&D**: loss of $1.25M, headcount up 12\n- **Sales**: profit of $3.48M, headcount down 4\n- **IT**: loss of $86.3k, headcount change 0\n- **Sales Ops**: profit of $40.2k, headcount down 11"]
    - [0, cents for dollars, "", [P, [department, profit, headcount_change], [[R&D, -125040050, 12], [Sales, 348192025, -4], [IT, -8630075, 0], [Sales Ops, 4021010, -11]]]]
    - [100, thousands in the header, "| Department | Profit ($000s) | Net hires |\n|---|---|---|\n| R&D | (1,250) | 12 |\n| Sales | 3,482 | -4 |\n| IT | (86) | 0 |\n| Sales Ops | 40 | -11 |"]
    - [100, a budget beside, "| Department | Budgeted profit | Actual profit | Variance | Headcount | Headcount change |\n|---|---|---|---|---|---|\n| R&D | -1,200,000 | -1,250,401 | -50,401 | 80 | 12 |\n| Sales | 3,500,000 | 3,481,920 | -18,080 | 41 | -4 |\n| IT | -90,000 | -86,301 | 3,699 | 12 | 0 |\n| Sales Ops | 45,000 | 40,210 | -4,790 | 9 | -11 |"]
    - [0, two methods side by side, "| Department | Profit (method A) | Profit (method B) | Headcount change |\n|---|---|---|---|\n| R&D | -1,250,401 | -1,100,000 | 12 |\n| Sales | 3,481,920 | 3,900,100 | -4 |\n| IT | -86,301 | -70,000 | 0 |\n| Sales Ops | 40,210 | 55,000 | -11 |"]
    - [100, a correction struck through, "| Department | Profit | Headcount change |\n|---|---|---|\n| R&D | -1,250,401 | 12 |\n| Sales | ~~3,400,000~~ 3,481,920 | -4 |\n| IT | -86,301 | 0 |\n| Sales Ops | 40,210 | -11 |"]

- question: What was annual recurring revenue each year?
  truth:
    years: {multiset: true, columns: [year, arr], rows: [[2022, 1840500.0], [2023, 2019.5], [2024, 3120750.0]]}
  answers:
    - [100, years as labels, "- 2022: $1.84M\n- 2023: $2,019.50\n- 2024: $3.12M"]
    - [100, years across, "| | FY2022 | FY2023 | FY2024 |\n|---|---|---|---|\n| ARR | 1,840,500 | 2,020 | 3,120,750 |\n| Growth | – | -99.9% | n/m |"]
    - [100, years as dates, "", [ARR, [yr, revenue], [["2022-01-01", 1840500], ["2023-01-01", 2019.5], ["2024-01-01", 3120750]]]]
    - [0, years shifted, "- 2021: $1.84M\n- 2022: $2,019.50\n- 2023: $3.12M"]
    - [0, a row twice, "", [ARR, [year, arr], [[2022, 1840500], [2023, 2019.5], [2023, 2019.5], [2024, 3120750]]]]

- question: How many invoices are overdue?
  truth:
    overdue: {multiset: true, columns: [overdue_invoices], rows: [[37]]}
  answers:
    - [100, a bare figure, "37"]
    - [100, out of a total, "Out of 412 invoices, **37** are overdue as of June 30, 2025 (9.0%)."]
    - [100, of a total, "37 of the 412 invoices are overdue, totalling $58,200."]
    - [100, with a split, "There are 37 overdue invoices.\n\n- 1–30 days: 20 invoices\n- 31–60 days: 11 invoices\n- Over 60 days: 6 invoices"]
    - [100, with a customer, "You have 37 overdue invoices. Acme Corp has 12 overdue invoices, the most of any customer."]
    - [100, labelled lines, "Total invoices: 412\nPaid: 340\nOverdue: 37\nNot yet due: 35"]
    - [0, labelled lines exchanged, "Total invoices: 412\nPaid: 340\nOverdue: 35\nNot yet due: 37"]
    - [0, the figure belongs to something else, "There are 41 overdue invoices, spread over 37 customers."]
    - [0, the figure is only a part, "There are 52 overdue invoices, of which 37 are more than 30 days late."]
    - [0, a bound, "More than 37 invoices are overdue."]
    - [0, a range, "Somewhere between 37 and 40 invoices are overdue."]
    - [0, denied, "The number of overdue invoices is not 37; it is 39."]
    - [100, a correction, "I first counted 39, but that included two voided invoices. The correct count is **37 overdue invoices**."]
    - [0, two answers, "There are 37 overdue invoices. If you count by due date, there are 39 overdue invoices."]
    - [0, the figure in a refusal, "I could not run the query (error 37), so I cannot say how many invoices are overdue."]
    - [100, a total row, "| Customer | Overdue invoices |\n|---|---|\n| Acme | 12 |\n| Globex | 25 |\n| **Total** | **37** |"]
    - [0, parts without a total, "| Customer | Overdue invoices |\n|---|---|\n| Acme | 12 |\n| Globex | 25 |"]
    - [100, a status table, "| Status | Invoices |\n|---|---|\n| Paid | 340 |\n| Overdue | 37 |\n| Open | 35 |\n| Total | 412 |"]
    - [0, a status table with the figure elsewhere, "| Status | Invoices |\n|---|---|\n| Paid | 340 |\n| Overdue | 35 |\n| Open | 37 |"]
    - [0, a wrong sentence beside a right canvas, "I found 73 overdue invoices.", [Overdue, [count], [[37]]]]
    - [100, other figures beside a right canvas, "The count is attached. I looked at 412 invoices from 58 customers, using 30-day terms.", [Overdue, [count], [[37]]]]
    - [100, last month for comparison, "There are currently 37 overdue invoices, up from 29 last month."]
    - [0, a percentage that looks alike, "About 37% of invoices are overdue."]
    - [100, the listing beside the count, "**37 invoices** are overdue. The three oldest:\n\n| Invoice | Days overdue | Amount |\n|---|---|---|\n| INV-1001 | 120 | $400 |\n| INV-1007 | 98 | $1,250 |\n| INV-1010 | 91 | $75 |"]

- question: Give me last quarter's bookings, revenue and average deal size.
  truth:
    kpis: {multiset: true, columns: [bookings, revenue, avg_deal_size], rows: [[140, 612430.5, 4374.503571]]}
  answers:
    - [100, labelled lines, "**Q2 2025**\n\n- Bookings: 140\n- Revenue: $612,430.50\n- Average deal size: $4,374.50"]
    - [100, one sentence, "In Q2 2025 we closed 140 bookings worth $612.4k in revenue, with an average deal size of $4,375."]
    - [100, other words, "We signed 140 deals for a total of $612,431, or about $4,375 each."]
    - [0, labels exchanged, "- Bookings: 140\n- Revenue: $4,374.50\n- Average deal size: $612,430.50"]
    - [0, one left out, "Bookings: 140\nRevenue: $612,430.50"]
    - [0, one wrong, "Bookings: 140\nRevenue: $612,430.50\nAverage deal size: $4,734.50"]
    - [100, with the quarter before, "| KPI | Last quarter | Prior quarter |\n|---|---|---|\n| Bookings | 140 | 131 |\n| Revenue | $612,431 | $580,002 |\n| Avg deal | $4,375 | $4,427 |"]
    - [100, spread over canvas and text, "The average deal was $4,374.50.", [Q2, [n_bookings, total_revenue], [[140, 612430.5]]]]
    - [100, with a median, "Bookings: 140 | Revenue: $612,430.50 | Average deal: $4,374.50 | Median deal: $3,900"]

- question: Which customer spent the most, and how much?
  truth:
    best: {key: [customer], multiset: true, columns: [customer, total_spent], rows: [[Blue Harbor Ltd, 48210.4]]}
  answers:
    - [100, a sentence, "**Blue Harbor Ltd** spent the most: $48,210.40 across 31 orders."]
    - [100, with the runner-up, "Your top customer is Blue Harbor Ltd. with $48,210, followed by Acme at $41,900."]
    - [100, two sentences, "The biggest spender is Blue Harbor Ltd. They spent $48.2k in total. Acme came second with $41.9k."]
    - [0, the runner-up is the right one, "Acme spent the most at $51,000, followed by Blue Harbor Ltd at $48,210.40."]
    - [0, the right amount for another, "Acme spent the most, with $48,210.40."]
    - [0, the name alone, "Blue Harbor Ltd spent the most."]
    - [0, the wrong amount, "Blue Harbor Ltd spent the most, with $44,100.00."]
    - [100, labelled lines, "- **Customer:** Blue Harbor Ltd\n- **Total spent:** $48,210.40\n- **Orders:** 31"]
    - [100, fields and values, "| Field | Value |\n|---|---|\n| Customer | Blue Harbor Ltd |\n| Spend | $48,210.40 |"]
    - [0, either of two, "It is either Blue Harbor Ltd or Acme, at $48,210.40."]
    - [0, a wrong sentence beside a right canvas, "Acme is the top customer.", [Top, [customer, spent], [[Blue Harbor Ltd, 48210.4]]]]
