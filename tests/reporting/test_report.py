import pytest
from markdown_it import MarkdownIt

import bakeoff
from bakeoff.reports.content.pull_request import report_markdown
from bakeoff.reports.content.tradeoffs import tradeoffs
from bakeoff.reports.html.canvas_chart import chart_of
from bakeoff.reports.html.page import render_page
from bakeoff.reports.trial.blocks import TableBlock
from support.answers import boxes, count_box
from support.reporting import report_of
from support.server import Server, fail


def test_the_deciding_flags_change_the_report_as_they_do_the_leaderboard(repeated):
    flags = ["--margin", 50, "--prefer", "speed", "--min-task", 10, "--calls-per-month", 3000]
    board = repeated.json("leaderboard", *flags)
    repeated("report", "-o", "out/page.html", *flags)
    page = (repeated.folder / "out/page.html").read_text()
    assert f"<dd>{board['default']}</dd>" in page
    assert "The fastest model that scores above 0 and within 50 points of the best" in page
    assert "$1,000 a month" in page


def test_markdown_opens_with_the_decision(repeated):
    text = repeated("report", "--format", "markdown").stdout
    assert text.split("\n\n")[1] == f"**{report_of(repeated).board.decision.headline}**"


def test_a_models_words_stay_text_in_markdown(seed):
    assert "<img" not in MarkdownIt("commonmark").enable("table").render(report_markdown(report_of(seed)))


def test_markdown_of_a_large_run_is_one_screen_and_keeps_the_current_model(cli):
    lines = [
        f"m{model},c{case},{0 if (model, case) == (3, 1777) else 100}" for model in range(25) for case in range(2000)
    ]
    cli("import", cli.write("theirs.csv", "\n".join(["model,case,score", *lines])))
    text = cli("report", "--format", "markdown", "--current", "m3").stdout
    assert len(text.splitlines()) < 40 and len(text) < 3000
    assert "| 25 | m3 |" in text and "17 more models" in text
    assert "Imported" in text


def test_the_frontier_leaves_out_what_is_beaten_or_incomplete(cli):
    figures = {"cheap": (60, 1), "beaten": (50, 2), "tied": (60, 3), "best": (90, 4), "unpriced": (95, "")}
    lines = [f"{model},{case},{score},{cost}" for model, (score, cost) in figures.items() for case in "xy"]
    cli(
        "import", cli.write("theirs.csv", "\n".join(["model,case,score,cost_usd", *lines, "part,x,100,0.1"])), exit=None
    )
    cost, seconds = tradeoffs(report_of(cli).board)
    assert [position.row.model for position in cost.frontier] == ["cheap", "best"]
    assert not seconds.positions


@pytest.mark.parametrize(
    ("reply", "race", "said"),
    [
        (lambda request: fail(401), False, "Incomplete."),
        (lambda request: count_box(False, cost=None), False, "No model has both a score and known cost."),
        (lambda request: count_box(request.model == "good"), True, "Raced."),
    ],
    ids=["no trial finished", "no default and no price", "raced"],
)
def test_a_run_with_parts_missing_has_a_report_that_says_so(cli, reply, race, said):
    with Server(reply) as server:
        task = cli.write("boxes.yaml", boxes(120 if race else 2))
        bakeoff.run(task, models=["good", "bad"], race=race, base_url=server.url, runs_dir=cli.folder / "runs")
    report = report_of(cli)
    assert said in render_page(report)
    assert said in report_markdown(report) or said.startswith("No model has")  # which is about a chart


def test_a_file_that_cannot_be_written_is_a_message(repeated):
    assert "Can't write runs" in repeated("report", "--format", "markdown", "-o", "runs", exit=2).stderr


def test_a_long_canvas_is_charted_as_a_series_for_each_group_with_gaps_and_wrong_cells():
    rows = (("Jan", "North", "$1,200"), ("Jan", "South", "−3.5%"), ("Feb", "South", "7"), ("Mar", "North", "1,5"))
    chart = chart_of(TableBlock("", ("Month", "Region", "Sales"), rows, wrong=frozenset({(2, 2)}), chart="line"))
    assert chart.labels == ("Jan", "Feb", "Mar")
    assert chart.panels[0].series == (("North", (1200, None, None), ()), ("South", (-3.5, 7, None), (1,)))
