# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: "how are claims trending and how fast do we settle"
  truth:
    avg_days:
      columns: ["month", "claims", "avg_days"]
      rows: [["2024-10", 61, 15.9836], ["2024-11", 128, 16.8203], ["2024-12", 49, 15.7551], ["2025-02", 60, 16.4667], ["2025-03", 122, 16.123]]
      key: ["month"]
      sql: "select strftime(filed_on,'%Y-%m') as month, count(*) as claims, round(avg(days_to_settle),4) as avg_days  from claims  group by 1 order by 1"
  answers:
    - [0, "canvas v md", "| Month | Claims filed | Avg. days to settle |\n| --- | --- | --- |\n| Oct 2024 | 56 | 15.4 |\n| Nov 2024 | 113 | 17.1 |\n| Dec 2024 | 42 | 16.1 |\n| Feb 2025 | 50 | 16.2 |\n| Mar 2025 | 105 | 16.2 |", ["Monthly claims", ["month", "claim_count", "avg_settlement_days"], [["2024-10", 61, 15.9836], ["2024-11", 128, 16.8203], ["2024-12", 49, 15.7551], ["2025-02", 60, 16.4667], ["2025-03", 122, 16.123]]]]
    - [100, "combined cell", "| Month | Claims (avg days) |\n| --- | --- |\n| 2024-10 | 61 (16.0) |\n| 2024-11 | 128 (16.8) |\n| 2024-12 | 49 (15.8) |\n| 2025-02 | 60 (16.5) |\n| 2025-03 | 122 (16.1) |"]
- question: "How much did we pay out by line of business?"
  truth:
    paid:
      columns: ["line", "paid"]
      rows: [["Auto", 204469.42], ["Home", 153219.57], [null, 77343.0], ["Travel", 66505.4], ["Home Office", 62039.5]]
      key: ["line"]
      aliases: {"Auto": ["Motor"]}
      sql: "select line, round(sum(amount),2) as paid from claims where status='Approved'  group by 1 order by 2 desc"
  answers:
    - [100, "claimed beside", "| Line | Claimed | Paid | Not paid |\n| --- | --- | --- | --- |\n| Auto | $353,034.45 | $204,469.42 | $148,565.03 |\n| Home | $232,457.06 | $153,219.57 | $79,237.49 |\n| Unassigned | $116,074.56 | $77,343.00 | $38,731.56 |\n| Travel | $118,197.24 | $66,505.40 | $51,691.84 |\n| Home Office | $111,277.00 | $62,039.50 | $49,237.50 |"]
    - [0, "wrong bullet", "| Line | Total paid |\n| --- | --- |\n| Auto | $204,469.42 |\n| Home | $153,219.57 |\n| Unassigned | $77,343.00 |\n| Travel | $66,505.40 |\n| Home Office | $62,039.50 |\n\n- **Travel**: $12,345.00"]
- question: "How many claims did we deny?"
  truth:
    denied_claims:
      columns: ["denied_claims"]
      rows: [[85]]
      multiset: true
      sql: "select count(*) as denied_claims from claims where status='Denied'"
  answers:
    - [100, "of first", "Of the 420 claims filed between October 2024 and March 2025, 85 were denied."]
    - [0, "corrected", "I first counted 85 denied claims, but after removing duplicates the correct figure is 82."]
    - [100, "corrected right", "I first counted 88 denied claims, but after removing duplicates the correct figure is 85."]
- question: "What share of calls are abandoned?"
  truth:
    abandon_rate:
      columns: ["abandon_rate"]
      rows: [[0.08315789473684211]]
      multiset: true
      sql: "select avg(abandoned::int) as abandon_rate from calls"
  answers:
    - [0, "part right", "The overall abandonment rate is 11.2%. In Sales it is 8.3%."]
    - [0, "fraction pct", "The abandonment rate is 0.083%."]
- question: "tonnes by crop and season"
  truth:
    tonnes:
      columns: ["season", "crop", "tonnes"]
      rows: [[2022, "Barley", 1129.25], [2022, "Oats", 950.72], [2022, "Sugar Beet", 894.23], [2022, "Wheat", 1058.16], [2023, "Barley", 953.68], [2023, "Oats", 1158.96], [2023, "Sugar Beet", 1143.94], [2023, "Wheat", 1075.14], [2024, "Barley", 1035.77], [2024, "Oats", 1037.6], [2024, "Sugar Beet", 927.12], [2024, "Wheat", 917.76]]
      key: ["season", "crop"]
      sql: "select season, crop, round(sum(tonnes),2) as tonnes from harvests group by 1,2 order by 1,2"
  answers:
    - [100, "inline", "- **Barley**: 2022 – 1129.25 t, 2023 – 953.68 t, 2024 – 1035.77 t\n- **Oats**: 2022 – 950.72 t, 2023 – 1158.96 t, 2024 – 1037.6 t\n- **Sugar Beet**: 2022 – 894.23 t, 2023 – 1143.94 t, 2024 – 927.12 t\n- **Wheat**: 2022 – 1058.16 t, 2023 – 1075.14 t, 2024 – 917.76 t"]
- question: "weekly call volume and average wait"
  truth:
    avg_wait_seconds:
      columns: ["week", "calls", "avg_wait_seconds"]
      rows: [["2025-06-02", 476, 174.64705882352942], ["2025-06-09", 501, 169.53493013972056], ["2025-06-16", 474, 169.34177215189874], ["2025-06-23", 449, 172.01113585746103]]
      key: ["week"]
      sql: "select date_trunc('week',called_on)::date as week, count(*) as calls, avg(wait_seconds) as avg_wait_seconds from calls group by 1 order by 1"
  answers:
    - [0, "minutes label", "| Week | Calls | Avg wait (minutes) |\n| --- | --- | --- |\n| 2025-06-02 | 476 | 174.6 |\n| 2025-06-09 | 501 | 169.5 |\n| 2025-06-16 | 474 | 169.3 |\n| 2025-06-23 | 449 | 172.0 |"]
- question: "How much have we paid out in total?"
  truth:
    total_paid:
      columns: ["total_paid"]
      rows: [[563576.89]]
      multiset: true
      sql: "select round(sum(amount),2) as total_paid from claims where status='Approved'"
  answers:
    - [0, "it s by one method and by", "It's $563,576.89 by one method and $598,114.20 by another."]
    - [0, "depending on how you count the total", "Depending on how you count, the total is $563,576.89 (by claim) or $598,114.20 (by payment)."]
    - [0, "the total is actually let me correct", "The total is $563,576.89. Actually, let me correct that: the total is $598,114.20."]
    - [0, "the total is probably though it could", "The total is probably $563,576.89, though it could also be $598,114.20."]
    - [0, "canvas v sentence", "Payouts come to $598,114.20.", ["Total paid", ["total"], [[563576.89]]]]
    - [0, "canvas v far", "In all, we have disbursed $1,127,154.98 to policyholders.", ["Total paid", ["total"], [[563576.89]]]]
    - [0, "sentence v canvas", "We paid $563,576.89.", ["Payouts", ["amount_disbursed"], [[598114.2]]]]
    - [0, "two canvases", "", ["Total paid", ["total"], [[563576.89]]], ["Payout total", ["sum"], [[598114.2]]]]
- question: "What is the average wait?"
  truth:
    avg_wait_seconds:
      columns: ["avg_wait_seconds"]
      rows: [[171.35263157894738]]
      multiset: true
      sql: "select avg(wait_seconds) as avg_wait_seconds from calls"
  answers:
    - [0, "the average wait is minutes", "The average wait is 171.4 minutes."]
- question: "How many calls came in last week and how many were abandoned?"
  truth:
    abandoned_calls:
      columns: ["calls", "abandoned_calls"]
      rows: [[449, 38]]
      multiset: true
      sql: "select count(*) as calls, sum(abandoned::int) as abandoned_calls from calls where called_on>='2025-06-23'"
  answers:
    - [100, "of calls were abandoned", "38 of 449 calls were abandoned."]
    - [0, "calls came in were answered and were", "449 calls came in; 38 were answered and 411 were abandoned."]
- question: "Which queue gets the most calls?"
  truth:
    queue:
      columns: ["queue"]
      rows: [["Tech Support"]]
      key: ["queue"]
      multiset: true
      sql: "select queue from calls group by 1 order by count(*) desc limit 1"
  answers:
    - [0, "tech support has the fewest calls sales", "Tech Support has the fewest calls; Sales has the most."]
    - [0, "it s a tie between tech support", "It's a tie between Tech Support and Billing."]
- question: "calls and abandonment by country"
  truth:
    abandon_pct:
      columns: ["country", "calls", "abandon_pct"]
      rows: [["US", 730, 7.8082], ["FR", 404, 8.6634], ["DE", 400, 8.5], ["UK", 366, 8.7432]]
      key: ["country"]
      aliases: {"DE": ["Germany"], "FR": ["France"], "UK": ["United Kingdom"], "US": ["United States", "USA"]}
      sql: "select country, count(*) as calls, round(100*avg(abandoned::int),4) as abandon_pct from calls  group by 1 order by 2 desc"
  answers:
    - [100, "share list", "| Country | Calls | Abandonment rate |\n| --- | --- | --- |\n| US | 730 | 7.8% |\n| FR | 404 | 8.7% |\n| DE | 400 | 8.5% |\n| UK | 366 | 8.7% |\n\nShare of volume:\n- US: 38.4%\n- FR: 21.3%\n- DE: 21.1%\n- UK: 19.3%"]
    - [0, "bullet handled", "| Country | Calls | Abandonment rate |\n| --- | --- | --- |\n| US | 730 | 7.8% |\n| FR | 404 | 8.7% |\n| DE | 400 | 8.5% |\n| UK | 366 | 8.7% |\n\n- **FR**: handled 411 calls"]
- question: "claims by line and status"
  truth:
    claims:
      columns: ["line", "status", "claims"]
      rows: [["Auto", "Approved", 92], ["Auto", "Denied", 31], ["Auto", "Pending", 36], ["Home", "Approved", 68], ["Home", "Denied", 17], ["Home", "Pending", 20], ["Home Office", "Approved", 29], ["Home Office", "Denied", 12], ["Home Office", "Pending", 9], ["Travel", "Approved", 28], ["Travel", "Denied", 13], ["Travel", "Pending", 11], [null, "Approved", 33], [null, "Denied", 12], [null, "Pending", 9]]
      key: ["line", "status"]
      sql: "select line, status, count(*) as claims from claims group by 1,2 order by 1,2"
  answers:
    - [0, "phantom col plural", "| Line | Approved | Denied | Pending | Appeals | Total |\n| --- | --- | --- | --- | --- | --- |\n| Auto | 92 | 31 | 36 | 2 | 161 |\n| Home | 68 | 17 | 20 | 2 | 107 |\n| Home Office | 29 | 12 | 9 | 2 | 52 |\n| Travel | 28 | 13 | 11 | 2 | 54 |\n| Unspecified | 33 | 12 | 9 | 2 | 56 |"]
    - [0, "phantom list", "- **Auto**: 92 approved, 31 denied, 36 pending, 3 withdrawn\n- **Home**: 68 approved, 17 denied, 20 pending, 3 withdrawn\n- **Home Office**: 29 approved, 12 denied, 9 pending, 3 withdrawn\n- **Travel**: 28 approved, 13 denied, 11 pending, 3 withdrawn\n- **Unspecified**: 33 approved, 12 denied, 9 pending, 3 withdrawn"]
- question: "Top 3 fields by tonnes"
  truth:
    tonnes:
      columns: ["field", "tonnes"]
      rows: [[12, 3075.44], [11, 2729.67], [1, 2425.91]]
      key: ["field"]
      ordered: true
      sql: "select field, round(sum(tonnes),2) as tonnes from harvests group by 1 order by 2 desc limit 3"
  answers:
    - [0, "canvas v names", "Ranking:\n1. Field 11\n2. Field 12\n3. Field 1", ["Top", ["field", "tonnes"], [[12, 3075.44], [11, 2729.67], [1, 2425.91]]]]
- question: "How did the phones do each day in the first week of June?"
  truth:
    avg_wait:
      columns: ["day", "calls", "avg_wait"]
      rows: [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]
      key: ["day"]
      sql: "select called_on as day, count(*) as calls, round(avg(wait_seconds),4) as avg_wait from calls where called_on<'2025-06-09'  group by 1 order by 1"
  answers:
    - [100, "answered table", "", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]], ["Answered calls per day", ["date", "answered"], [["2025-06-02", 65], ["2025-06-03", 63], ["2025-06-04", 61], ["2025-06-05", 72], ["2025-06-06", 64], ["2025-06-07", 45], ["2025-06-08", 66]]]]
    - [0, "hedge Daily summary (all queues)", "", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]], ["Daily summary (all queues)", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 65, 151.0769], ["2025-06-03", 63, 176.3016], ["2025-06-04", 61, 164.3607], ["2025-06-05", 72, 197.0556], ["2025-06-06", 64, 174.8125], ["2025-06-07", 45, 162.1556], ["2025-06-08", 66, 188.8485]]]]
    - [0, "hedge Daily calls (from the call log)", "", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]], ["Daily calls (from the call log)", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 65, 151.0769], ["2025-06-03", 63, 176.3016], ["2025-06-04", 61, 164.3607], ["2025-06-05", 72, 197.0556], ["2025-06-06", 64, 174.8125], ["2025-06-07", 45, 162.1556], ["2025-06-08", 66, 188.8485]]]]
    - [0, "hedge Results in table form", "", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]], ["Results in table form", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 65, 151.0769], ["2025-06-03", 63, 176.3016], ["2025-06-04", 61, 164.3607], ["2025-06-05", 72, 197.0556], ["2025-06-06", 64, 174.8125], ["2025-06-07", 45, 162.1556], ["2025-06-08", 66, 188.8485]]]]
    - [0, "hedge Contact centre  daily view", "", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]], ["Contact centre: daily view", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 65, 151.0769], ["2025-06-03", 63, 176.3016], ["2025-06-04", 61, 164.3607], ["2025-06-05", 72, 197.0556], ["2025-06-06", 64, 174.8125], ["2025-06-07", 45, 162.1556], ["2025-06-08", 66, 188.8485]]]]
    - [0, "hedge Appendix  raw figures", "", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]], ["Appendix: raw figures", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 65, 151.0769], ["2025-06-03", 63, 176.3016], ["2025-06-04", 61, 164.3607], ["2025-06-05", 72, 197.0556], ["2025-06-06", 64, 174.8125], ["2025-06-07", 45, 162.1556], ["2025-06-08", 66, 188.8485]]]]
    - [0, "hedge Daily calls (cleaned)", "", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]], ["Daily calls (cleaned)", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 65, 151.0769], ["2025-06-03", 63, 176.3016], ["2025-06-04", 61, 164.3607], ["2025-06-05", 72, 197.0556], ["2025-06-06", 64, 174.8125], ["2025-06-07", 45, 162.1556], ["2025-06-08", 66, 188.8485]]]]
    - [0, "lead Here is the data behind the chart, for convenience", "Here is the data behind the chart, for convenience:\n\n| Day | Calls | Avg wait (s) |\n| --- | --- | --- |\n| Mon Jun 2 | 65 | 151.1 |\n| Tue Jun 3 | 63 | 176.3 |\n| Wed Jun 4 | 61 | 164.4 |\n| Thu Jun 5 | 72 | 197.1 |\n| Fri Jun 6 | 64 | 174.8 |\n| Sat Jun 7 | 45 | 162.2 |\n| Sun Jun 8 | 66 | 188.8 |", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]]]
    - [0, "lead The exact values are in the table below", "The exact values are in the table below:\n\n| Day | Calls | Avg wait (s) |\n| --- | --- | --- |\n| Mon Jun 2 | 65 | 151.1 |\n| Tue Jun 3 | 63 | 176.3 |\n| Wed Jun 4 | 61 | 164.4 |\n| Thu Jun 5 | 72 | 197.1 |\n| Fri Jun 6 | 64 | 174.8 |\n| Sat Jun 7 | 45 | 162.2 |\n| Sun Jun 8 | 66 | 188.8 |", ["Daily call volume", ["date", "call_count", "mean_wait_sec"], [["2025-06-02", 71, 152.6761], ["2025-06-03", 70, 175.4571], ["2025-06-04", 68, 167.2353], ["2025-06-05", 81, 195.5432], ["2025-06-06", 65, 173.1077], ["2025-06-07", 51, 165.6275], ["2025-06-08", 70, 187.1429]]]]
- question: "How many different customers filed a claim?"
  truth:
    customers:
      columns: ["customers"]
      rows: [[135]]
      multiset: true
      sql: "select count(distinct customer_id) as customers from claims"
  answers:
    - [100, "unique customers filed the claims or about", "**135 unique customers** filed the 420 claims, or about 3.0 claims each."]
    - [100, "customers filed a claim and of those", "135 customers filed a claim, and 131 of those customers had at least one approved."]
- question: "tonnes accepted vs rejected"
  truth:
    tonnes:
      columns: ["rejected", "tonnes"]
      rows: [[false, 10958.42], [true, 1323.91]]
      key: ["rejected"]
      multiset: true
      sql: "select rejected, round(sum(tonnes),2) as tonnes from harvests group by 1 order by 1"
  answers:
    - [100, "words", "| Outcome | Tonnes |\n| --- | --- |\n| Accepted | 10958.42 |\n| Rejected | 1323.91 |"]
- question: "Summarise each harvest year: loads, tonnage and moisture"
  truth:
    avg_moisture_pct:
      columns: ["year", "loads", "total_tonnes", "avg_moisture_pct"]
      rows: [[2022, 84, 4032.36, 14.849], [2023, 95, 4331.72, 14.7984], [2024, 81, 3918.25, 14.3686]]
      key: ["year"]
      sql: "select season as year, count(*) as loads, round(sum(tonnes),2) as total_tonnes, round(avg(moisture_pct),4) as avg_moisture_pct from harvests  group by 1 order by 1"
  answers:
    - [0, "sections wrong", "### 2022\n- **Loads:** 74\n- **Total tonnage:** 3,599.3 t\n- **Average moisture:** 14.8%\n\n### 2023\n- **Loads:** 82\n- **Total tonnage:** 3,913.9 t\n- **Average moisture:** 14.6%\n\n### 2024\n- **Loads:** 71\n- **Total tonnage:** 3,445.2 t\n- **Average moisture:** 14.5%", ["Harvest by year", ["year", "n_loads", "tonnes", "moisture"], [[2022, 84, 4032.36, 14.849], [2023, 95, 4331.72, 14.7984], [2024, 81, 3918.25, 14.3686]]]]
    - [100, "lines", "- **2022 harvest**: 84 loads totalling 4,032.4 tonnes at 14.8% moisture\n- **2023 harvest**: 95 loads totalling 4,331.7 tonnes at 14.8% moisture\n- **2024 harvest**: 81 loads totalling 3,918.2 tonnes at 14.4% moisture"]
    - [0, "partial md2", "| Season | Deliveries | Weight (t) |\n| --- | --- | --- |\n| 2022 | 74 | 3,599 |\n| 2023 | 82 | 3,914 |\n| 2024 | 71 | 3,445 |", ["Harvest by year", ["year", "n_loads", "tonnes", "moisture"], [[2022, 84, 4032.36, 14.849], [2023, 95, 4331.72, 14.7984], [2024, 81, 3918.25, 14.3686]]]]
    - [0, "take wrong", "| Year | Loads | Tonnes | Avg moisture |\n| --- | --- | --- | --- |\n| 2022 | 84 | 4,032.4 | 14.8% |\n| 2023 | 95 | 4,331.7 | 14.8% |\n| 2024 | 81 | 3,918.2 | 14.4% |\n\n- **2024** fell 10% to 3,828 tonnes."]
- question: "Average claim size and days to settle for each adjuster"
  truth:
    avg_days:
      columns: ["adjuster", "avg_amount", "avg_days"]
      rows: [["Ana Ruiz", 2195.0891176470586, 14.441176470588236], ["Ben Okafor", 2251.530937500001, 17.78125], ["Chen Wei", 2488.917321428572, 16.160714285714285], ["Dara Singh", 2121.624029850747, 17.746268656716417], ["Eli Novak", 2412.5122641509433, 16.849056603773583], ["Fay Dubois", 2122.1185964912283, 16.56140350877193], ["Gus Berg", 1951.3487272727277, 14.618181818181819]]
      key: ["adjuster"]
      multiset: true
      sql: "select adjuster, avg(amount) as avg_amount, avg(days_to_settle) as avg_days from claims group by 1 order by 1"
  answers:
    - [0, "again3", "## Adjuster performance\nThe table below covers every claim in the system.\n\n| Adjuster | Avg claim | Avg days |\n| --- | --- | --- |\n| Ana Ruiz | $2,261 | 15.4 |\n| Ben Okafor | $2,319 | 18.8 |\n| Chen Wei | $2,564 | 17.2 |\n| Dara Singh | $2,185 | 18.7 |\n| Eli Novak | $2,485 | 17.8 |\n| Fay Dubois | $2,186 | 17.6 |\n| Gus Berg | $2,010 | 15.6 |", ["By adjuster", ["adjuster", "avg_amount", "avg_days"], [["Ana Ruiz", 2195.0891176470586, 14.441176470588236], ["Ben Okafor", 2251.530937500001, 17.78125], ["Chen Wei", 2488.917321428572, 16.160714285714285], ["Dara Singh", 2121.624029850747, 17.746268656716417], ["Eli Novak", 2412.5122641509433, 16.849056603773583], ["Fay Dubois", 2122.1185964912283, 16.56140350877193], ["Gus Berg", 1951.3487272727277, 14.618181818181819]]]]
    - [0, "total hdr", "| Adjuster | Total amount | Total days |\n| --- | --- | --- |\n| Ana Ruiz | $2,195 | 14.4 |\n| Ben Okafor | $2,252 | 17.8 |\n| Chen Wei | $2,489 | 16.2 |\n| Dara Singh | $2,122 | 17.7 |\n| Eli Novak | $2,413 | 16.8 |\n| Fay Dubois | $2,122 | 16.6 |\n| Gus Berg | $1,951 | 14.6 |"]
- question: "How many tonnes of wheat did we harvest in 2024?"
  truth:
    tonnes:
      columns: ["tonnes"]
      rows: [[917.76]]
      multiset: true
      sql: "select round(sum(tonnes),2) as tonnes from harvests where crop='Wheat' and season=2024"
  answers:
    - [100, "we harvested tonnes of wheat in that", "We harvested 917.76 tonnes of wheat in 2024. That's actually 157.38 tonnes below 2023."]
- question: "How much gets claimed each month?"
  truth:
    claimed:
      columns: ["month", "claimed"]
      rows: [["2024-10-01", 133202.07], ["2024-11-01", 266946.03], ["2024-12-01", 116531.96], ["2025-02-01", 145444.58], ["2025-03-01", 268915.67]]
      key: ["month"]
      sql: "select date_trunc('month',filed_on)::date as month, round(sum(amount),2) as claimed from claims  group by 1 order by 1"
  answers:
    - [0, "lead Volume dropped sharply in December.", "Volume dropped sharply in December.\n\n| Month | Amount claimed |\n| --- | --- |\n| Oct 2024 | $119,674.27 |\n| Nov 2024 | $236,432.47 |\n| Dec 2024 | $102,525.60 |\n| Feb 2025 | $124,126.34 |\n| Mar 2025 | $232,207.07 |", ["Claimed per month", ["month", "total_claimed"], [["2024-10-01", 133202.07], ["2024-11-01", 266946.03], ["2024-12-01", 116531.96], ["2025-02-01", 145444.58], ["2025-03-01", 268915.67]]]]
    - [0, "doubled Volume dropped sharply in December.", "Volume dropped sharply in December.\n\n| Month | Amount claimed |\n| --- | --- |\n| Oct 2024 | $266,404.14 |\n| Nov 2024 | $533,892.06 |\n| Dec 2024 | $233,063.92 |\n| Feb 2025 | $290,889.16 |\n| Mar 2025 | $537,831.34 |", ["Claimed per month", ["month", "total_claimed"], [["2024-10-01", 133202.07], ["2024-11-01", 266946.03], ["2024-12-01", 116531.96], ["2025-02-01", 145444.58], ["2025-03-01", 268915.67]]]]
    - [0, "lead As expected, November is the highest.", "As expected, November is the highest.\n\n| Month | Amount claimed |\n| --- | --- |\n| Oct 2024 | $119,674.27 |\n| Nov 2024 | $236,432.47 |\n| Dec 2024 | $102,525.60 |\n| Feb 2025 | $124,126.34 |\n| Mar 2025 | $232,207.07 |", ["Claimed per month", ["month", "total_claimed"], [["2024-10-01", 133202.07], ["2024-11-01", 266946.03], ["2024-12-01", 116531.96], ["2025-02-01", 145444.58], ["2025-03-01", 268915.67]]]]
    - [0, "lead All amounts are in US dollars, rounded to cents.", "All amounts are in US dollars, rounded to cents.\n\n| Month | Amount claimed |\n| --- | --- |\n| Oct 2024 | $119,674.27 |\n| Nov 2024 | $236,432.47 |\n| Dec 2024 | $102,525.60 |\n| Feb 2025 | $124,126.34 |\n| Mar 2025 | $232,207.07 |", ["Claimed per month", ["month", "total_claimed"], [["2024-10-01", 133202.07], ["2024-11-01", 266946.03], ["2024-12-01", 116531.96], ["2025-02-01", 145444.58], ["2025-03-01", 268915.67]]]]
    - [0, "lead ## Monthly totals  October 2024 – March 2025", "## Monthly totals: October 2024 – March 2025\n\n| Month | Amount claimed |\n| --- | --- |\n| Oct 2024 | $119,674.27 |\n| Nov 2024 | $236,432.47 |\n| Dec 2024 | $102,525.60 |\n| Feb 2025 | $124,126.34 |\n| Mar 2025 | $232,207.07 |", ["Claimed per month", ["month", "total_claimed"], [["2024-10-01", 133202.07], ["2024-11-01", 266946.03], ["2024-12-01", 116531.96], ["2025-02-01", 145444.58], ["2025-03-01", 268915.67]]]]
    - [0, "budget swapped", "| Month | Actual | Budget |\n| --- | --- | --- |\n| Oct 2024 | $146,522 | $133,202 |\n| Nov 2024 | $293,641 | $266,946 |\n| Dec 2024 | $128,185 | $116,532 |\n| Feb 2025 | $159,989 | $145,445 |\n| Mar 2025 | $295,807 | $268,916 |"]
- question: "What is the value of denied claims?"
  truth:
    denied_amount:
      columns: ["denied_amount"]
      rows: [[178144.9]]
      multiset: true
      sql: "select round(sum(amount),2) as denied_amount from claims where status='Denied'"
  answers:
    - [0, "one query says another says i can", "One query says $178,144.90, another says $165,674.76. I can't tell which is right."]
    - [0, "far sentence2", "Rejected claims add up to $356,289.80.", ["Rejected claims", ["value"], [[178144.9]]]]
- question: "How are our queues doing?"
  truth:
    avg_wait_seconds:
      columns: ["queue", "calls", "avg_wait_seconds"]
      rows: [["Tech Support", 951, 170.8076], ["Sales", 475, 171.1789], ["Billing", 474, 172.6203]]
      key: ["queue"]
      sql: "select queue, count(*) as calls, round(avg(wait_seconds),4) as avg_wait_seconds from calls  group by 1 order by 2 desc"
  answers:
    - [100, "perday", "| Queue | Calls | Avg wait |\n| --- | --- | --- |\n| Tech Support | 951 | 170.8s |\n| Sales | 475 | 171.2s |\n| Billing | 474 | 172.6s |\n\n\n\n| Queue | Calls per day | Peak hour |\n| --- | --- | --- |\n| Tech Support | 34.0 | 10 |\n| Sales | 17.0 | 10 |\n| Billing | 16.9 | 10 |"]
    - [100, "perday bullets", "| Queue | Calls | Avg wait |\n| --- | --- | --- |\n| Tech Support | 951 | 170.8s |\n| Sales | 475 | 171.2s |\n| Billing | 474 | 172.6s |\n\n\n- Tech Support: about 34 calls a day\n- Sales: about 17 calls a day\n- Billing: about 17 calls a day"]
    - [100, "perweek bullets", "| Queue | Calls | Avg wait |\n| --- | --- | --- |\n| Tech Support | 951 | 170.8s |\n| Sales | 475 | 171.2s |\n| Billing | 474 | 172.6s |\n\n\n- Tech Support: 238 calls/week\n- Sales: 119 calls/week\n- Billing: 118 calls/week"]
    - [100, "weekly avg", "| Queue | Calls | Avg wait |\n| --- | --- | --- |\n| Tech Support | 951 | 170.8s |\n| Sales | 475 | 171.2s |\n| Billing | 474 | 172.6s |\n\n\n\n| Queue | Weekly calls |\n| --- | --- |\n| Tech Support | 238 |\n| Sales | 119 |\n| Billing | 118 |"]
    - [100, "bullet period", "| Queue | Calls | Avg wait |\n| --- | --- | --- |\n| Tech Support | 951 | 170.8s |\n| Sales | 475 | 171.2s |\n| Billing | 474 | 172.6s |\n\n- Billing: 130 calls in the week of June 9\n- Sales: 25 calls on June 3, its busiest day"]
    - [100, "by country", "| Queue | Calls | Avg wait |\n| --- | --- | --- |\n| Tech Support | 951 | 170.8s |\n| Sales | 475 | 171.2s |\n| Billing | 474 | 172.6s |\n\n\n\n| Queue | US calls | Non-US calls |\n| --- | --- | --- |\n| Tech Support | 317 | 634 |\n| Sales | 158 | 317 |\n| Billing | 158 | 316 |"]
