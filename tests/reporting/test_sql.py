import re

import pytest

from bakeoff.errors import InputError
from bakeoff.reports.sql_views import VIEWS, query_runs
from bakeoff.store.reader import all_runs
from support.cli import ROOT
from support.reporting import report_of


def rows_of(cli, sql):
    return list(query_runs(all_runs(cli.folder / "runs"), sql).rows)


@pytest.mark.parametrize("name", ["seed", "repeated"])
def test_trials_agree_with_the_leaderboard(name, request):
    cli = request.getfixturevalue(name)
    sql = "SELECT model, avg(score), avg(cost_usd) FILTER (score IS NOT NULL) FROM trials GROUP BY 1"
    found = {model: figures for model, *figures in rows_of(cli, sql)}
    assert found == {row.model: pytest.approx([row.task, row.cost_usd]) for row in report_of(cli).board.rows}


def test_views_cover_every_run_and_skip_a_torn_line(repeated, rubric, copy_of):
    cli = copy_of(repeated, rubric)
    for log in cli.folder.glob("runs/*/*.jsonl"):
        log.write_text(log.read_text() + '{"model": "cut sh')
    cli("import", cli.write("theirs.csv", "model,case,score\na,x,70\n"))
    sql = "SELECT origin, count(*) AS n FROM runs JOIN trials USING (run) GROUP BY ALL ORDER BY n"
    assert cli.json("sql", sql) == [{"origin": "import", "n": 1}, {"origin": "run", "n": 14}]
    assert rows_of(cli, "SELECT count(*) FROM steps") == [(14,)]
    overridden = "SELECT case_id, repeat, score, graded_score, override FROM grades WHERE override IS NOT NULL"
    assert rows_of(cli, overridden) == [("c2", 2, 50, 100, "Half right.")]
    assert rows_of(cli, "SELECT sum(points) FROM verdicts WHERE met GROUP BY model ORDER BY 1") == [(-5,), (10,)]
    listed = cli.json("list")
    assert (len(listed), listed[0]["origin"], listed[0]["default"], listed[0]["spend_usd"]) == (3, "import", "a", None)


def test_with_no_runs_the_views_are_empty_and_the_tasks_are_listed(cli):
    assert cli.json("sql", "SELECT count(*) AS n FROM trials") == [{"n": 0}]
    done = cli("list")
    assert "evaluation-trends" in done.stdout
    assert "No runs" in done.stderr
    assert not (cli.folder / "runs").exists()


@pytest.mark.parametrize(
    "sql", ["DELETE FROM trials", "COPY trials TO '{folder}/out.csv'", "FROM read_text('{folder}/own.txt')", "SELEKT"]
)
def test_a_query_only_reads_the_views(cli, sql):
    cli.write("own.txt", "private")
    with pytest.raises(InputError):
        rows_of(cli, sql.format(folder=cli.folder))
    assert not (cli.folder / "out.csv").exists()


def test_a_mistaken_view_is_told_the_right_ones(cli):
    with pytest.raises(InputError, match=r"The views are runs, trials, steps, .*grades"):
        rows_of(cli, "FROM runs JOIN trails USING (run)")


@pytest.mark.parametrize("view", VIEWS)
def test_the_manual_lists_each_views_columns(cli, view):
    section = (ROOT / "docs/sql.md").read_text().split(f"### `{view}`")[1].split("\n#")[0]
    documented = [name for cell in re.findall(r"^\| (`.*?) \|", section, re.M) for name in re.findall(r"\w+", cell)]
    assert documented == [row[0] for row in rows_of(cli, f"DESCRIBE {view}")]
