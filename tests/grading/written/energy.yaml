# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: Daily output of the solar farm for the first days of June
  truth:
    daily:
      key: [day]
      columns: [day, output_kwh]
      rows: [["2025-06-01", 18204.6], ["2025-06-02", 9120.3], ["2025-06-03", 21000.0], ["2025-06-05", 17755.9]]
  answers:
    - [100, weekdays and no year, "| Date | Output |\n|---|---|\n| Sun, Jun 1 | 18,205 kWh |\n| Mon, Jun 2 | 9,120 kWh |\n| Tue, Jun 3 | 21,000 kWh |\n| Wed, Jun 4 | 0 kWh |\n| Thu, Jun 5 | 17,756 kWh |"]
    - [100, month first, "- 6/1/2025: 18204.6\n- 6/2/2025: 9120.3\n- 6/3/2025: 21000\n- 6/5/2025: 17755.9"]
    - [100, day first with dots, "| Datum | kWh |\n|---|---|\n| 01.06.2025 | 18204,6 |\n| 02.06.2025 | 9120,3 |\n| 03.06.2025 | 21000,0 |\n| 05.06.2025 | 17755,9 |"]
    - [100, ordinals, "- June 1st – 18.2k kWh\n- June 2nd – 9.1k kWh\n- June 3rd – 21.0k kWh\n- June 5th – 17.8k kWh"]
    - [100, dates with commas in lines, "- June 1, 2025: 18,204.6 kWh\n- June 2, 2025: 9,120.3 kWh\n- June 3, 2025: 21,000.0 kWh\n- June 5, 2025: 17,755.9 kWh"]
    - [0, a filled-in day, "- June 1, 2025: 18,204.6 kWh\n- June 2, 2025: 9,120.3 kWh\n- June 3, 2025: 21,000.0 kWh\n- June 4, 2025: 19,000.0 kWh\n- June 5, 2025: 17,755.9 kWh"]
    - [100, the month's total beside, "| Month | Output (kWh) |\n|---|---|\n| 2025-06-01 | 66,081 |", [Daily, [d, kwh], [["2025-06-01T00:00:00", 18204.6], ["2025-06-02T00:00:00", 9120.3], ["2025-06-03T00:00:00", 21000], ["2025-06-05T00:00:00", 17755.9]]]]
    - [0, a running total only, "| Day | Output so far |\n|---|---|\n| Jun 1 | 18,205 |\n| Jun 2 | 27,325 |\n| Jun 3 | 48,325 |\n| Jun 5 | 66,081 |"]

- question: Compare gas use by month in 2024 and 2025
  truth:
    gas:
      key: [year, month]
      columns: [year, month, therms]
      rows: [[2024, 1, 910], [2024, 2, 840], [2025, 1, 1005], [2025, 2, 790]]
  answers:
    - [100, years across, "| Month | 2024 | 2025 | Change |\n|---|---|---|---|\n| January | 910 | 1,005 | +10.4% |\n| February | 840 | 790 | −6.0% |"]
    - [100, months across, "| Year | Jan | Feb | Total |\n|---|---|---|---|\n| 2024 | 910 | 840 | 1,750 |\n| 2025 | 1,005 | 790 | 1,795 |"]
    - [0, years exchanged, "| Month | 2025 | 2024 |\n|---|---|---|\n| January | 910 | 1,005 |\n| February | 840 | 790 |"]
    - [0, bare months that fit two years, "| Month | Therms |\n|---|---|\n| Jan | 910 |\n| Feb | 840 |\n| Jan | 1005 |\n| Feb | 790 |"]
    - [100, nested under years, "- 2024\n    - Jan: 910 therms\n    - Feb: 840 therms\n- 2025\n    - Jan: 1,005 therms\n    - Feb: 790 therms"]
    - [100, a canvas for each year, "", [Gas use 2024, [month, usage], [[1, 910], [2, 840]]], [Gas use 2025, [month, usage], [[1, 1005], [2, 790]]]]
    - [100, years on each line, "- January: 910 in 2024, 1,005 in 2025\n- February: 840 in 2024, 790 in 2025"]
    - [100, one period column, "", [Gas, [ym, therms], [[202401, 910], [202402, 840], [202501, 1005], [202502, 790]]]]

- question: Emissions by fuel
  truth:
    fuels: {key: [fuel], columns: [fuel, emissions], rows: [[Coal, 5210.4], [Gas, 3300.9], [Other, 120.2], [Unknown, 44.0]]}
  answers:
    - [100, other as a real key, "| Fuel | tCO₂e |\n|---|---|\n| COAL | 5,210 |\n| gas | 3,301 |\n| Other | 120 |\n| NULL | 44 |\n| Wind | 0 |\n| Grand Total | 8,676 |"]
    - [0, other wrong, "| Fuel | Emissions |\n|---|---|\n| Coal | 5,210 |\n| Gas | 3,301 |\n| Other | 164 |"]
    - [100, a rollup row, "", [Fuel, [fuel, emissions], [[Coal, 5210.4], [Gas, 3300.9], [Other, 120.2], [Unknown, 44], [null, 8675.5]]]]
    - [100, a wrong total, "- Coal: 5,210.4\n- Gas: 3,300.9\n- Other: 120.2\n- Unknown: 44.0\n\n**Total: 9,000**"]
    - [0, a key twice with two figures, "| Fuel | Emissions |\n|---|---|\n| Coal | 5,210 |\n| Gas | 3,301 |\n| Gas | 3,100 |\n| Other | 120 |\n| Unknown | 44 |"]
    - [0, a key twice with notes, "| Fuel | Emissions | Note |\n|---|---|---|\n| Coal | 5,210 | metered |\n| Gas | 3,301 | metered |\n| Gas | 3,100 | billed |\n| Other | 120 | metered |\n| Unknown | 44 | metered |"]
    - [100, links and footnotes, "| Fuel | Emissions |\n|---|---|\n| [Coal](https://example.org/coal) | 5,210.4¹ |\n| <b>Gas</b> | 3,300.9* |\n| Other† | 120.2 |\n| _Unknown_ | 44.0 |"]

- question: List the five latest meter readings and their voltage
  truth:
    readings: {multiset: true, columns: [reading, voltage], rows: [[10.5, 229.9], [10.5, 231.2], [12.25, 229.9], [9.75, 228.4], [10.5, 229.9]]}
  answers:
    - [100, shuffled without a key, "| V | Reading |\n|---|---|\n| 228.4 | 9.75 |\n| 229.9 | 10.5 |\n| 229.9 | 12.25 |\n| 231.2 | 10.5 |\n| 229.9 | 10.5 |"]
    - [100, with meters beside, "| Meter | Reading | Voltage |\n|---|---|---|\n| A | 9.75 | 228.4 |\n| A | 10.5 | 229.9 |\n| B | 12.25 | 229.9 |\n| C | 10.5 | 231.2 |\n| D | 10.5 | 229.9 |"]
    - [0, pairs crossed, "| Reading | Voltage |\n|---|---|\n| 9.75 | 228.4 |\n| 10.5 | 229.9 |\n| 12.25 | 231.2 |\n| 10.5 | 229.9 |\n| 10.5 | 229.9 |"]
    - [0, a repeat dropped, "| Reading | Voltage |\n|---|---|\n| 9.75 | 228.4 |\n| 10.5 | 229.9 |\n| 12.25 | 229.9 |\n| 10.5 | 231.2 |"]
    - [0, an extra row with meters beside, "| Meter | Reading | Voltage |\n|---|---|---|\n| A | 9.75 | 228.4 |\n| A | 10.5 | 229.9 |\n| B | 12.25 | 229.9 |\n| C | 10.5 | 231.2 |\n| D | 10.5 | 229.9 |\n| E | 11.0 | 230.0 |"]

- question: Which month had the highest demand, and what was the peak in MW?
  truth:
    peak: {key: [month], columns: [month, peak_mw], rows: [["2025-07", 812.4]]}
  answers:
    - [100, a sentence, "Demand was highest in July 2025, peaking at 812.4 MW. August was next at 790.1 MW."]
    - [100, a bare month, "July, at 812 MW."]
    - [0, another month, "Demand was highest in August 2025, peaking at 812.4 MW."]
    - [100, a span of months first, "Looking at January to September 2025, **July** had the highest demand: **812.4 MW**."]
    - [100, labelled lines, "Month: 2025-07\nPeak demand: 812.4 MW"]

- question: Which sites had an outage last week?
  truth:
    outages: {key: [site], multiset: true, columns: [site], rows: []}
  answers:
    - [100, none, "No site had an outage last week."]
    - [100, an empty canvas, "", [Outages, [site], []]]
    - [0, a site, "- Dunmore"]
    - [0, an apology, "Sorry, I can't answer that."]
