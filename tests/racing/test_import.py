import pytest

from bakeoff.errors import InputError
from bakeoff.loading.results_file import read_results_file
from support.cli import by_model

CLEAN = "model,case,score,cost_usd,seconds,steps\na,c1,87.5,0.009,1250.5,6\na,c2,100,1.25,3,\n"
SPELLINGS = {
    "headers": " Model ,Case ID,Score (%),Cost (USD),SECONDS,Steps\na,c1,87.5,0.009,1250.5,6\na,c2,100,1.25,3,\n",
    "decimal commas": "model;case;score;cost_usd;seconds;steps\na;c1;87,5;0,009;1.250,5;6\na;c2;100;1,250;3;\n",
    "units": 'model,case,score,cost,seconds,steps\na,c1,87.5%,$0.009,"1,250.5s",6\na,c2,100 %,1.25 USD,3 s,n/a\n',
    "tabs": "case\tmodel\tscore\tcost_usd\tseconds\tsteps\nc1\ta\t87.5\t9E-03\t1 250.5\t6\nc2\ta\t1e2\t1.25\t3\t\n",
    "title and gaps": "Results of May\n\n" + CLEAN.replace("\na,c2", "\n,,,,,\n a , c2"),
}


def read(tmp_path, text):
    path = tmp_path / "results.csv"
    path.write_text(text, encoding="utf-8")
    return read_results_file(path)


@pytest.mark.parametrize("text", [CLEAN, *SPELLINGS.values()], ids=["clean", *SPELLINGS])
def test_spellings_give_the_same_results(tmp_path, text):
    assert [result[:7] for result in read(tmp_path, text).results] == [
        ("a", "c1", 0, 87.5, 0.009, 1250.5, 6),
        ("a", "c2", 0, 100, 1.25, 3, None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model,case,score\na,c1,50\n\na,c2,101\n", "line 4: score 101 is outside 0–100"),
        ("model,case,score\na,c1,-1\n", "line 2: score -1 is outside 0–100"),
        ("model,case,score\na,c1,50\na,c2,good\n", "line 3: can't read score 'good'"),
        ("model,case,score\na,c1,inf\n", "line 2: can't read score 'inf'"),
        ("model,case,score\na,c1,50\n,c2,50\n", "line 3: the model is blank"),
        ("model,case,points\na,c1,50\n", "no score column; its header is: model, case, points"),
        ("model,case,score,cost_usd\na,c1,50,-$1\n", r"line 2: cost_usd -\$1 is below 0"),
        ("model,case,score,cost_usd\na,c1,50,€1\n", "line 2: can't read cost_usd '€1'"),
        ("model,case,score,seconds\na,c1,50,1e999\n", "line 2: seconds 1e999 is too large"),
        ('model,case,score,seconds\na,c1,50,"1,250"\n', "line 2: seconds 1,250 could be decimals or thousands"),
        ("model,case,score\na,c1,\n", "has no scores"),
    ],
)
def test_bad_files_name_the_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("highest", "refused"), [("1", True), ("10", True), ("10.5", False), ("0", False), ("1%", False)]
)
def test_scores_that_may_be_on_another_scale_are_refused(cli, highest, refused):
    done = cli("import", cli.write("r.csv", f"model,case,score\na,c1,0\na,c2,{highest}\n"), exit=2 if refused else 0)
    assert ("--max-score" in done.stderr, (cli.folder / "runs").exists()) == (refused, not refused)


def test_max_score_is_full_marks(cli):
    path = cli.write("r.csv", "model,case,score\na,c1,5\na,c2,3\n")
    assert [cli.json("import", path, "--max-score", most)["rows"][0]["task"] for most in (5, 100, 800)] == [80, 4, 0.5]
    assert "line 2: score 5 is outside 0–4" in cli("import", path, "--max-score", 4, exit=2).stderr
    for bad in ("0", "-1", "nan", "inf"):
        assert "--max-score should be a number above 0" in cli("import", path, "--max-score", bad, exit=2).stderr


def test_names_that_look_alike_are_kept_apart_with_a_warning(tmp_path):
    file = read(tmp_path, "model,case,score\nluna,c1,50\nLuna.,c2,50\n")
    assert [result.model for result in file.results] == ["luna", "Luna."]
    assert file.warnings[0].endswith("'luna' and 'Luna.' look alike, but count as two models.")


def test_only_the_formula_guard_is_removed(tmp_path):
    file = read(tmp_path, "model,case,score\n'=1+1,'-c,50\n'tis,007,50\n")
    assert [result.key for result in file.results] == [("=1+1", "-c", 0), ("'tis", "007", 0)]


def test_an_import_is_a_run_with_repeats_tags_and_unknowns(cli):
    lines = ["a,c1,100,0.5,theme:x", "a,c1,0,0.5,", "a,c2,100,0.5,theme:y; hard", "b,c1,50,,", "b,c2,90,0.1,"]
    path = cli.write("results.csv", "\n".join(["model,case,score,cost_usd,tags", *lines]))
    board = cli.json("import", path, "--margin", 6, "--expect-default", "b", exit=1)
    a, b = by_model(board)["a"], by_model(board)["b"]
    assert (a["task"], a["trials"], a["tags"]) == (75, 3, {"hard": 100, "theme:x": 50, "theme:y": 100})
    assert (b["task"], b["cost_usd"], b["seconds"]) == (70, None, None)
    assert cli.json("leaderboard") == board


def test_a_refused_file_leaves_no_run(cli):
    done = cli("import", cli.write("results.csv", "model,case,score\na,c1,250\n"), exit=2)
    assert "line 2" in done.stderr
    assert not (cli.folder / "runs").exists()
