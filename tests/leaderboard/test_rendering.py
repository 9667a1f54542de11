"""To accept a change in the look, delete the file under snapshots/, run the test, and read the new one."""

import csv
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from bakeoff.reports.figures import dollars, points, points_range, seconds, tokens
from bakeoff.reports.leaderboard.columns import ExtraSections
from bakeoff.reports.leaderboard.csv import leaderboard_csv
from bakeoff.reports.leaderboard.markdown import leaderboard_markdown
from bakeoff.reports.tabular import print_rows
from bakeoff.reports.text import csv_cell, markdown_cell, plain
from support.boards import board_of, graded, printed, published, trials

LONG = ["openrouter/meta-llama/llama-4-maverick-17b-128e-instruct", "[/bold]org/name:8b", "模型:smile:", "gpt-6-luna"]
THEMES = ["theme:billing", "theme:refunds"]


def field(names, **manifest):
    groups = [
        trials(name, [100 * (case % (3 + n) > 0) for case in range(20)], 0.002 * (n + 1), 3.5 * (9 - n % 7), steps=4)
        for n, name in enumerate(names)
    ]
    tags = {f"c{case}": [THEMES[case % 2]] for case in range(20)}
    return board_of(*groups, manifest={"tags": tags, **manifest}, calls_per_month=100_000)


SNAPSHOTS = {
    "published-80.txt": lambda: printed(published()),
    "published-160.txt": lambda: printed(published(), 160),
    "published.md": lambda: leaderboard_markdown(published()) + "\n",
    "long-names-80.txt": lambda: printed(field(LONG)),
    "details-by-theme-80.txt": lambda: printed(field(["a", "b", "c"]), details=True, tags=THEMES),
    "25-models-80.txt": lambda: printed(field([f"model-{n}" for n in range(25)])),
    "incomplete-80.txt": lambda: printed(
        board_of(trials("up", [100, 40], None), trials("down", [None, None], error="503: Unavailable."))
    ),
}


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_snapshot(name):
    path, text = Path(__file__).with_name("snapshots") / name, SNAPSHOTS[name]()
    if not path.exists():
        path.write_text(text, encoding="utf-8")
        pytest.fail(f"Wrote {path}. Read it, then commit it.")
    assert text == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("width", [40, 62, 80, 100, 160])
def test_no_width_cuts_a_name_or_a_figure(width):
    board = field(LONG)
    text = printed(board, width, details=True, tags=THEMES)
    for row in board.rows:
        assert all(figure in text for figure in (row.model, dollars(row.cost_usd), dollars(row.monthly_usd)))
    assert all(cell_len(line) <= width for line in text.splitlines() if LONG[0] not in line or width > 62)


def test_a_warning_is_kept_however_low_its_model_ranks():
    groups = [trials(f"m{n}", [100 - n] * 10) for n in range(15)]
    text = printed(board_of(*groups, trials("last", [1] * 10, [None] + [0.1] * 9)))
    assert "9 of 10 priced" in text and "14 points below" not in text


def test_a_models_text_stays_text_in_every_format():
    name = "=1+1 <b>*a*|_b_\x1b[2J"
    board = board_of([graded(trials(name, [40])[0], "\x1b]0;title\x07[x](y) \x9b31m`z`")])
    markdown, sheet = leaderboard_markdown(board), leaderboard_csv(board)
    for text in (printed(board), markdown, sheet):
        assert not {"\x1b", "\x9b", "\x07"} & set(text)
    html = MarkdownIt().enable("table").render(markdown)
    assert "<td>=1+1 &lt;b&gt;*a*|_b_</td>" in html and "[x](y) `z`" in html
    assert next(csv.DictReader(sheet.splitlines()))["model"] == "'=1+1 <b>*a*|_b_"


def test_a_demo_is_labelled_scripted_in_every_format():
    board = field(["demo/a", "demo/b"], origin="demo")
    for text in (printed(board), leaderboard_markdown(board), leaderboard_csv(board), board.model_dump_json()):
        assert "scripted" in text


def test_csv_is_unrounded_with_blanks_for_unknown():
    board = field(["a", "b"])
    line = next(csv.DictReader(leaderboard_csv(board, THEMES).splitlines()))
    row = board.rows[0]
    assert (float(line["task_ci_low"]), float(line["speed_points"])) == (row.task_ci[0], row.speed_points)
    assert (line["output_tokens"], line["theme:billing cases"]) == ("", "10")


def test_markdown_has_the_sections_asked_for():
    text = leaderboard_markdown(field(["a", "b"]), ExtraSections(details=True, tags=THEMES))
    assert "theme:refunds 10 cases" in text and "Cost per right answer" in text and "Worse on" in text


@pytest.mark.parametrize(
    ("show", "examples"),
    [
        (dollars, {None: "–", 0: "$0", 2.83e-4: "$0.00028", 0.009: "$0.009", 0.00999: "$0.010", 0.15: "$0.150"}),
        (dollars, {0.9999: "$1.00", 12.4: "$12.40", 1250.2: "$1,250"}),
        (seconds, {None: "–", 0.004: "0.004s", 0.05: "0.05s", 34.31: "34.3s"}),
        (tokens, {None: "–", 850.2: "850", 999.7: "1.0k", 3100: "3.1k", 999_999: "1.0M"}),
        (points, {None: "–", 40: "40", 74.747: "74.7", 99.98: "99.9", 0.02: "0.1", -12.5: "-12.5", -0.0: "0"}),
        (points_range, {None: "–", (47.8, 99.1): "47–100"}),
        (
            csv_cell,
            {None: "", -1.5: "-1.5", "-1": "'-1", "@a": "'@a", "\t=1": "'\t=1", "\x1b[0m+1": "'+1", True: "true"},
        ),
        (markdown_cell, {"a_b": "a_b", "# a\nb": "\\# a b", "$0.1": "$0.1", "$x$": "\\$x\\$"}),
        (plain, {"a\x1b[31mb\r\n\u202ec\x00\ud83d": "ab\nc"}),
    ],
)
def test_figures_and_cells(show, examples):
    assert {value: show(value) for value in examples} == examples


def test_a_plain_table_too_wide_to_read_is_printed_a_row_at_a_time(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    print_rows([f"column_{n}" for n in range(6)], [[0.1 + 0.2, *range(5)]], "table")
    assert [line.split() for line in capsys.readouterr().out.splitlines()][:2] == [
        ["column_0", "0.3"],
        ["column_1", "0"],
    ]


def test_long_text_in_a_plain_table_wraps_and_never_pushes_a_figure_out(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    print_rows(["run", "answer", "cost_usd"], [["20250101-120000-abcd", "some words " * 9, 0.012345]], "table")
    assert capsys.readouterr().out.splitlines()[2].split()[::4] == ["20250101-120000-abcd", "0.012345"]


def test_a_plain_table_in_the_four_formats(capsys):
    def shown(format):
        print_rows(["name", "n"], [["[b]=x", 1], ["=y", None], ["z", float("nan")]], format, "Title")
        return capsys.readouterr().out

    assert json.loads(shown("json")) == [{"name": "[b]=x", "n": 1}, {"name": "=y", "n": None}, {"name": "z", "n": None}]
    assert shown("csv").startswith("name,n\n[b]=x,1\n'=y,\n")
    assert shown("markdown").startswith("**Title**\n\n| name | n |\n| --- | --: |\n| \\[b\\]=x | 1 |\n| =y | – |")
    assert [line.split() for line in shown("table").splitlines()][3:5] == [["[b]=x", "1"], ["=y", "–"]]
