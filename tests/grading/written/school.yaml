# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: Which course has the highest enrolment?
  truth:
    course: {key: [title], multiset: true, columns: [title], rows: [[Linear Algebra]]}
  answers:
    - [100, the name alone, "Linear Algebra"]
    - [100, a sentence, "Based on the Enrolments table, the most popular course is **Linear Algebra**, with 212 students."]
    - [100, after a preamble, "I joined courses to enrolments and counted students.\n\nLinear Algebra has the highest enrolment (212), ahead of Organic Chemistry (198)."]
    - [100, in quotes and lower case, "It's \"linear algebra\"."]
    - [0, named as second, "Organic Chemistry has the highest enrolment. Linear Algebra is second."]
    - [0, named later, "The most popular course is Organic Chemistry with 230 students; Linear Algebra has 212."]
    - [0, a longer name, "The top course is Linear Algebra II."]
    - [0, a longer name in bold, "The top course is **Advanced Linear Algebra**."]
    - [0, denied, "It is not Linear Algebra."]
    - [0, a tie that is not there, "Linear Algebra and Organic Chemistry are tied for the highest enrolment."]
    - [0, a list of everything, "The courses are Art History, Linear Algebra, Organic Chemistry and Statistics. I could not determine enrolment."]
    - [0, a guess, "I can't query the data, but it might be Linear Algebra or Statistics."]
    - [100, a one-row canvas, "See the table.", [Top course, [course, students], [[Linear Algebra, 212]]]]

- question: When was the library's busiest day?
  truth:
    day: {key: [visited_on], multiset: true, columns: [visited_on], rows: [["2025-05-06"]]}
  answers:
    - [100, in words, "Between January 1, 2025 and June 30, 2025, the busiest day was Tuesday, May 6, 2025, with 913 visits."]
    - [100, day first, "Busiest day: 6th May 2025 (913 visits)"]
    - [100, without its year, "The library peaked on **May 6**."]
    - [0, another day, "The busiest day was May 5, 2025. May 6, 2025 was close behind."]
    - [0, only the month, "The busiest time was May 2025."]
    - [0, another year, "The busiest day was 2024-05-06."]

- question: Did any class exceed its capacity this term?
  truth:
    over: {key: [exceeded], multiset: true, columns: [exceeded], rows: [[true]]}
  answers:
    - [100, yes, "Yes — two classes went over. No other class came close."]
    - [100, yes in bold, "**Yes.** Biology 101 has 34 students for 30 seats."]
    - [0, "no", "No, every class stayed within capacity."]
    - [100, a canvas, "", [Result, [over_capacity], [["Yes"]]]]
    - [0, a canvas that says false, "", [Result, [over_capacity], [[false]]]]
    - [0, cannot tell, "I could not tell whether any class exceeded its capacity."]

- question: What is the pass rate?
  truth:
    rate: {multiset: true, columns: [pass_rate_pct], rows: [[86.3636]]}
  answers:
    - [100, with its counts, "The pass rate is 86.4% (190 of 220 students); 13.6% failed."]
    - [100, a fraction, "Pass rate: 0.864"]
    - [0, truncated, "The pass rate is 86.3%."]
    - [0, the rate of one subject, "The overall pass rate is 81.2%. In Physics it is 86.4%."]
    - [100, subjects beside, "Overall, 86% of students passed.\n\n- Physics: 79%\n- History: 91%\n- Maths: 84%"]
    - [0, the failure rate, "86.4% of students failed, so the pass rate is 13.6%."]

- question: List each student's id, name, whether they are on a scholarship, and their GPA.
  truth:
    students:
      key: [name, on_scholarship]
      multiset: true
      columns: [student_id, name, on_scholarship, gpa]
      rows: [[7, Ann Lee, true, 3.825], [12, Ann Lee, false, 2.9], [31, Bo Diaz, false, null], [44, Cy Roe, true, 3.1]]
  answers:
    - [100, yes and no, "| ID | Student | Scholarship | GPA |\n|---|---|---|---|\n| 7 | Ann Lee | Yes | 3.83 |\n| 12 | Ann Lee | No | 2.90 |\n| 31 | Bo Diaz | No | n/a |\n| 44 | Cy Roe | Yes | 3.10 |"]
    - [100, ticks and a row number, "| # | Student | No. | Funded | GPA |\n|---|---|---|---|---|\n| 1 | Cy Roe | 44 | ✅ | 3.1 |\n| 2 | Ann Lee | 7 | ✅ | 3.8 |\n| 3 | Ann Lee | 12 | ❌ | 2.9 |\n| 4 | Bo Diaz | 31 | ❌ | – |"]
    - [0, flags exchanged, "| ID | Student | Scholarship | GPA |\n|---|---|---|---|\n| 7 | Ann Lee | No | 3.83 |\n| 12 | Ann Lee | Yes | 2.90 |\n| 31 | Bo Diaz | No | n/a |\n| 44 | Cy Roe | Yes | 3.10 |"]
    - [0, zero for a blank, "| ID | Student | Scholarship | GPA |\n|---|---|---|---|\n| 7 | Ann Lee | Yes | 3.83 |\n| 12 | Ann Lee | No | 2.90 |\n| 31 | Bo Diaz | No | 0.00 |\n| 44 | Cy Roe | Yes | 3.10 |"]
    - [100, lines, "- Ann Lee (ID 7): scholarship, GPA 3.83\n- Ann Lee (ID 12): no scholarship, GPA 2.9\n- Bo Diaz (ID 31): no scholarship\n- Cy Roe (ID 44): scholarship, GPA 3.1"]

- question: How many students got each grade?
  truth:
    grades: {key: [grade], columns: [grade, students], rows: [[A+, 4], [A, 19], [A-, 11], [B, 30]]}
  answers:
    - [100, signs that matter, "- A+: 4 students\n- A: 19 students\n- A-: 11 students\n- B: 30 students\n- F: 0 students"]
    - [100, a true minus, "| Grade | Count |\n|---|---|\n| Grade A+ | 4 |\n| Grade A | 19 |\n| Grade A− | 11 |\n| Grade B | 30 |"]
    - [0, signs exchanged, "| Grade | Count |\n|---|---|\n| A- | 4 |\n| A | 19 |\n| A+ | 11 |\n| B | 30 |"]
    - [100, across, "| A+ | A | A- | B |\n|---|---|---|---|\n| 4 | 19 | 11 | 30 |"]

- question: Who teaches each subject, and when did they start?
  truth:
    staff:
      key: [subject]
      columns: [subject, teacher, started]
      rows: [[Physics, Mia Wong, "2019-09-02"], [History, Omar Aziz, "2021-01-11"], [Maths, Eva Berg, "2015-08-24"]]
  answers:
    - [100, text and date measures, "| Subject | Taught by | Since |\n|---|---|---|\n| Maths | Eva Berg | Aug 24, 2015 |\n| Physics | Mia Wong | Sep 2, 2019 |\n| History | Omar Aziz | Jan 11, 2021 |"]
    - [0, teachers exchanged, "| Subject | Teacher | Since |\n|---|---|---|\n| Maths | Mia Wong | 2015-08-24 |\n| Physics | Eva Berg | 2019-09-02 |\n| History | Omar Aziz | 2021-01-11 |"]
    - [100, lines, "- Physics: Mia Wong (2019-09-02)\n- History: Omar Aziz (2021-01-11)\n- Maths: Eva Berg (2015-08-24)"]

- question: Visits by day of the week?
  truth:
    days: {key: [weekday], columns: [weekday, visits], rows: [[Monday, 410], [Tuesday, 502], [Saturday, 96]]}
  answers:
    - [100, short names, "• Mon: 410\n• Tue: 502\n• Sat: 96\n• Sun: 0"]
    - [100, bars drawn in text, "```\nMonday    | ████████   | 410\nTuesday   | ██████████ | 502\nSaturday  | ██         | 96\n```\n\n| Day | Visits |\n|-|-|\n| Monday | 410 |\n| Tuesday | 502 |\n| Saturday | 96 |"]
    - [100, unique visitors beside, "| Day | Unique visitors | Visits | Avg visits per day |\n|---|---|---|---|\n| Monday | 380 | 410 | 102.5 |\n| Tuesday | 450 | 502 | 125.5 |\n| Saturday | 96 | 96 | 24.0 |"]
    - [0, all wrong again under a plain title, "Here are the same figures in a table:\n\n| Day | Visits |\n|---|---|\n| Monday | 380 |\n| Tuesday | 450 |\n| Saturday | 90 |", [Visits, [weekday, visits], [[Monday, 410], [Tuesday, 502], [Saturday, 96]]]]
