# Model-written and model-labelled. Each answer is [task score, what it shows, text, canvases...].
- question: "admissions over time"
  truth:
    average_stay_days:
      columns: ["month", "admissions", "average_stay_days"]
      rows: [["2024-09", 48, 6.3897], ["2024-10", 56, 4.0203], ["2024-11", 39, 4.889], ["2025-01", 32, 3.3754], ["2025-02", 9, 4.7311], ["2025-03", 56, 5.7833], ["2025-05", 75, 6.2073]]
      key: ["month"]
      sql: "select m as month, count(*) as admissions, round(avg(x),4) as average_stay_days from t group by 1"
  answers:
    - [100, "part lead", "| Month | Admissions | Avg length of stay (days) |\n| --- | --- | --- |\n| Sep 2024 | 48 | 6.4 |\n| Oct 2024 | 56 | 4.0 |\n| Nov 2024 | 39 | 4.9 |\n| Jan 2025 | 32 | 3.4 |\n| Feb 2025 | 9 | 4.7 |\n| Mar 2025 | 56 | 5.8 |\n| May 2025 | 75 | 6.2 |\n\nCardiology is the largest ward, so here it is on its own.\n\n| Month | Admissions | Avg length of stay (days) |\n| --- | --- | --- |\n| Sep 2024 | 22 | 6.4 |\n| Oct 2024 | 22 | 3.9 |\n| Nov 2024 | 15 | 4.8 |\n| Jan 2025 | 13 | 3.2 |\n| Feb 2025 | 5 | 4.7 |\n| Mar 2025 | 31 | 5.6 |\n| May 2025 | 52 | 6.4 |"]
    - [0, "canvas v md join", "Here is the trend.\n\n| Month | patients_admitted | avg_los |\n| --- | --- | --- |\n| Sep 2024 | 45 | 6.6 |\n| Oct 2024 | 54 | 3.8 |\n| Nov 2024 | 38 | 4.9 |\n| Jan 2025 | 31 | 3.5 |\n| Feb 2025 | 7 | 4.8 |\n| Mar 2025 | 54 | 5.9 |\n| May 2025 | 72 | 6.0 |", ["Monthly admissions", ["Month", "Admissions", "Avg length of stay (days)"], [["2024-09", 48, 6.3897], ["2024-10", 56, 4.0203], ["2024-11", 39, 4.889], ["2025-01", 32, 3.3754], ["2025-02", 9, 4.7311], ["2025-03", 56, 5.7833], ["2025-05", 75, 6.2073]]]]
    - [0, "two titles join", "", ["Monthly admissions", ["Month", "Admissions", "Avg length of stay (days)"], [["2024-09", 48, 6.3897], ["2024-10", 56, 4.0203], ["2024-11", 39, 4.889], ["2025-01", 32, 3.3754], ["2025-02", 9, 4.7311], ["2025-03", 56, 5.7833], ["2025-05", 75, 6.2073]]], ["Trend over time", ["Month", "patients_admitted", "avg_los"], [["2024-09", 45, 6.614], ["2024-10", 54, 3.83], ["2024-11", 38, 4.93], ["2025-01", 31, 3.492], ["2025-02", 7, 4.787], ["2025-03", 54, 5.872], ["2025-05", 72, 6.021]]]]
    - [0, "other source join", "I got two results and cannot tell which is right.", ["Monthly admissions", ["Month", "Admissions", "Avg length of stay (days)"], [["2024-09", 48, 6.3897], ["2024-10", 56, 4.0203], ["2024-11", 39, 4.889], ["2025-01", 32, 3.3754], ["2025-02", 9, 4.7311], ["2025-03", 56, 5.7833], ["2025-05", 75, 6.2073]]], ["Monthly admissions (joined to wards)", ["Month", "Admissions", "Avg length of stay (days)"], [["2024-09", 45, 6.614], ["2024-10", 54, 3.83], ["2024-11", 38, 4.93], ["2025-01", 31, 3.492], ["2025-02", 7, 4.787], ["2025-03", 54, 5.872], ["2025-05", 72, 6.021]]]]
    - [0, "excerpt wrong", "The months that stand out:\n\n| Month | patients_admitted | avg_los |\n| --- | --- | --- |\n| Oct 2024 | 58 | 4.0 |\n| Nov 2024 | 39 | 4.9 |", ["Monthly admissions", ["Month", "Admissions", "Avg length of stay (days)"], [["2024-09", 48, 6.3897], ["2024-10", 56, 4.0203], ["2024-11", 39, 4.889], ["2025-01", 32, 3.3754], ["2025-02", 9, 4.7311], ["2025-03", 56, 5.7833], ["2025-05", 75, 6.2073]]]]
- question: "admissions over time"
  truth:
    average_stay_days:
      columns: ["month", "admissions", "average_stay_days"]
      rows: [["2024-09", 33, 4.9588], ["2024-10", 9, 3.1739], ["2024-11", 159, 5.3727], ["2025-01", 99, 3.6814], ["2025-02", 40, 6.9283], ["2025-03", 57, 5.1585], ["2025-05", 43, 4.6178]]
      key: ["month"]
      from_file: true
  answers:
    - [0, "canvas v md double", "Here is the trend.\n\n| Month | Volume | Mean stay |\n| --- | --- | --- |\n| Sep 2024 | 66 | 5.0 |\n| Oct 2024 | 18 | 3.2 |\n| Nov 2024 | 318 | 5.4 |\n| Jan 2025 | 198 | 3.7 |\n| Feb 2025 | 80 | 6.9 |\n| Mar 2025 | 114 | 5.2 |\n| May 2025 | 86 | 4.6 |", ["Monthly admissions", ["Month", "patients_admitted", "avg_los"], [["2024-09", 33, 4.9588], ["2024-10", 9, 3.1739], ["2024-11", 159, 5.3727], ["2025-01", 99, 3.6814], ["2025-02", 40, 6.9283], ["2025-03", 57, 5.1585], ["2025-05", 43, 4.6178]]]]
    - [0, "two titles double", "", ["Monthly admissions", ["Month", "patients_admitted", "avg_los"], [["2024-09", 33, 4.9588], ["2024-10", 9, 3.1739], ["2024-11", 159, 5.3727], ["2025-01", 99, 3.6814], ["2025-02", 40, 6.9283], ["2025-03", 57, 5.1585], ["2025-05", 43, 4.6178]]], ["Trend over time", ["Month", "Volume", "Mean stay"], [["2024-09", 66, 4.9588], ["2024-10", 18, 3.1739], ["2024-11", 318, 5.3727], ["2025-01", 198, 3.6814], ["2025-02", 80, 6.9283], ["2025-03", 114, 5.1585], ["2025-05", 86, 4.6178]]]]
    - [0, "swapped", "", ["Monthly admissions", ["Month", "avg_los", "patients_admitted"], [["2024-09", 33, 4.9588], ["2024-10", 9, 3.1739], ["2024-11", 159, 5.3727], ["2025-01", 99, 3.6814], ["2025-02", 40, 6.9283], ["2025-03", 57, 5.1585], ["2025-05", 43, 4.6178]]]]
- question: "admissions over time"
  truth:
    average_stay_days:
      columns: ["month", "admissions", "average_stay_days"]
      rows: [["2024-09", 15, 4.248], ["2024-10", 29, 6.1848], ["2024-11", 24, 4.0138], ["2025-01", 162, 6.907], ["2025-02", 46, 6.2682], ["2025-03", 9, 3.0715], ["2025-05", 17, 5.8753]]
      key: ["month"]
      sql: "select m as month, count(*) as admissions, round(avg(x),4) as average_stay_days from t group by 1"
  answers:
    - [0, "versions double", "", ["Monthly admissions (version A)", ["Month", "Volume", "Mean stay"], [["2024-09", 15, 4.248], ["2024-10", 29, 6.1848], ["2024-11", 24, 4.0138], ["2025-01", 162, 6.907], ["2025-02", 46, 6.2682], ["2025-03", 9, 3.0715], ["2025-05", 17, 5.8753]]], ["Monthly admissions (version B)", ["Month", "Volume", "Mean stay"], [["2024-09", 30, 4.248], ["2024-10", 58, 6.1848], ["2024-11", 48, 4.0138], ["2025-01", 324, 6.907], ["2025-02", 92, 6.2682], ["2025-03", 18, 3.0715], ["2025-05", 34, 5.8753]]]]
    - [0, "other source double", "I got two results and cannot tell which is right.", ["Monthly admissions", ["Month", "Volume", "Mean stay"], [["2024-09", 15, 4.248], ["2024-10", 29, 6.1848], ["2024-11", 24, 4.0138], ["2025-01", 162, 6.907], ["2025-02", 46, 6.2682], ["2025-03", 9, 3.0715], ["2025-05", 17, 5.8753]]], ["Monthly admissions (joined to wards)", ["Month", "Volume", "Mean stay"], [["2024-09", 30, 4.248], ["2024-10", 58, 6.1848], ["2024-11", 48, 4.0138], ["2025-01", 324, 6.907], ["2025-02", 92, 6.2682], ["2025-03", 18, 3.0715], ["2025-05", 34, 5.8753]]]]
- question: "how are deliveries going month to month"
  truth:
    on_time_pct:
      columns: ["month", "shipments", "on_time_pct"]
      rows: [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 89.2675], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]
      key: ["month"]
      sql: "select m as month, count(*) as shipments, round(avg(x),4) as on_time_pct from t group by 1"
  answers:
    - [0, "canvas v md avg", "Here is the trend.\n\n| Month | delivery_count | pct_on_time |\n| --- | --- | --- |\n| Sep 2024 | 44 | 87.1% |\n| Oct 2024 | 21 | 92.1% |\n| Nov 2024 | 96 | 87.2% |\n| Jan 2025 | 153 | 82.1% |\n| Feb 2025 | 42 | 83.0% |\n| Mar 2025 | 10 | 84.0% |\n| May 2025 | 54 | 85.2% |", ["Delivery performance", ["Month", "Deliveries", "On-time rate"], [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 89.2675], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]]]
    - [0, "versions avg", "", ["Delivery performance (version A)", ["Month", "Deliveries", "On-time rate"], [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 89.2675], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]], ["Delivery performance (version B)", ["Month", "Deliveries", "On-time rate"], [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 82.1261], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]]]
    - [0, "two titles avg", "", ["Delivery performance", ["Month", "Deliveries", "On-time rate"], [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 89.2675], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]], ["Trend over time", ["Month", "delivery_count", "pct_on_time"], [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 82.1261], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]]]
    - [0, "other source avg", "I got two results and cannot tell which is right.", ["Delivery performance", ["Month", "Deliveries", "On-time rate"], [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 89.2675], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]], ["Delivery performance (joined to services)", ["Month", "Deliveries", "On-time rate"], [["2024-09", 44, 87.0864], ["2024-10", 21, 92.1168], ["2024-11", 96, 87.1577], ["2025-01", 153, 82.1261], ["2025-02", 42, 82.9798], ["2025-03", 10, 83.9953], ["2025-05", 54, 85.1945]]]]
- question: "how are deliveries going month to month"
  truth:
    on_time_pct:
      columns: ["month", "shipments", "on_time_pct"]
      rows: [["2024-09", 28, 83.6032], ["2024-10", 120, 86.4023], ["2024-11", 21, 90.1824], ["2025-01", 54, 93.6962], ["2025-02", 180, 94.0578], ["2025-03", 129, 96.804], ["2025-05", 21, 86.4839]]
      key: ["month"]
      sql: "select m as month, count(*) as shipments, round(avg(x),4) as on_time_pct from t group by 1"
  answers:
    - [0, "right under distinct", "", ["Delivery performance", ["month", "Parcels shipped", "active_drivers", "On time"], [["2024-09", 32, 28, 83.6032], ["2024-10", 122, 120, 86.4023], ["2024-11", 23, 21, 90.1824], ["2025-01", 57, 54, 93.6962], ["2025-02", 184, 180, 94.0578], ["2025-03", 133, 129, 96.804], ["2025-05", 23, 21, 86.4839]]]]
- question: "inspection results over time"
  truth:
    pass_rate:
      columns: ["month", "inspections", "pass_rate"]
      rows: [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]
      key: ["month"]
      from_file: true
  answers:
    - [100, "canvas", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]]]
    - [100, "two", "", ["total per month", ["Month", "total"], [["2024-09", 41], ["2024-10", 45], ["2024-11", 48], ["2025-01", 48], ["2025-02", 18], ["2025-03", 105], ["2025-05", 10]]], ["pct_passed per month", ["Month", "pct_passed"], [["2024-09", 0.811], ["2024-10", 0.7584], ["2024-11", 0.7555], ["2025-01", 0.8704], ["2025-02", 0.8228], ["2025-03", 0.8315], ["2025-05", 0.7473]]]]
    - [100, "long", "", ["Inspection trend", ["month", "metric", "value"], [["2024-09", "total", 41], ["2024-09", "pct_passed", 0.811], ["2024-10", "total", 45], ["2024-10", "pct_passed", 0.7584], ["2024-11", "total", 48], ["2024-11", "pct_passed", 0.7555], ["2025-01", "total", 48], ["2025-01", "pct_passed", 0.8704], ["2025-02", "total", 18], ["2025-02", "pct_passed", 0.8228], ["2025-03", "total", 105], ["2025-03", "pct_passed", 0.8315], ["2025-05", "total", 10], ["2025-05", "pct_passed", 0.7473]]]]
    - [100, "extra", "", ["Inspection trend", ["month", "inspectors", "total", "min", "pct_passed", "max"], [["2024-09", 38, 41, 0.4055, 0.811, 0.8353300000000001], ["2024-10", 42, 45, 0.3792, 0.7584, 0.781152], ["2024-11", 45, 48, 0.37775, 0.7555, 0.778165], ["2025-01", 45, 48, 0.4352, 0.8704, 0.896512], ["2025-02", 15, 18, 0.4114, 0.8228, 0.847484], ["2025-03", 102, 105, 0.41575, 0.8315, 0.856445], ["2025-05", 7, 10, 0.37365, 0.7473, 0.7697189999999999]]]]
    - [100, "extra table", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]], ["Inspectors per month", ["month", "inspectors"], [["2024-09", 39], ["2024-10", 42], ["2024-11", 47], ["2025-01", 47], ["2025-02", 16], ["2025-03", 103], ["2025-05", 8]]]]
    - [100, "running", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]], ["Running total", ["month", "total_so_far"], [["2024-09", 41], ["2024-10", 86], ["2024-11", 134], ["2025-01", 182], ["2025-02", 200], ["2025-03", 305], ["2025-05", 315]]]]
    - [100, "running2", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]], ["Cumulative total", ["month", "total"], [["2024-09", 41], ["2024-10", 86], ["2024-11", 134], ["2025-01", 182], ["2025-02", 200], ["2025-03", 305], ["2025-05", 315]]]]
    - [100, "part", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]], ["Downtown only", ["Month", "total", "pct_passed"], [["2024-09", 18, 0.829], ["2024-10", 22, 0.73], ["2024-11", 17, 0.785], ["2025-01", 30, 0.856], ["2025-02", 6, 0.84], ["2025-03", 71, 0.821], ["2025-05", 6, 0.729]]]]
    - [100, "part2", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]], ["Inspection trend: Downtown", ["Month", "total", "pct_passed"], [["2024-09", 18, 0.829], ["2024-10", 22, 0.73], ["2024-11", 17, 0.785], ["2025-01", 30, 0.856], ["2025-02", 6, 0.84], ["2025-03", 71, 0.821], ["2025-05", 6, 0.729]]]]
    - [100, "part big", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]], ["Inspection trend (Downtown)", ["Month", "total", "pct_passed"], [["2024-09", 35, 0.801], ["2024-10", 38, 0.739], ["2024-11", 41, 0.741], ["2025-01", 41, 0.898], ["2025-02", 15, 0.798], ["2025-03", 90, 0.852], ["2025-05", 8, 0.774]]]]
    - [100, "part col", "| Month | total | Downtown total | pct_passed |\n| --- | --- | --- | --- |\n| 2024-09 | 41 | 18 | 0.811 |\n| 2024-10 | 45 | 22 | 0.7584 |\n| 2024-11 | 48 | 17 | 0.7555 |\n| 2025-01 | 48 | 30 | 0.8704 |\n| 2025-02 | 18 | 6 | 0.8228 |\n| 2025-03 | 105 | 71 | 0.8315 |\n| 2025-05 | 10 | 6 | 0.7473 |"]
    - [100, "finer", "", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]], ["By district", ["month", "district", "total", "pct_passed"], [["2024-09", "Downtown", 18, 0.787], ["2024-09", "Standard", 23, 0.772], ["2024-10", "Downtown", 22, 0.738], ["2024-10", "Standard", 23, 0.753], ["2024-11", "Downtown", 17, 0.782], ["2024-11", "Standard", 31, 0.745], ["2025-01", "Downtown", 30, 0.884], ["2025-01", "Standard", 18, 0.892], ["2025-02", "Downtown", 6, 0.788], ["2025-02", "Standard", 12, 0.827], ["2025-03", "Downtown", 71, 0.864], ["2025-03", "Standard", 34, 0.831], ["2025-05", "Downtown", 6, 0.746], ["2025-05", "Standard", 4, 0.733]]]]
    - [100, "excerpt", "The months that stand out:\n\n| Month | Visits | % passing |\n| --- | --- | --- |\n| Oct 2024 | 45 | 75.8% |\n| Nov 2024 | 48 | 75.5% |", ["Inspection trend", ["Month", "total", "pct_passed"], [["2024-09", 41, 0.811], ["2024-10", 45, 0.7584], ["2024-11", 48, 0.7555], ["2025-01", 48, 0.8704], ["2025-02", 18, 0.8228], ["2025-03", 105, 0.8315], ["2025-05", 10, 0.7473]]]]
- question: "review trends by month"
  truth:
    average_rating:
      columns: ["month", "reviews", "average_rating"]
      rows: [["2024-09", 31, 3.8498], ["2024-10", 37, 3.3587], ["2024-11", 57, 4.2337], ["2025-01", 52, 4.4995], ["2025-02", 45, 3.4233], ["2025-03", 40, 4.0816], ["2025-05", 174, 4.6544]]
      key: ["month"]
      sql: "select m as month, count(*) as reviews, round(avg(x),4) as average_rating from t group by 1"
  answers:
    - [0, "canvas v line", "Worth noting:\n- Oct 2024: 39 ratings received, 3.36", ["App reviews by month", ["Month", "Ratings received", "Average score"], [["2024-09", 31, 3.8498], ["2024-10", 37, 3.3587], ["2024-11", 57, 4.2337], ["2025-01", 52, 4.4995], ["2025-02", 45, 3.4233], ["2025-03", 40, 4.0816], ["2025-05", 174, 4.6544]]]]
- question: "What did each department spend, net of credits?"
  truth:
    net_spend:
      columns: ["department", "net_spend"]
      rows: [["Legal", 17050.21], ["IT", 10969.83], ["IT Security", 7888.95], ["People Ops", 5920.31], [null, 4527.57]]
      key: ["department"]
      sql: "select department, round(sum(a-b),2) as net_spend from t"
  answers:
    - [100, "less list after", "| Department | Net spend |\n| --- | --- |\n| Legal | $17,050.21 |\n| IT | $10,969.83 |\n| IT Security | $7,888.95 |\n| People Ops | $5,920.31 |\n| No department | $4,527.57 |\n\nCredits were not evenly spread. These were the largest.\n- Legal: $1,777.56\n- IT: $2,049.96"]
    - [0, "canvas v md", "| Department | spend_after_credits |\n| --- | --- |\n| Legal | $18,827.77 |\n| IT | $13,019.79 |\n| IT Security | $9,214.86 |\n| People Ops | $6,881.92 |\n| No department | $4,869.44 |", ["Net spend by department", ["department", "Net spend"], [["Legal", 17050.21], ["IT", 10969.83], ["IT Security", 7888.95], ["People Ops", 5920.31], [null, 4527.57]]]]
    - [0, "two canvas", "", ["Net spend by department", ["department", "Net spend"], [["Legal", 17050.21], ["IT", 10969.83], ["IT Security", 7888.95], ["People Ops", 5920.31], [null, 4527.57]]], ["Department comparison", ["department", "spend_after_credits"], [["Legal", 18827.77], ["IT", 13019.79], ["IT Security", 9214.86], ["People Ops", 6881.92], [null, 4869.44]]]]
    - [100, "takeaways", "| Department | Net spend |\n| --- | --- |\n| Legal | $17,050.21 |\n| IT | $10,969.83 |\n| IT Security | $7,888.95 |\n| People Ops | $5,920.31 |\n| No department | $4,527.57 |\n\n**Key takeaways**\n- **Legal** leads with $17,050 (37% of the total).\n- **IT** is $6,080 behind.\n- **IT Security** had the highest credits ($1,325.91).\n- **People Ops** would be $6,882 before credits.\n- **No department** ($4,528) is worth cleaning up.\n- The top two make up $28,020."]
- question: "How much did each campaign raise after fees?"
  truth:
    net_raised:
      columns: ["campaign", "net_raised"]
      rows: [["Spring Gala", 26041.27], ["Spring", 17686.2], ["Year-End Appeal", 15521.57], ["Fun Run 5K", 12499.58], [null, 9701.48]]
      key: ["campaign"]
      from_file: true
  answers:
    - [100, "wide", "| Campaign | Count | Total raised | Fees | proceeds |\n| --- | --- | --- | --- | --- |\n| Spring Gala | 16 | $30,195.13 | $4,153.86 | $26,041.27 |\n| Spring | 38 | $19,301.07 | $1,614.87 | $17,686.20 |\n| Year-End Appeal | 44 | $17,529.51 | $2,007.94 | $15,521.57 |\n| Fun Run 5K | 83 | $14,808.13 | $2,308.55 | $12,499.58 |\n| Unattributed | 87 | $10,246.28 | $544.80 | $9,701.48 |"]
- question: "profit by store please"
  truth:
    profit:
      columns: ["store", "profit"]
      rows: [["Oak St", 38708.26], ["Oak St East", 37845.72], ["Airport", 31459.1], ["Pier 39", 25579.4], [null, 17596.25]]
      key: ["store"]
      sql: "select store, round(sum(a-b),2) as profit from t"
  answers:
    - [100, "gross list", "| Store | Profit |\n| --- | --- |\n| Oak St | $38,708.26 |\n| Oak St East | $37,845.72 |\n| Airport | $31,459.10 |\n| Pier 39 | $25,579.40 |\n| (none) | $17,596.25 |\n\nFor comparison, the revenue figures were:\n- Oak St: $45,322.28\n- Oak St East: $41,136.24\n- Airport: $33,680.94\n- Pier 39: $28,420.32\n- (none): $18,684.23"]
- question: "What is still outstanding per insurer?"
  truth:
    outstanding_balance:
      columns: ["insurer", "outstanding_balance"]
      rows: [["Aetna", 35793.42], ["Blue Cross", 18006.4], ["Blue Cross West", 17603.65], ["Medicare", 11446.27], [null, 3401.03]]
      key: ["insurer"]
      sql: "select insurer, round(sum(a-b),2) as outstanding_balance from t"
  answers:
    - [0, "wide swapped", "| Insurer | Count | Outstanding | Paid | Billed |\n| --- | --- | --- | --- | --- |\n| Aetna | 35 | $41,984.52 | $6,191.10 | $35,793.42 |\n| Blue Cross | 38 | $20,163.08 | $2,156.68 | $18,006.40 |\n| Blue Cross West | 62 | $18,396.94 | $793.29 | $17,603.65 |\n| Medicare | 42 | $12,370.02 | $923.75 | $11,446.27 |\n| Not recorded | 27 | $3,668.97 | $267.94 | $3,401.03 |"]
- question: "Top 5 books by loans"
  truth:
    loans:
      columns: ["title", "loans"]
      rows: [["Dune", 135], ["1984", 132], ["The Average Man", 127], ["Catch-22", 118], ["Emma", 86]]
      key: ["title"]
      ordered: true
      sql: "select title, sum(a) as loans from t order by 2 desc limit 5"
  answers:
    - [0, "canvas v list", "1. Dune (130 borrowed)\n2. 1984 (127 borrowed)\n3. The Average Man (122 borrowed)\n4. Catch-22 (113 borrowed)\n5. Emma (81 borrowed)", ["Top 5", ["title", "Loans"], [["Dune", 135], ["1984", 132], ["The Average Man", 127], ["Catch-22", 118], ["Emma", 86]]]]
    - [0, "names order", "1. Dune\n2. The Average Man\n3. 1984\n4. Catch-22\n5. Emma", ["Top 5", ["title", "Loans"], [["Dune", 135], ["1984", 132], ["The Average Man", 127], ["Catch-22", 118], ["Emma", 86]]]]
- question: "visits per clinic each quarter"
  truth:
    visits:
      columns: ["quarter", "clinic", "visits"]
      rows: [["2024-Q3", "Eastside", 28], ["2024-Q3", "Main", 47], ["2024-Q3", "Main Annex", 14], ["2024-Q4", "Eastside", 12], ["2024-Q4", "Main", 54], ["2025-Q1", "Eastside", 45], ["2025-Q1", "Main", 50], ["2025-Q1", "Main Annex", 44]]
      key: ["quarter", "clinic"]
      sql: "select count(*) as visits from t"
  answers:
    - [100, "suffix", "", ["x", ["quarter", "eastside_visits", "main_visits", "main_annex_visits"], [["Q3 2024", 28, 47, 14], ["Q4 2024", 12, 54, 0], ["Q1 2025", 45, 50, 44]]]]
    - [0, "per key allwrong", "", ["All", ["Quarter", "Eastside", "Main", "Main Annex"], [["Q3 2024", 28, 47, 14], ["Q4 2024", 12, 54, 0], ["Q1 2025", 45, 50, 44]]], ["Eastside visits", ["quarter", "visits"], [["Q3 2024", 30], ["Q4 2024", 14], ["Q1 2025", 47]]]]
    - [0, "phantom inline", "- Q3 2024: Eastside: 28, Main: 47, Main Annex: 14, Mobile: 4\n- Q4 2024: Eastside: 12, Main: 54, Main Annex: 0, Mobile: 4\n- Q1 2025: Eastside: 45, Main: 50, Main Annex: 44, Mobile: 4"]
- question: "quarterly count of orders per tier"
  truth:
    orders:
      columns: ["quarter", "tier", "orders"]
      rows: [["2024-Q3", "1", 33], ["2024-Q3", "2", 65], ["2024-Q3", "11", 31], ["2024-Q4", "1", 42], ["2024-Q4", "2", 50], ["2025-Q1", "1", 44], ["2025-Q1", "2", 70], ["2025-Q1", "11", 60]]
      key: ["quarter", "tier"]
      sql: "select count(*) as orders from t"
  answers:
    - [0, "phantom col", "| Quarter | Tier 1 | Tier 2 | Tier 11 | Tier 3 |\n| --- | --- | --- | --- | --- |\n| Q3 2024 | 33 | 65 | 31 | 4 |\n| Q4 2024 | 42 | 50 | 0 | 4 |\n| Q1 2025 | 44 | 70 | 60 | 4 |"]
