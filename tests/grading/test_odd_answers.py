"""No answer makes the grader raise, and nonsense is never surely right."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bakeoff.domain.rubric import Rubric
from bakeoff.domain.trial import Answer
from support.truths import canvas, case_of, grading, truth
from support.truths import grade as grade_answer

TRUTHS = {
    "months": truth(["month", "n", "avg"], [["2025-01", 7301, 1.2345], ["2025-02", 7302, None]], key=["month"]),
    "weeks": truth(["week", "site", "n"], [["2025-W01", "A", 7303], ["2025-W02", None, 0]], key=["week", "site"]),
    "days": truth(["day", "ok", "who"], [["2024-02-29", True, "Ann"], ["2025-03-01", False, "Zed"]], key=["day", "ok"]),
    "ranking": truth(["site", "n"], [["A", 7305], ["B", 7304]], key=["site"], ordered=True),
    "names": truth(["site"], [["A"], ["B"], ["Zed"]], key=["site"], ordered=True),
    "repeats": truth(["id", "x"], [[1, 7306.5], [1, 2.5]], multiset=True),
    "bare": truth(["x", "y"], [[7306.5, 1.5], [1.5, 2.5]], multiset=True),
    "figure": truth(["total"], [[7307.25]], multiset=True),
    "row": truth(["site", "day", "n", "ok"], [["A", "2025-01-01", 7308, True]], key=["site"]),
}
RUBRIC = Rubric(truth=TRUTHS, tiers=[{"name": name, "points": 100, "matches": name} for name in TRUTHS])
MARKS = "| |---| \n \n\n - 1. # ** ` ``` ( ) [ ] : , . % $ ▼ – / \\ ~~ > <b> &amp; ² ٣ İ ſ \0"
WORDS = "k M or to of no Total Rank A B site month week day n x id ok Yes Jan Feb May Q1 W01 W99"
DIGITS = "2025 0000-01-01 2025-01 2025-02-30 29 31 0 1 2.5 1e99 25:61 1/1/0000 99/99/99 0/0"
PIECES = [*f"{MARKS} {WORDS} {DIGITS}".split(" "), "9" * 400, "Week ending 0001-01-01", "2025-01-01 24:00", " ", "\n- "]
texts = st.lists(st.sampled_from(PIECES), max_size=40).flatmap(
    lambda parts: st.sampled_from(["".join(parts), " ".join(parts)])
)
words = st.lists(st.sampled_from(PIECES), max_size=2).map(" ".join)
cells = st.one_of(
    words, words, st.none(), st.booleans(), st.integers(0, 3), st.sampled_from([10**400, 1e308, 5e-324, float("nan")])
)
canvases = st.builds(canvas, st.lists(words, max_size=4), st.lists(st.lists(cells, max_size=4), max_size=4), words)


@settings(max_examples=150)
@given(st.one_of(texts, texts, st.text()), st.lists(canvases, max_size=2))
def test_nonsense_is_never_surely_right(text, attached):
    answer = Answer(text=text, canvases=attached)
    graded = grading(answer, case_of(RUBRIC, text[:20] or "?"))
    grade = graded.grade(None)
    assert grade.task == 0 or not grade.sure
    assert len(list(graded.comparisons(grade))) == len(TRUTHS)
    assert grade.sure or graded.questions()


@pytest.mark.parametrize(
    "piece", ["|", "[", "*a", "1,", "> ", "- ", "(1 ", "A or ", "Jan ", "_", " ", "<table><tr><td>", "9" * 40]
)
def test_a_long_run_of_one_piece_scores_nothing(piece):
    long = piece * 5000
    answer = Answer(text=f"{long}\n- A: {long}", canvases=[canvas([long, "n"], [[long, long]], long)])
    assert grade_answer(answer, RUBRIC).task == 0
