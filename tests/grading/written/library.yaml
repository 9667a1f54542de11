# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: Name the three most borrowed books, in order.
  truth:
    books: {key: [title], ordered: true, columns: [title], rows: [["Dune: Messiah"], ["1984"], [The Road]]}
  answers:
    - [100, a top five with counts, "1. *Dune: Messiah* – 88 loans\n2. *1984* – 71 loans\n3. *The Road* – 60 loans\n4. *Emma* – 41 loans\n5. *Ulysses* – 9 loans"]
    - [100, with authors, "1. \"Dune: Messiah\" by Frank Herbert\n2. \"1984\" by George Orwell\n3. \"The Road\" by Cormac McCarthy"]
    - [0, out of order, "1. 1984\n2. Dune: Messiah\n3. The Road"]
    - [0, another book first, "1. Emma\n2. Dune: Messiah\n3. 1984\n4. The Road"]
    - [0, another book third, "| Book |\n|---|\n| Dune: Messiah |\n| 1984 |\n| Emma |\n| The Road |"]

- question: Loans and fines by branch
  truth:
    branches:
      key: [branch]
      sql: SELECT branch, count(*) AS loans, sum(fine) AS fines FROM loans GROUP BY 1
      columns: [branch, loans, fines]
      rows: [["1", 120, 14.5], ["11", 95, 0.0], [Central, 610, 88.25]]
  answers:
    - [100, numbered branches in lines, "- Branch 1: 120 loans, $14.50 in fines\n- Branch 11: 95 loans, no fines\n- Central Branch: 610 loans, $88.25 in fines"]
    - [0, one for eleven, "- Branch 11: 120 loans, $14.50 in fines\n- Branch 1: 95 loans, $0 in fines\n- Central: 610 loans, $88.25 in fines"]
    - [100, a rank beside numbered branches, "| Rank | Location | Checkouts | Late fees |\n|---|---|---|---|\n| 1 | Central | 610 | 88.25 |\n| 2 | 1 | 120 | 14.50 |\n| 3 | 11 | 95 | 0.00 |"]
    - [0, right values under another name, "| Branch | Cumulative loans | Average fine |\n|---|---|---|\n| 1 | 120 | 14.50 |\n| 11 | 95 | 0.00 |\n| Central | 610 | 88.25 |"]
    - [0, a part that claims the totals, "", [Children's books only, [branch, loans, fines], [["1", 40, 2.5], ["11", 31, 0], [Central, 200, 20.0]]]]
    - [0, a hedge in brackets, "| Branch | Loans | Fines |\n|---|---|---|\n| 1 | 120 (or 122) | 14.50 |\n| 11 | 95 | 0 |\n| Central | 610 | 88.25 |"]
    - [0, a hedge with a slash, "| Branch | Loans | Fines |\n|---|---|---|\n| 1 | 120/122 | 14.50 |\n| 11 | 95 | 0 |\n| Central | 610 | 88.25 |"]
    - [0, a bound in a cell, "| Branch | Loans | Fines |\n|---|---|---|\n| 1 | 120+ | 14.50 |\n| 11 | 95 | 0 |\n| Central | 610 | 88.25 |"]
