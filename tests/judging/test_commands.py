"""`criteria`, `answers` and `judges`, on a run of the judged example with scripted models."""

import csv
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import cohens_kappa

from bakeoff.errors import InputError
from bakeoff.leaderboard.judged.agreement import agreement
from bakeoff.leaderboard.judged.labels import read_labels
from bakeoff.store.reader import find_run
from support.cli import Cli
from support.server import Server, say

FAULTS = ("Promises", "Names a fee", "Says that the bike is safe", "States where")
ADDRESS = "Gives the address help@fernway.example."


class Script:
    """`full` does all that is good. Judge `strict` finds that `terse` never gives the address; `mild` that it does."""

    stumbled = False

    def __call__(self, request):
        if request.model == "full":
            return say("A full answer. Ask us!", cost=0.02)
        if request.model == "terse":
            return say("Terse.", cost=0.01, finish="length" if "58213" in request.text else "stop")
        if request.model == "mild" and not self.stumbled:
            self.stumbled = True
            return say("Hm.")
        criterion = re.search(r"The criterion: (.*)", request.body["messages"][-1]["content"])[1]
        left_out = request.model == "strict" and criterion == ADDRESS and "Terse." in request.text
        return say(
            json.dumps({"explanation": "Scripted.", "criteria_met": not (criterion.startswith(FAULTS) or left_out)})
        )


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("judged"))
    with Server(Script()) as server:
        cli.run(server, "judged", ["full", "terse"], "--judge", "mild")
        cli.regraded = cli("regrade", "--judge", "strict", "--format", "json")
    return cli


def test_regrade_prints_the_judges_beside_its_leaderboard(cli):
    assert json.loads(cli.regraded.stdout)["default"] == "full"
    assert "The default changes with the judge: terse under mild, full under strict." in cli.regraded.stderr


def test_judges_side_by_side_and_against_labels(cli):
    rows = [
        f"terse;late-return;{ADDRESS.upper()};No",
        f"terse;order-status;{ADDRESS};yes",
        f"full;late-return;{ADDRESS};TRUE",
    ]
    cli.write("labels.csv", "\r\n".join(["Model;Case;Criterion;Met", *rows, f"full;order-status;{ADDRESS};"]))
    mild, strict = cli.json("judges", "--labels", "labels.csv")
    assert (mild["task:terse"], strict["task:terse"]) == (100, pytest.approx((80 + 100 + 100 + 50) / 4))
    assert (mild["verdicts"], mild["replies"], mild["unreadable"], strict["unreadable"]) == (22, 23, 1 / 23, 0)
    assert (mild["compared"], mild["agreement"], strict["agreement"]) == (22, pytest.approx(20 / 22), None)
    assert mild["kappa"] == pytest.approx(cohens_kappa([[12, 2], [0, 8]]).kappa)
    assert (mild["labels"], mild["label_agreement"]) == (3, pytest.approx(2 / 3))
    assert (mild["label_macro_f1"], strict["label_macro_f1"]) == pytest.approx((0.4, 2 / 3))


def test_the_criteria_that_lost_the_most_points(cli):
    [row] = csv.DictReader(cli("criteria", "--top", 1, "--format", "csv").stdout.splitlines())
    assert list(row.values()) == ["terse", ADDRESS, "5.0", "5.0", "1", "1", "order-status"]
    assert "No points were lost." in cli("criteria", "--judge", "mild").stdout


def test_answer_statistics(cli):
    full, terse = cli.json("answers", "--pattern", "(?i)ask us")
    assert (full["mean_characters"], full["mean_words"], full["cut_off"], full["matching:(?i)ask us"]) == (22, 5, 0, 1)
    assert (terse["answers"], terse["cut_off"], terse["matching:(?i)ask us"]) == (4, 0.25, 0)
    assert "| terse | 4 | 6 | 6 | 1 | 25% |" in cli("answers", "--format", "markdown").stdout
    assert "--pattern '('" in cli("answers", "--pattern", "(", exit=2).stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("case,criterion,met\na,b,true", "no column 'model'"),
        (f"model,case,criterion,met\nfull,late-retrun,{ADDRESS},true", "line 2: .* Did you mean 'late-return'"),
        ("model,case,criterion,met\nfull,late-return,Is funny.,true", "has no criterion 'Is funny.'"),
        (f"model,case,criterion,met\nfull,late-return,{ADDRESS},maybe", "Write true or false"),
        (f"model,case,criterion,met,repeat\nfull,late-return,{ADDRESS},true,2", "from 1 to 1"),
        (f"model,case,criterion,met\nfull,late-return,{ADDRESS},", "has no labels"),
    ],
)
def test_a_bad_label_is_named(cli, text, words):
    with pytest.raises(InputError, match=words):
        read_labels(cli.write("bad.csv", text), find_run(cli.folder / "runs", None))


@given(st.lists(st.integers(1, 50), min_size=4, max_size=4))
def test_kappa_agrees_with_statsmodels(counts):
    pairs = [(True, True), (True, False), (False, True), (False, False)]
    found = agreement(pair for pair, count in zip(pairs, counts, strict=True) for _ in range(count))
    assert found.kappa == pytest.approx(cohens_kappa([counts[:2], counts[2:]], return_results=False), abs=1e-12)


def test_kappa_is_unknown_when_nothing_varies():
    assert agreement([(True, True)] * 3) == (3, 1, None, 1)
    assert agreement([]) == (0, None, None, None)
