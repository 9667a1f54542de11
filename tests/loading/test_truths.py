import pytest

MONTHLY = (
    "SELECT strftime(sold_on, '%Y-%m') AS month, count(*) AS sales, sum(units * price) / sum(units) AS unit_price "
    "FROM sales GROUP BY 1 ORDER BY 1"
)
SAVED = "month,sales,unit_price\n2025-01,2,8.875\n2025-02,1,10.0\n2025-04,2,6.775\n"
ROWS = (("2025-01", 2, 8.875), ("2025-02", 1, 10), ("2025-04", 2, 6.775))


def with_truth(project, truth, rule=""):
    return project.with_case(f"truth: {{t: {{{truth}}}}}\ntask: [{{points: 100, matches: t, {rule}}}]\n")


def rubric_of(project, truth, rule=""):
    return project.task(with_truth(project, truth, rule)).cases[0].rubric


def both(sql=MONTHLY, more="key: [month]"):
    return f'file: truth.csv, sql: "{sql}", {more}'


def test_expect_is_keyed_by_what_is_not_a_number(project):
    task = project.task(project.with_case("expect: SELECT region, sold_on, units, price FROM sales"))
    truth = task.cases[0].rubric.truth["expect"]
    assert (truth.key, truth.multiset, truth.from_file) == (("region", "sold_on"), True, False)


def test_expect_from_a_file_with_settings(project):
    project.write("truth.csv", "day,n\n01/02/2025,4\n")
    task = project.task(project.with_case("expect: {file: truth.csv, date_order: day-first}"))
    truth = task.cases[0].rubric.truth["expect"]
    assert (truth.rows, truth.key, truth.from_file) == ((("2025-02-01", 4),), ("day",), True)


@pytest.mark.parametrize(
    "saved",
    [
        SAVED,
        SAVED.replace("month,sales,unit_price", "MONTH ,Sales,Unit Price"),
        SAVED.replace("month,sales,unit_price", "Period,Count,Mean"),
        SAVED.replace(",", ";").replace(".", ",").replace("10,0", "10,00"),
        "Monthly report,,\n,,\n" + SAVED + ",,\n",
        SAVED.replace("2025-01", "Jan 2025").replace("2025-02", "Feb 2025").replace("2025-04", "Apr 2025"),
        SAVED.replace("2025-01", "Jan-25").replace("2025-02", "Feb-25").replace("2025-04", "Apr-25"),
        SAVED.replace("2025-01", "1/2025").replace("2025-02", "2/2025").replace("2025-04", "4/2025"),
        SAVED.replace("-01", "-01-01").replace("-02", "-02-01").replace("-04", "-04-01"),
        "unit_price,month,sales\n8.875,2025-01,2\n10,2025-02,1\n6.775,2025-04,2\n",
    ],
)
def test_a_truth_file_as_people_save_it_agrees_with_its_sql(project, saved):
    project.write("truth.csv", saved)
    truth = rubric_of(project, both()).truth["t"]
    assert (truth.columns, truth.rows, truth.from_file) == (("month", "sales", "unit_price"), ROWS, True)


@pytest.mark.parametrize("prices", [("8.88", "6.78"), ("8.87", "6.77"), ("8.9", "6.8"), ("9", "7")])
def test_they_agree_at_the_precision_of_the_file(project, prices):
    project.write("truth.csv", SAVED.replace("8.875", prices[0]).replace("6.775", prices[1]))
    assert rubric_of(project, both()).truth["t"].rows[0][2] == float(prices[0])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("2025-04,2", "2025-04,3", "row 2025-04: sales is 3 in the file, 2 by SQL"),
        ("8.875", "8.876", "row 2025-01: unit_price is 8.876 in the file, 8.875 by SQL"),
        ("8.875", "8.9", "row 2025-01: unit_price is 8.9 in the file, 8.875 by SQL"),
        ("8.875", "", "row 2025-01: unit_price is empty in the file"),
        ("2025-02", "2025-03", "row 2025-03 is only in the file; row 2025-02 is only in the SQL's result"),
        ("2025-02,1,10.0\n", "2025-02,1,10.0\n" * 2, "row 2025-02 is only in the file"),
        (SAVED, "month,sales\n2025-01,2\n", "its SQL gives month, sales, unit_price"),
    ],
)
def test_a_disagreement_names_the_row_and_cell(project, old, new, said):
    project.write("truth.csv", SAVED.replace(old, new))
    assert said in project.refusal(with_truth(project, both()))


def test_a_column_of_notes_in_the_file_is_left_out_aloud(project):
    project.write("truth.csv", SAVED.replace("\n", ",note\n"))
    project.write("task.yaml", with_truth(project, both()))
    loaded = project.load("task.yaml")
    assert loaded.tasks[0].cases[0].rubric.truth["t"].rows == ROWS
    assert "no column note" in loaded.warnings[0]


def test_order_matters_only_in_an_ordered_truth(project):
    project.write("truth.csv", "region,units\nunassigned,1\nWEST,3\nSouth,3\nNorth,8\n")
    sql = "SELECT region, sum(units) AS units FROM sales GROUP BY 1 ORDER BY 2 {}, 1"
    rows = ((None, 1), ("West", 3), ("South", 3), ("North", 8))
    assert rubric_of(project, both(sql.format("DESC"), "")).truth["t"].rows == rows
    assert rubric_of(project, both(sql.format("ASC"), "ordered: true")).truth["t"].rows == rows
    assert "different places" in project.refusal(with_truth(project, both(sql.format("DESC"), "ordered: true")))


def test_names_in_the_task_find_columns_saved_in_another_case(project):
    project.write("truth.csv", SAVED.replace("month,sales,unit_price", "Month,SALES,Unit Price"))
    rubric = rubric_of(project, "file: truth.csv, key: month, tolerance: {unit_price: 0.1}", "columns: [sales]")
    month, sales, price = rubric.truth["t"].columns
    assert (rubric.truth["t"].key, rubric.truth["t"].tolerance) == ((month,), {price: 0.1})
    assert rubric.tiers[0].columns == (sales,)


BY_TWO = "sql: 'SELECT date_trunc(''month'', sold_on), region, sum(units) FROM sales GROUP BY ALL ORDER BY ALL'"


@pytest.mark.parametrize(
    ("rows", "positions"),
    [
        ("[[2025-01, south]]", (1,)),
        ("[January 2025]", (0, 1)),
        ("[[2025-04-01, null], [Feb 2025, North]]", (2, 4)),
        ("[[2025-04, Unassigned]]", (4,)),
    ],
)
def test_rows_become_positions(project, rows, positions):
    assert rubric_of(project, BY_TWO, f"rows: {rows}").tiers[0].rows == positions


def test_rows_tell_apart_keys_that_look_alike(project):
    truth = "key: k, sql: \"FROM (VALUES ('1', 1), ('11', 2), ('-1', 3), ('C', 4), ('C++', 5)) t(k, n)\""
    assert rubric_of(project, truth, "rows: [1, C++]").tiers[0].rows == (0, 4)


@pytest.mark.parametrize(
    ("truth", "rule", "said"),
    [
        ("key: [regoin]", "", "no column 'regoin'. Did you mean 'region'?"),
        ("tolerance: {region: 1}", "", "no measure 'region'. Choose from: units."),
        ("tolerance: {units: -1}", "", "greater than or equal to 0"),
        ("aliases: {Nort: [N]}", "", "no row has the key 'Nort'. Did you mean 'North'?"),
        ("", "rows: [Sout]", "no row 'Sout'. Did you mean 'South'?"),
        ("", "rows: [[South, 3]]", "no row 'South, 3'"),
        ("", "columns: [unit]", "no measure 'unit'. Did you mean 'units'?"),
        ("", "contradicts: t", "exactly one of `matches` and `contradicts`"),
    ],
)
def test_a_name_that_the_truth_lacks_is_refused(project, truth, rule, said):
    sql = "sql: 'SELECT region, sum(units) AS units FROM sales GROUP BY 1'"
    assert said in project.refusal(with_truth(project, f"{sql}, {truth}", rule))


RANKED = "SELECT region, sum(units) AS units FROM sales GROUP BY 1 ORDER BY 2 DESC"


@pytest.mark.parametrize(
    ("sql", "warning"),
    [
        ("SELECT region FROM sales WHERE false", "is empty"),
        ("SELECT sum(units) FROM sales WHERE false", "is empty"),
        ("SELECT region, units FROM sales", "the key 'North' names more than one row"),
        (f"{RANKED} LIMIT 2", "cuts through a tie"),
        (f"{RANKED} LIMIT 2; -- top two", "cuts through a tie"),
        (f"WITH best AS ({RANKED} LIMIT 2) SELECT region FROM best", "cuts through a tie"),
        ("SELECT region FROM sales GROUP BY 1 ORDER BY sum(units) DESC LIMIT 2", "cuts through a tie"),
        ("SELECT * FROM sales LIMIT 1", "cuts through a tie"),
        (f"{RANKED} LIMIT 3", None),
        (f"{RANKED}, region LIMIT 2", None),
        ("SELECT units FROM sales WHERE units < 5 ORDER BY 1 DESC LIMIT 1", None),
        ("SELECT count(*) FROM sales WHERE sold_on < CURRENT_DATE", "today's date"),
        ("SELECT count(*) FROM sales WHERE age(sold_on) > INTERVAL 1 DAY", "today's date"),
        ("SELECT count(*) FROM sales WHERE region <> 'now()' -- not current_date", None),
    ],
)
def test_warnings(project, sql, warning):
    project.write("task.yaml", with_truth(project, f'sql: "{sql}"'))
    warnings = project.load("task.yaml").warnings
    assert [warning in said and said.startswith("task.yaml:4:") for said in warnings] == ([True] if warning else [])


def test_an_order_left_to_chance_is_warned_of(project):
    project.write("task.yaml", with_truth(project, "sql: SELECT DISTINCT region FROM sales, ordered: true"))
    assert "Add ORDER BY" in project.load("task.yaml").warnings[0]


def test_as_of_fixes_today(project):
    case = "cases: [{prompt: Sales last month?, expect: SELECT current_date AS day}]"
    project.write("loose.yaml", case)
    project.write("fixed.yaml", f"as_of: 2025-05-02\n{case}")
    fixed = project.load("fixed.yaml")
    assert "'last month' depends on today's date" in project.load("loose.yaml").warnings[0]
    assert (fixed.warnings, fixed.tasks[0].cases[0].rubric.truth["expect"].rows) == ([], (("2025-05-02",),))


def test_columns_of_one_name_stay_apart(project):
    task = project.task(project.with_case("expect: SELECT region AS x, units AS x FROM sales WHERE id = 1"))
    truth = task.cases[0].rubric.truth["expect"]
    assert (len(truth.key), len(truth.measures)) == (1, 1)
