# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: occupancy trend
  truth:
    months:
      key: [month]
      columns: [month, nights_sold, occupancy]
      rows: [["2025-05", 1840, 74.19], ["2025-06", 2105, 87.71], ["2025-07", 2390, 96.37], ["2025-09", 1512, 63.0]]
  answers:
    - [100, a dash between figures, "- May 2025 – 1,840 room nights – 74.2% occupancy\n- June 2025 – 2,105 room nights – 87.7% occupancy\n- July 2025 – 2,390 room nights – 96.4% occupancy\n- Sept. 2025 – 1,512 room nights – 63.0% occupancy"]
    - [100, changes beside each figure, "- May: 1,840 nights, 74.2%\n- June: 2,105 nights (+14.4%), 87.7%\n- July: 2,390 nights (+13.5%), 96.4%\n- September: 1,512 nights (-36.7%), 63.0%"]
    - [100, arrows as decoration, "| Month | Nights | Occ. |\n|---|---|---|\n| May | 1,840 | 74% |\n| Jun | 2,105 ↑ | 88% ↑ |\n| Jul | 2,390 ↑ | 96% ↑ |\n| Aug | closed | closed |\n| Sep | 1,512 ↓ | 63% ↓ |"]
    - [0, a closed month at nought, "| Month | Nights | Occupancy |\n|---|---|---|\n| May | 1840 | 74.2 |\n| Jun | 2105 | 87.7 |\n| Jul | 2390 | 96.4 |\n| Aug | 0 | 0 |\n| Sep | 1512 | 63.0 |"]
    - [100, capacity and cancellations beside, "| Month | Nights available | Nights cancelled | Cancellation rate |\n|---|---|---|---|\n| May | 2480 | 120 | 6.1% |\n| Jun | 2400 | 98 | 4.4% |\n| Jul | 2480 | 140 | 5.5% |\n| Sep | 2400 | 77 | 4.8% |", &hotel [Occupancy, [month, nights, occ], [["2025-05", 1840, 74.19], ["2025-06", 2105, 87.71], ["2025-07", 2390, 96.37], ["2025-09", 1512, 63.0]]]]
    - [100, suites beside, "", *hotel, [Suites, [month, nights, occ], [["2025-05", 140, 56.4], ["2025-06", 205, 85.4], ["2025-07", 248, 100.0], ["2025-09", 112, 46.7]]]]
    - [100, weekend occupancy beside, "", *hotel, [Weekend occupancy, [month, occupancy], [["2025-05", 88.4], ["2025-06", 95.4], ["2025-07", 100.0], ["2025-09", 76.7]]]]
    - [0, one wrong percent on a line, "- July 2025: 2,390 nights, 94.6%", *hotel]
    - [0, a rerun that differs, "", *hotel, [Occupancy (recalculated), [month, nights, occ], [["2025-05", 1700, 68.5], ["2025-06", 2000, 83.3], ["2025-07", 2300, 92.7], ["2025-09", 1400, 58.3]]]]
    - [100, highs and lows, "- Highest: July 2025 (96.4%)\n- Lowest: September 2025 (63.0%)\n- Average: 80.3%\n- May–July: 6,335 nights", *hotel]
    - [100, changes alone on lines, "- June: +265 nights\n- July: 285 more nights than June\n- September: 878 fewer nights", *hotel]
    - [0, a total column for one month wrong, "| Month | Nights sold | Occupancy |\n|---|---|---|\n| May | 1,840 | 74.2% |\n| Jun | 2,105 | 87.7% |\n| Jul | 2,390 | 96.4% |\n| Sep | 1,512 | 63.0% |\n\n| Month | Nights sold |\n|---|---|\n| Oct 2025 | 900 |"]

- question: Which room types are sold out on Friday?
  truth:
    rooms: {key: [name], multiset: true, columns: [name], rows: [[Deluxe King], [Family Suite]]}
  answers:
    - [100, bold names, "These are sold out:\n* **Deluxe King** (0 of 12 left)\n* **Family Suite** (0 of 4 left)"]
    - [100, those left under another heading, "**Sold out**\n- Deluxe King\n- Family Suite\n\n**Still available**\n- Twin\n- Single"]
    - [0, an extra name in lower case, "- deluxe king\n- family suite\n- garden twin"]
    - [0, an extra name that sounds like praise, "- Deluxe King\n- Family Suite\n- Top Floor Loft"]
    - [0, an extra row, "| Room |\n|---|\n| Deluxe King |\n| Family Suite |\n| All Seasons Cabin |"]

- question: What was our total revenue in July?
  truth:
    july: {multiset: true, columns: [total_revenue], rows: [[412806.35]]}
  answers:
    - [100, gross revenue, "Gross revenue for July 2025 was $412,806.35, from 2,390 room nights."]
    - [100, parts in brackets, "July revenue: **$412.8k** (rooms $350.1k, food $62.7k)."]
    - [100, parts as lines, "Total July revenue was $412,806.\n\n- Room revenue: $350,100\n- Restaurant revenue: $62,706"]
    - [100, June for comparison, "We made $412,806.35 in July. June revenue was $371,000."]
    - [0, the right figure for June, "Revenue was $412,806.35 in June and $455,120.00 in July."]
    - [0, the right figure as an average, "Our average monthly revenue is $412,806.35."]
    - [0, rounded with zeros, "Total revenue was $413,000."]
    - [100, a scale in words, "About 413 thousand dollars."]
    - [100, a table of months, "| Month | Revenue |\n|---|---|\n| June | $371,000 |\n| July | $412,806 |"]
    - [0, one of three guesses, "Possible totals: $398,000.10, $412,806.35, $420,500.00."]
