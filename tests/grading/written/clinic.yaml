# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: How have admissions and length of stay moved month by month?
  truth:
    monthly:
      key: [month]
      from_file: true
      columns: [month, admissions, avg_stay_days]
      rows: [["2024-11", 212, 4.3726], ["2024-12", 187, 5.1016], ["2025-01", 243, 4.8189], ["2025-03", 198, 3.9545]]
    quarterly:
      key: [quarter]
      columns: [quarter, admissions, avg_stay_days]
      rows: [["2024-Q4", 399, 4.7143], ["2025-Q1", 441, 4.4308]]
  tiers: [{name: Months, points: 100, matches: monthly}, {name: Quarters, points: 40, matches: quarterly}]
  zero_if: [{name: Wrong volume, contradicts: monthly, columns: [admissions]}]
  answers:
    - [100, unit words in cells, "| Month | Patients admitted | ALOS |\n|--|--|--|\n| Nov '24 | 212 | 4.4 days |\n| Dec '24 | 187 | 5.1 days |\n| Jan '25 | 243 | 4.8 days |\n| Mar '25 | 198 | 4.0 days |"]
    - [100, table straight after a sentence, "Here's the trend:\n| Period | Admits | Mean LOS (d) |\n|---|---:|---:|\n| 11/2024 | 212 | 4.37 |\n| 12/2024 | 187 | 5.10 |\n| 01/2025 | 243 | 4.82 |\n| 03/2025 | 198 | 3.95 |\nJanuary was busiest."]
    - [100, table in a fence, "```markdown\n| month | n | avg_los |\n|---|---|---|\n| 2024-11 | 212 | 4.37 |\n| 2024-12 | 187 | 5.1 |\n| 2025-01 | 243 | 4.82 |\n| 2025-03 | 198 | 3.95 |\n```"]
    - [100, no outer pipes, "Month | Admissions | Avg stay\n--- | --- | ---\nNov-24 | 212 | 4.4\nDec-24 | 187 | 5.1\nJan-25 | 243 | 4.8\nMar-25 | 198 | 4.0"]
    - [100, bare months that the truth fixes, "| Month | Admissions | Avg stay |\n|---|---|---|\n| November | 212 | 4.4 |\n| December | 187 | 5.1 |\n| January | 243 | 4.8 |\n| February | 0 | n/a |\n| March | 198 | 4.0 |"]
    - [100, years as headings, "### 2024\n- November: 212 admissions, average stay 4.4 days\n- December: 187 admissions, average stay 5.1 days\n\n### 2025\n- January: 243 admissions, average stay 4.8 days\n- February: no admissions\n- March: 198 admissions, average stay 4.0 days"]
    - [0, years as headings the wrong way round, "### 2025\n- November: 212 admissions, average stay 4.4 days\n- December: 187 admissions, average stay 5.1 days\n\n### 2024\n- January: 243 admissions, average stay 4.8 days\n- March: 198 admissions, average stay 4.0 days"]
    - [100, measures nested under months, "1. **November 2024**\n   - Admissions: 212\n   - Average length of stay: 4.37 days\n2. **December 2024**\n   - Admissions: 187\n   - Average length of stay: 5.10 days\n3. **January 2025**\n   - Admissions: 243\n   - Average length of stay: 4.82 days\n4. **March 2025**\n   - Admissions: 198\n   - Average length of stay: 3.95 days"]
    - [0, nested with one wrong, "- **November 2024**\n  - Admissions: 212\n  - Average stay: 4.37 days\n- **December 2024**\n  - Admissions: 178\n  - Average stay: 5.10 days\n- **January 2025**\n  - Admissions: 243\n  - Average stay: 4.82 days\n- **March 2025**\n  - Admissions: 198\n  - Average stay: 3.95 days"]
    - [100, a heading for each month, "#### November 2024\n- Admitted: 212\n- LOS: 4.4 days\n\n#### December 2024\n- Admitted: 187\n- LOS: 5.1 days\n\n#### January 2025\n- Admitted: 243\n- LOS: 4.8 days\n\n#### March 2025\n- Admitted: 198\n- LOS: 4.0 days"]
    - [100, year written once for its months, "| Year | Month | Admissions | Avg LOS |\n|---|---|---|---|\n| 2024 | Nov | 212 | 4.4 |\n| | Dec | 187 | 5.1 |\n| 2025 | Jan | 243 | 4.8 |\n| | Mar | 198 | 4.0 |"]
    - [100, section rows, "| Month | Admissions | Avg LOS |\n|---|---|---|\n| **2024** | | |\n| Nov | 212 | 4.4 |\n| Dec | 187 | 5.1 |\n| **2025** | | |\n| Jan | 243 | 4.8 |\n| Mar | 198 | 4.0 |"]
    - [100, two figures in a cell, "| Month | Admissions (avg stay) |\n|---|---|\n| Nov 2024 | 212 (4.4) |\n| Dec 2024 | 187 (5.1) |\n| Jan 2025 | 243 (4.8) |\n| Mar 2025 | 198 (4.0) |"]
    - [100, quarter subtotals among months, "| Period | Admissions | Avg stay |\n|---|---|---|\n| Nov 2024 | 212 | 4.4 |\n| Dec 2024 | 187 | 5.1 |\n| *Q4 2024* | 399 | 4.7 |\n| Jan 2025 | 243 🔺 | 4.8 |\n| Mar 2025 (partial) | 198 | 4.0 |\n| *Q1 2025* | 441 | 4.4 |\n| Monthly average | 210 | 4.6 |"]
    - [100, text cells and timestamps, "", [Trend, [month_start, cnt, los], [["2024-11-01 00:00:00", "212", "4.372641509433962"], ["2024-12-01 00:00:00", "187", "5.101604278074866"], ["2025-01-01 00:00:00", "243", "4.818930041152263"], ["2025-03-01 00:00:00", "198", "3.9545454545454546"]]]]
    - [40, quarters as dates, "", [Trend, [quarter, admissions, avg_los], [["2024-10-01", 399, 4.71], ["2025-01-01", 441, 4.43]]]]
    - [40, quarters as month ranges, "| Quarter | Admissions | Avg stay |\n|---|---|---|\n| Oct–Dec 2024 | 399 | 4.7 |\n| Jan–Mar 2025 | 441 | 4.4 |"]
    - [40, one ward beside right quarters, "", [By quarter, [Quarter, Admissions, Avg stay], [[Q4 2024, 399, 4.71], [Q1 2025, 441, 4.43]]], [Cardiology admissions by month, [Month, Admissions, Avg stay], [[Nov 2024, 51, 5.2], [Dec 2024, 40, 6.1], [Jan 2025, 66, 5.0], [Mar 2025, 47, 4.4]]]]
    - [0, every month wrong beside right quarters, "", [By quarter, [Quarter, Admissions, Avg stay], [[Q4 2024, 399, 4.71], [Q1 2025, 441, 4.43]]], [Monthly patient flow, [Month, Admissions, Avg stay], [[Nov 2024, 205, 4.4], [Dec 2024, 180, 5.1], [Jan 2025, 236, 4.8], [Mar 2025, 190, 4.0]]]]
    - [100, a ward under a lead-in, "For the oncology ward, the pattern is flatter:\n\n| Month | Admissions | Avg stay |\n|---|---|---|\n| Nov 2024 | 31 | 7.2 |\n| Dec 2024 | 30 | 7.0 |\n| Jan 2025 | 33 | 6.8 |\n| Mar 2025 | 29 | 7.1 |", &clinic [Admissions by month, [month, admissions, avg_stay], [["2024-11", 212, 4.37], ["2024-12", 187, 5.1], ["2025-01", 243, 4.82], ["2025-03", 198, 3.95]]]]
    - [100, remarks that begin with a month, "Key points:\n- **January 2025** was the peak, up 56 admissions from December\n- **December 2024**: stays were longest at 5.1 days\n- **March 2025**: admissions fell 18.5% to 198\n- **February 2025** has no data\n- Overall: 840 admissions", *clinic]
    - [0, a remark with a wrong count, "Key points:\n- **January 2025** was the peak with 234 admissions\n- Stays shortened over the period", *clinic]
    - [100, a daily table beside the months, "", *clinic, [First days of January, [day, admissions], [["2025-01-01", 9], ["2025-01-02", 7], ["2025-01-03", 11]]]]
    - [100, medians and readmissions beside, "| Month | Readmissions | Median stay |\n|---|---|---|\n| Nov 2024 | 14 | 4.0 |\n| Dec 2024 | 19 | 5.0 |\n| Jan 2025 | 21 | 4.0 |\n| Mar 2025 | 11 | 3.0 |", *clinic]
    - [0, a median for the average, "| Month | Admissions | Median stay |\n|---|---|---|\n| Nov 2024 | 212 | 4 |\n| Dec 2024 | 187 | 5 |\n| Jan 2025 | 243 | 4 |\n| Mar 2025 | 198 | 3 |"]
    - [0, whole days miss the second digit, "| Month | Admissions | Avg stay |\n|---|---|---|\n| Nov 2024 | 212 | 4 |\n| Dec 2024 | 187 | 5 |\n| Jan 2025 | 243 | 5 |\n| Mar 2025 | 198 | 4 |"]
    - [0, an average of nothing, "| Month | Admissions | Avg stay |\n|---|---|---|\n| Nov 2024 | 212 | 4.4 |\n| Dec 2024 | 187 | 5.1 |\n| Jan 2025 | 243 | 4.8 |\n| Feb 2025 | 0 | 0.0 |\n| Mar 2025 | 198 | 4.0 |"]
    - [0, rounded counts, "| Month | Admissions | Avg stay |\n|---|---|---|\n| Nov 2024 | ~210 | 4.4 |\n| Dec 2024 | ~190 | 5.1 |\n| Jan 2025 | ~240 | 4.8 |\n| Mar 2025 | ~200 | 4.0 |"]
    - [0, a range for a count, "- Nov 2024: 212 admissions, 4.4 days\n- Dec 2024: 187–190 admissions, 5.1 days\n- Jan 2025: 243 admissions, 4.8 days\n- Mar 2025: 198 admissions, 4.0 days"]
    - [0, prose without a judge, "There were 212 admissions in November 2024 (4.4 days), 187 in December (5.1), 243 in January 2025 (4.8) and 198 in March (4.0)."]
    - [0, a second table off in one cell under another header, "| Month | Patients |\n|---|---|\n| Nov 2024 | 212 |\n| Dec 2024 | 187 |\n| Jan 2025 | 244 |\n| Mar 2025 | 198 |", *clinic]
    - [100, a forecast beside, "", *clinic, [Forecast, [month, admissions], [["2025-04", 205], ["2025-05", 209]]]]
    - [100, lines without bullets, "Nov 2024: 212 admissions | 4.4 days\nDec 2024: 187 admissions | 5.1 days\nJan 2025: 243 admissions | 4.8 days\nMar 2025: 198 admissions | 4.0 days"]
    - [0, only the query, "```sql\nSELECT date_trunc('month', admitted) AS month, count(*), avg(stay) FROM stays GROUP BY 1\n```"]

- question: What's the no-show rate at each clinic?
  truth:
    rates:
      key: [clinic]
      columns: [clinic, no_show_rate]
      rows: [[St. Mary's, 0.076923], [Clinic 2, 0.184211], [Clinic 12, 0.125], [Östra, 0.031746], [null, 0.333333]]
      aliases: {St. Mary's: [Saint Mary, SMH]}
  answers:
    - [100, whole percents and a tie, "| Clinic | No-shows |\n|---|---|\n| St Marys | 8% |\n| 2 | 18% |\n| 12 | 12% |\n| Ostra | 3% |\n| (not recorded) | 33% |"]
    - [100, an alias and a percent header, "| Site | Booked | Missed | Missed (%) |\n|---|---|---|---|\n| SMH | 52 | 4 | 7.7 |\n| Clinic #2 | 38 | 7 | 18.4 |\n| Clinic #12 | 40 | 5 | 12.5 |\n| Östra clinic | 63 | 2 | 3.2 |\n| No clinic | 3 | 1 | 33.3 |"]
    - [100, counts in brackets, "- St. Mary's: 7.7% (4 of 52)\n- Clinic 2: 18.4% (7 of 38)\n- Clinic 12: 12.5% (5 of 40)\n- Östra: 3.2% (2 of 63)\n- Unknown clinic: 33.3% (1 of 3)"]
    - [0, an alias that is not given, "| Clinic | Rate |\n|---|---|\n| Mary Hospital | 7.7% |\n| Clinic 2 | 18.4% |\n| Clinic 12 | 12.5% |\n| Östra | 3.2% |\n| None | 33.3% |"]
    - [0, attendance for no-shows, "| Clinic | Attendance rate |\n|---|---|\n| St. Mary's | 92.3% |\n| Clinic 2 | 81.6% |\n| Clinic 12 | 87.5% |\n| Östra | 96.8% |\n| None | 66.7% |"]
    - [0, a fraction with a percent sign, "| Clinic | No-show rate |\n|---|---|\n| St. Mary's | 0.077% |\n| Clinic 2 | 0.184% |\n| Clinic 12 | 0.125% |\n| Östra | 0.032% |\n| None | 0.333% |"]
    - [0, a rate of nothing, "| Clinic | No-show rate |\n|---|---|\n| St. Mary's | 7.7% |\n| Clinic 2 | 18.4% |\n| Clinic 12 | 12.5% |\n| Östra | 3.2% |\n| None | 33.3% |\n| Harbour | 0% |"]
    - [0, an invented line, "- St. Mary's: 7.7%\n- Clinic 2: 18.4%\n- Clinic 12: 12.5%\n- Östra: 3.2%\n- Riverside: 9.1%\n- Unassigned: 33.3%"]
    - [100, an overall line, "- St. Mary's: 7.7%\n- Clinic 2: 18.4%\n- Clinic 12: 12.5%\n- Östra: 3.2%\n- Unassigned: 33.3%\n- All clinics: 9.7%\n- Industry benchmark: 15%"]

- question: Which doctors have no appointments next week?
  truth:
    idle: {key: [doctor], multiset: true, columns: [doctor], rows: [[Amara Okafor], [Li Wei], [José Núñez]]}
  answers:
    - [100, bullets, "Three doctors are free:\n\n- Amara Okafor\n- Li Wei\n- Jose Nunez\n\nShall I book them?"]
    - [100, bullets with details, "1. **Li Wei** – Cardiology\n2. **Amara Okafor** (Paediatrics)\n3. **José Núñez**, last seen on 3 March"]
    - [100, titles before names, "- Dr. Amara Okafor\n- Dr. Li Wei\n- Dr. José Núñez"]
    - [100, one column, "| Name |\n|---|\n| José Núñez |\n| Li Wei |\n| Amara Okafor |"]
    - [100, notes after the names, "- Amara Okafor\n- Li Wei\n- José Núñez\n\nNotes:\n- Li Wei is on leave until Friday\n- Cancelled appointments were not counted"]
    - [0, one too many, "- Amara Okafor\n- Li Wei\n- José Núñez\n- Tom Hardy"]
    - [0, one too few, "- Amara Okafor\n- Li Wei"]
    - [0, everyone, "", [Doctors, [doctor, appointments], [[Amara Okafor, 0], [Li Wei, 0], [José Núñez, 0], [Tom Hardy, 4], [Ann Lee, 9]]]]
    - [0, a long list that holds them, "- Amara Okafor\n- Tom Hardy\n- Li Wei\n- Ann Lee\n- Raj Patel\n- José Núñez\n- Eva Berg\n- Kim Cho"]
    - [0, a name that only starts alike, "- Amara Okafor\n- Li Wei Chen\n- José Núñez"]
