# The task of the bakeoff that HealthTasks published. The rows are synthetic: they were made so that
# every total and average in that article holds. Each truth has a file and its SQL, which check each other.
context: You are the analytics agent of a nursing school. Faculty ask you about submitted clinical evaluations.
data:
  evaluations: evaluations.csv
  classrooms: classrooms.csv
  templates: templates.csv
cases:
  - id: trends
    prompt: evaluation trends over time
    truth:
      monthly:
        key: [month]
        file: ../../ground_truth/evaluation-trends/monthly.csv
        sql: |
          SELECT strftime(submitted_at, '%Y-%m') AS month, count(*) AS submissions, avg(score_pct) AS average_score
          FROM evaluations GROUP BY 1 ORDER BY 1
      quarterly:
        key: [quarter]
        file: ../../ground_truth/evaluation-trends/quarterly.csv
        sql: |
          SELECT year(submitted_at) || '-Q' || quarter(submitted_at) AS quarter,
                 count(*) AS submissions, avg(score_pct) AS average_score
          FROM evaluations GROUP BY 1 ORDER BY 1
      classroom:
        key: [classroom]
        file: ../../ground_truth/evaluation-trends/classroom.csv
        sql: |
          SELECT coalesce(c.name, 'Unassigned') AS classroom, count(*) AS submissions, avg(e.score_pct) AS average_score
          FROM evaluations e LEFT JOIN classrooms c ON c.id = e.classroom_id
          GROUP BY 1 ORDER BY 2 DESC
      template:
        key: [template]
        file: ../../ground_truth/evaluation-trends/template.csv
        sql: |
          SELECT t.name AS template, count(*) AS submissions, avg(e.score_pct) AS average_score
          FROM evaluations e LEFT JOIN templates t ON t.id = e.template_id
          GROUP BY 1 ORDER BY 2 DESC
    task: # the best tier that the answer meets
      - {name: Monthly trend, points: 100, matches: monthly}
      - {name: Quarter totals only, points: 40, matches: quarterly}
    zero_if: # overrides every tier
      - {name: A month with the wrong volume, contradicts: monthly, columns: [submissions]}
    depth: # these add up, and never change the rank
      - {name: Classroom split, points: 15, matches: classroom}
      - {name: Template split, points: 15, matches: template, rows: [Daily Eval, Preceptor, Location]}
