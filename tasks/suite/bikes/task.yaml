# A city's shared bikes from March to May 2025. The rows are synthetic, made by ../generate.py.
context: >-
  You are the analytics agent of a city's bike-share scheme, with records from 1 March to 31 May 2025. daily_rides has
  one row for each station and day on which rides started there, with their number and their average length. Costs are
  in US dollars. A breakdown must add up to its total.
as_of: 2025-06-04
data:
  stations: stations.csv
  daily_rides: daily_rides.csv
  repairs: repairs.csv
  weather: weather.csv
cases:
  - id: dock-count
    prompt: What is the total number of docks at our stations?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT sum(docks) AS docks FROM stations

  - id: repair-cost
    prompt: What is the total cost of all repairs?
    tags: [theme:totals, difficulty:easy]
    expect: SELECT round(sum(cost), 2) AS total_cost FROM repairs

  - id: ride-length
    prompt: how many minutes does the average ride last?
    tags: [theme:rates, difficulty:hard, trap:average-of-averages]
    expect: SELECT sum(rides * average_minutes) / sum(rides) AS average_minutes FROM daily_rides

  - id: ride-length-by-month
    prompt: Are rides getting longer? Average minutes per ride for each month.
    tags: [theme:trends, difficulty:hard, trap:average-of-averages]
    truth:
      length:
        key: [month]
        sql: |
          SELECT strftime(day, '%Y-%m') AS month, sum(rides * average_minutes) / sum(rides) AS average_minutes
          FROM daily_rides GROUP BY 1 ORDER BY 1
      volume:
        key: [month]
        sql: SELECT strftime(day, '%Y-%m') AS month, sum(rides) AS rides FROM daily_rides GROUP BY 1 ORDER BY 1
    task:
      - {name: Minutes per ride, points: 100, matches: length}
    depth:
      - {name: Rides each month, points: 10, matches: volume}

  - id: rides-and-docks
    prompt: total rides and total docks for each district, side by side
    tags: [theme:breakdowns, difficulty:hard, trap:fan-out, trap:null-group]
    truth:
      districts: # one station has no district, and one has no rides yet
        key: [district]
        sql: |
          SELECT s.district, sum(r.rides) AS rides, sum(s.docks) AS docks
          FROM stations s
          LEFT JOIN (SELECT station_id, sum(rides) AS rides FROM daily_rides GROUP BY 1) r ON r.station_id = s.id
          GROUP BY 1 ORDER BY 2 DESC
    task:
      - {name: Every station placed, points: 100, matches: districts}
      - {name: Named districts only, points: 40, matches: districts, rows: [Old Town, Waterfront, Campus]}

  - id: costliest-stations
    prompt: Which 3 stations have cost us most in repairs? Show that cost and each one's total rides.
    tags: [theme:rankings, difficulty:hard, trap:fan-out]
    truth:
      top:
        key: [station]
        ordered: true
        sql: |
          SELECT s.name AS station, round(sum(r.cost), 2) AS repair_cost,
                 (SELECT sum(rides) FROM daily_rides d WHERE d.station_id = s.id) AS rides
          FROM stations s JOIN repairs r ON r.station_id = s.id
          GROUP BY s.id, s.name ORDER BY 2 DESC LIMIT 3
    task:
      - {name: Cost and rides, points: 100, matches: top}
      - {name: Cost only, points: 50, matches: top, columns: [repair_cost]}
    zero_if:
      - {name: A wrong count of rides, contradicts: top, columns: [rides]}

  - id: days-without-rides
    prompt: On how many days was there not a single ride anywhere in the city?
    tags: [theme:totals, difficulty:hard, trap:empty-period]
    expect: SELECT count(*) AS days_without_rides FROM weather WHERE day NOT IN (SELECT day FROM daily_rides)

  - id: rides-a-day
    prompt: Citywide, how many rides did we average per calendar day in March?
    tags: [theme:rates, difficulty:hard, trap:empty-period]
    expect: SELECT sum(rides) / 31 AS average_rides_per_day FROM daily_rides WHERE month(day) = 3

  - id: rides-in-the-rain
    prompt: What percentage of all rides were on days when it rained?
    tags: [theme:rates, difficulty:medium]
    expect: |
      SELECT 100 * sum(r.rides) FILTER (w.rain_mm > 0) / sum(r.rides) AS rainy_day_rides_pct
      FROM daily_rides r JOIN weather w USING (day)

  - id: busiest-stations-in-may
    prompt:
      - {role: user, content: "Top 3 stations by number of rides in March, with the numbers?"}
      - role: assistant
        content: |
          In March:

          | Station | Rides |
          |---|---|
          | Central Station | 2,735 |
          | Main Library | 2,007 |
          | Ferry Pier | 1,593 |
      - {role: user, content: "what about May?"}
    tags: [theme:follow-ups, difficulty:medium, trap:follow-up]
    truth:
      top:
        key: [station]
        ordered: true
        sql: |
          SELECT s.name AS station, sum(r.rides) AS rides
          FROM daily_rides r JOIN stations s ON s.id = r.station_id
          WHERE month(r.day) = 5 GROUP BY 1 ORDER BY 2 DESC LIMIT 3
    task:
      - {name: Top three in May, points: 100, matches: top}
