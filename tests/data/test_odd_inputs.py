"""Files and names as they come: marks for a missing value, stacked tables, other encodings and spellings."""

import sqlite3
import unicodedata
from contextlib import closing

import pytest

from bakeoff.datasets.query_result import run_query
from bakeoff.errors import InputError
from support.server import Server, fail, say

JOINED = "café"
LOOSE = unicodedata.normalize("NFD", JOINED)
SALES = "region,amount\nNorth,10\nSouth,20\n"


@pytest.mark.parametrize("mark", ["*", "**", "***", "---", "..", "…", ":"])
def test_a_mark_among_figures_is_a_missing_value(load, mark):
    table = load(f"area,staff,day,stars\nAlder,120,2025-01-31,*\nBirch,{mark},{mark},**\nCedar,80,2025-02-01,***\n")
    assert table.types == ["VARCHAR", "BIGINT", "DATE", "VARCHAR"]
    assert table.rows[1] == ("Birch", None, None, "**")


@pytest.mark.parametrize(
    "content",
    [
        SALES + "\nproduct,price\nTent,5\n",
        SALES + ",\nPrices,\n,\nproduct,price\nTent,5\nLamp,7\n",
        SALES + "\nproduct,owner\nTent,Ann\n",
        SALES + "\nproduct,price,stock\nTent,5,1\n",
        "region,a,b\nNorth,1,2\n\nproduct,2023,2024\nTent,5,6\n",
        "name,team,town\nAnn,A,Leeds\n\nteam,lead\nA,Bob\n",
        SALES + "North,10\n" * 150_000 + "\nproduct,price\nTent,5\n",
    ],
    ids=range(7),
)
def test_a_second_table_below_the_first_is_refused(load, content):
    with pytest.raises(InputError, match=r"row \d+: a second table starts here: '(product|team), "):
        load(content)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (SALES + "\nEast,30\nWest,40\n", 4),
        (SALES + "\nEast,n/a\nWest,40\n", 4),
        (SALES + "\n" + SALES, 4),
        (SALES.replace("\n", "\n\n") + "East,pending\n\nWest,40\n", 4),
        ("name,team\nAnn,A\n\nBob,B\nCy,C\n", 3),
        ("region,kind,a,b,c\nNorth,x,1,2,3\n\nExported by:,Ann\nPrinted on:,Monday\n", 1),
    ],
)
def test_an_empty_row_inside_one_table_is_left_out(load, content, rows):
    assert len(load(content).rows) == rows


@pytest.mark.parametrize(
    "command", [("check",), ("run", "--models", "m", "--dry-run", "--base-url", "http://127.0.0.1/")]
)
def test_a_task_file_that_is_not_utf_8_gets_a_message_that_names_the_encoding(cli, command):
    task = cli.write("task.yaml", "cases:\n  - {prompt: Сколько заказов, expect: SELECT 1 AS n}\n".encode("cp1251"))
    said = cli(*command, task).stderr
    assert "task.yaml" in said and "read as Windows-1252" in said and "Windows-1251" in said


@pytest.mark.parametrize(
    ("name", "content", "command"),
    [
        ("bakeoff.yaml", "models: {m: {model: m, params: {stop: Конец}}}", "check"),
        ("bakeoff.yaml", "models: {m: {model: m, params: {stop: Конец}}}", "run --models m"),
        ("h.jsonl", '{"prompt": "Что делать?", "rubrics": [{"criterion": "Helps.", "points": 1}]}', "check h.jsonl"),
        ("asked.txt", "Сколько заказов?", "draft task.yaml --questions asked.txt --models a,b"),
        ("asked.csv", "id,question\n1,Сколько заказов?", "draft task.yaml --questions asked.csv --models a,b"),
    ],
)
def test_so_does_every_other_file_whose_text_goes_to_a_model(cli, name, content, command):
    cli.write("t.csv", "n\n1\n")
    cli.write("task.yaml", {"data": {"t": "t.csv"}, "cases": [{"prompt": "How many?", "expect": "SELECT 1 AS n"}]})
    cli.write(name, content.encode("cp1251"))
    with Server(lambda _: fail(401)) as server:
        said = cli(*command.split(), *["--base-url", server.url] * ("--models" in command), exit=None).stderr
    assert any(name in line and "Windows-1252" in line for line in said.splitlines())


def test_a_json_file_that_is_not_utf_8_gets_it_too(load):
    assert "read as Windows-1252" in load('[{"a": "Москва"}]'.encode("cp1251"), name="t.json").notes


def test_import_advises_no_setting_since_it_takes_none(cli):
    with closing(sqlite3.connect(cli.folder / "r.db")) as database:
        database.executescript("CREATE TABLE a (n); CREATE TABLE b (n)")
    assert "it holds 'a', 'b'. Save the one to read as a file of its own." in cli("import", "r.db", exit=2).stderr
    assert "header_row" not in cli("import", cli.write("r.csv", "m,c1,50\nm,c2,70\n"), exit=2).stderr


def test_two_spellings_are_one_name_in_an_import(cli):
    lines = f"{JOINED},{JOINED},100,{JOINED}\n{LOOSE},b,50,{LOOSE}\nother,{LOOSE},0,\nother,b,**,\n"
    board = cli.json("import", cli.write("r.csv", "model,case,score,tags\n" + lines), "--expect-default", LOOSE)
    assert [(row["model"], row["task"]) for row in board["rows"]] == [(JOINED, 75), ("other", 0)]
    assert list(board["rows"][0]["tags"]) == [JOINED]
    assert cli.json("compare", "other", LOOSE)["rows"][0]["cases"] == 1


@pytest.mark.parametrize(("saved", "typed"), [(JOINED, LOOSE), (LOOSE, JOINED)])
def test_a_name_may_be_typed_in_the_other_spelling(cli, saved, typed):
    case = {"id": saved, "prompt": "How many?", "tags": [f"{saved}:x"], "expect": "SELECT 2 AS n"}
    task = cli.write("task.yaml", {"cases": [case]})
    cli.write("bakeoff.yaml", {"models": {saved: {"model": "wire-name"}}})
    with Server(lambda _: say("2")) as server:
        run = cli.run(server, task, [typed], "--cases", typed, "--tags", f"{typed}:x", "--expect-default", typed)["run"]
        assert len(cli.json("resume", "--models", typed)["rows"]) == 1
    assert [request.model for request in server.requests] == ["wire-name"]
    cli("show", typed, typed)
    cli("leaderboard", "--by", typed)
    cli("override", typed, typed, "--score", 50, "--reason", "Half right.")
    baseline = cli.json("import", cli.write("r.csv", cli("export").stdout))["run"]
    assert cli.json("compare", baseline, run)["rows"][0]["cases"] == 1


def test_a_column_or_value_pasted_from_a_file_with_loose_accents_is_found(load, tmp_path):
    load(f"{LOOSE},n{LOOSE}\n{LOOSE},1\nshop,2\n", types={f"n{LOOSE}": "text"})
    assert run_query(tmp_path / "built.duckdb", f"SELECT n{LOOSE} FROM t WHERE {LOOSE} = '{LOOSE}'").rows == (("1",),)
