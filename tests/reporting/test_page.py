"""The report, in Chromium."""

import itertools
import math
import os
import random
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import bakeoff
from bakeoff.domain.policy import Policy
from bakeoff.reports.content.report_data import build_report
from bakeoff.reports.html.page import render_page
from support.answers import box_of, boxes, count_box
from support.reporting import MARKUP, report_of
from support.server import Response, Server, canvas, fail, query, say

PHONE = {"width": 360, "height": 740}
BOXES = "elements => elements.map(each => [each.textContent, each.getBoundingClientRect().toJSON()])"


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium")
    if not executable:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, and fails the test if it logs an error or asks for anything but itself."""
    faults, pages = [], []

    def open_page(html, **options):
        file = tmp_path / "page.html"
        file.write_text(html, encoding="utf-8")
        page = browser.new_page(**options)
        pages.append(page)
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="module")
def seed_page(seed):
    return render_page(report_of(seed))


def open_trial(page, model, row=0):
    column = page.locator(".grid thead th").all_text_contents().index(model) - 1
    page.locator(".grid tbody tr").nth(row).locator("td").nth(column).locator("a").click()
    trial = page.locator(".trial:visible")
    expect(trial).to_have_count(1)
    return trial


def test_without_scripts_it_tells_the_story_in_order_and_a_cell_opens_its_trial(visit, seed_page):
    page = visit(seed_page, java_script_enabled=False)
    order = [part.get_attribute("id") for part in page.locator("main > [id]").all()]
    assert order == ["recommendation", "leaderboard", "tradeoffs", "misses", "limits", "grid", "notes", "task"]
    expect(page.locator("h1")).to_contain_text("right")
    expect(page.locator("#recommendation")).to_contain_text("Incomplete")
    expect(page.locator("#task")).to_contain_text("96.2798")
    trial = open_trial(page, "april")
    expect(trial.locator("noscript p")).to_contain_text("This chart needs scripts")
    assert trial.locator("mark").all_text_contents() == ["✗ 41", "✗ 41"]  # in the canvas, and beside the truth
    expect(trial).to_contain_text("SELECT count(*) FROM evaluations")
    expect(trial.locator("h5").first).to_contain_text("$0.012")
    page.get_by_role("link", name="Close").click()
    expect(trial).to_have_count(0)
    expect(open_trial(page, "broken")).to_contain_text("The gateway said no.")


def test_a_models_words_stay_text_in_the_page_and_its_charts(visit, seed_page):
    page = visit(seed_page)
    trial = open_trial(page, MARKUP)
    expect(trial.locator("svg")).to_be_visible()
    assert page.locator("img, #stray, a:not([href^='#'])").count() == 0
    expect(trial).to_contain_text(MARKUP)
    assert {"$5 to $9 \\frac", "$x^$", "漢字"} <= set(trial.locator("svg text").all_text_contents())
    assert "\x1b" not in seed_page
    page.keyboard.press("Escape")
    expect(trial).to_have_count(0)


def test_a_free_model_is_drawn_at_zero_and_an_unpriced_one_is_named_instead(visit, seed_page):
    figure = visit(seed_page).locator("#tradeoffs figure").first
    labels = figure.locator(".wide :is(text, li span)").all_text_contents()
    assert {"$0", MARKUP, "right"} <= set(labels)
    assert "=vague" not in labels
    expect(figure.locator("figcaption")).to_contain_text("cost unknown: =vague")


def test_dark_phone_and_print(visit, seed_page):
    page = visit(seed_page, viewport=PHONE, color_scheme="dark")

    def lightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{style}")
        return int(colour.removeprefix("rgb(").split(",")[0])

    assert lightness("body", "backgroundColor") < 60 < 120 < lightness(".narrow text", "fill")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    open_trial(page, "april")
    page.emulate_media(media="print")
    assert lightness("body", "backgroundColor") == 255
    expect(page.locator(".trial:visible")).to_have_count(0)


def imported(cli, lines, **policy):
    cli("import", cli.write("theirs.csv", "\n".join(["model,case,score,cost_usd,seconds", *lines])), exit=None)
    return render_page(report_of(cli, **policy))


def ran(cli, script, task, models, **options):
    with Server(script) as server:
        file = cli.write("task.yaml", task)
        bakeoff.run(file, models=models, base_url=server.url, runs_dir=cli.folder / "runs", **options)
    return render_page(report_of(cli))


def field_of_25(cases):
    """Close in score, cost and time, and some of them on the very same spot."""
    rng = random.Random(1)
    return [
        f"vendor/model-number-{model},c{case},{100 * (rng.random() < 0.9)},{0.01 * 1.1 ** (model % 9)},{5 + model % 3}"
        for model in range(25)
        for case in range(cases)
    ]


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def gap(box, point):
    x, y = point
    return math.hypot(max(box["left"] - x, 0, x - box["right"]), max(box["top"] - y, 0, y - box["bottom"]))


def identified(drawing):
    """The models that a reader can find: by a name nearest its own point, or a clear disc that is in the legend."""
    points = drawing.locator(".point").evaluate_all(
        """points => points.map(point => ({
            model: point.querySelector("title").textContent.replace(/: [^:]*$/, ""),
            text: point.querySelector("text").textContent,
            label: point.querySelector("text").getBoundingClientRect().toJSON(),
            circle: [...point.querySelectorAll("circle")].at(-1).getBoundingClientRect().toJSON(),
        }))"""
    )
    legend = dict(entry.strip().split(" ", 1) for entry in drawing.locator(".legend li").all_text_contents())
    frame = drawing.locator("svg").evaluate("svg => svg.getBoundingClientRect().toJSON()")
    for point in points:
        assert frame["left"] <= point["label"]["left"] < point["label"]["right"] <= frame["right"]
        assert legend[point["text"]] == point["model"] if legend else point["model"].endswith(point["text"])
    for one, other in itertools.permutations(points, 2):
        own, theirs = centre(one["circle"]), centre(other["circle"])
        assert one["text"] != other["text"]
        assert gap(one["label"], own) < gap(one["label"], theirs)
        assert math.dist(own, theirs) >= (one["circle"]["width"] + other["circle"]["width"]) / 2 - 1
    return {point["model"] for point in points}


PROVIDER_IDS = [
    "bedrock/converse/us.vendor.large-20250514-v1:0",
    "bedrock/converse/eu.vendor.large-20250514-v1:0",
    "openrouter/some-vendor/instruct-70b-turbo",
    "together_ai/some-vendor/instruct-70b-turbo",
    "small",
]


@pytest.mark.parametrize(
    "lines",
    [field_of_25(20), [f"{model},c,{20 * n},{0.01 * 1.2**n},{n + 1}" for n, model in enumerate(PROVIDER_IDS)]],
    ids=["25 close models", "provider ids"],
)
def test_every_point_can_be_identified_on_a_desk_and_a_phone(visit, cli, lines):
    page = visit(imported(cli, lines))
    for viewport in ({"width": 1200, "height": 800}, PHONE):
        page.set_viewport_size(viewport)
        drawings = page.locator("#tradeoffs .drawing:visible").all()
        assert [identified(drawing) for drawing in drawings] == [{line.split(",")[0] for line in lines}] * 2
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    expect(open_trial(page, lines[0].split(",")[0])).to_contain_text("An imported result")


def test_the_first_screen_says_what_to_do_what_it_saves_and_how_sure_that_is(visit, cli):
    wrong = {"old": range(3, 40), "new": range(3), **{f"weak-{n}": range(100) for n in range(23)}}
    lines = [
        f"{model},c{case},{100 * (case not in wrong[model])},{0.08 if model == 'old' else 0.004},2"
        for model in wrong
        for case in range(200)
    ]
    page = visit(imported(cli, lines, current="old", calls_per_month=100_000), viewport={"width": 1280, "height": 800})
    opening = page.locator("#recommendation")
    expect(opening).to_be_in_viewport(ratio=1)
    for said in ("Switch from old to new", "saves $7,600 a month", "$8,000", "+17", "95% sure", "3 cases would get"):
        expect(opening).to_contain_text(said)
    assert page.locator(".board .badge").all_text_contents() == ["Default", "In production"]
    assert page.locator("#misses .badge").all_text_contents() == ["Would get worse"] * 3
    opening.locator(".failures li a").first.click()
    expect(page.locator(".trial:visible h3")).to_have_text("new on c0")


def test_past_eight_the_cases_that_the_default_loses_are_folded_away(visit, cli):
    wrong = {"cheap": range(12), "expensive": range(12, 24)}
    lines = [f"{m},c{case},{100 * (case not in wrong[m])},{len(m)},2" for m in wrong for case in range(30)]
    misses = visit(imported(cli, lines)).locator("#misses")
    expect(misses.locator("tbody tr:visible")).to_have_count(8)
    misses.get_by_text("4 more cases").click()
    expect(misses.locator("tbody tr:visible")).to_have_count(12)


@pytest.fixture(scope="module")
def uneven_page(folders):
    """`good` misses c0 and c1, of which `poor` gets c1 right."""

    def script(request):
        return count_box(box_of(request) > 1 if request.model == "good" else box_of(request) in (1, 2))

    return ran(folders(), script, boxes(5), ["good", "poor"])


@pytest.mark.parametrize("scripts", [True, False])
def test_the_defaults_misses_are_listed_and_lead_to_each_models_trial(visit, uneven_page, scripts):
    page = visit(uneven_page, java_script_enabled=scripts)
    rows = page.locator("#misses tbody tr")
    assert rows.locator("b").all_text_contents() == ["c1"]
    expect(rows.locator("q")).to_contain_text("box <1>")
    expect(page.locator(".failures q")).to_have_count(2)
    expect(page.locator(".failures")).to_contain_text("loses points on 2 of 5 cases. On 1 of them")
    rows.get_by_role("link", name="0", exact=True).click()
    expect(page.locator(".trial:visible h3")).to_have_text("good on c1")
    page.get_by_role("link", name="poor 100").click()
    expect(page.locator(".trial:visible h3")).to_have_text("poor on c1")


def test_back_does_not_reopen_a_closed_trial_and_tab_stays_in_an_open_one(visit, uneven_page):
    page = visit(uneven_page)
    address, trial = page.url, page.locator(".trial:visible")
    for close in (lambda: page.keyboard.press("Escape"), page.get_by_role("link", name="Close").click, page.go_back):
        open_trial(page, "good", row=1)
        page.get_by_role("link", name="poor 100").click()
        expect(trial.locator("h3")).to_have_text("poor on c1")
        for key in ["Tab"] * 5 + ["Shift+Tab"] * 5:
            page.keyboard.press(key)
            assert page.evaluate("!!document.activeElement.closest('dialog[open]')")
        close()
        expect(trial).to_have_count(0)
        expect(page).to_have_url(address)
        expect(page.locator(".grid a[href='#t1-0']")).to_be_focused()
    page.go_back()
    assert page.url == "about:blank"

    page.goto(f"{address}#t1-1")  # a link that was sent on
    expect(trial.locator("h3")).to_have_text("poor on c1")
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{address}#closed")
    expect(trial).to_have_count(0)


def test_a_phone_shows_the_truth_beside_what_was_stated(visit, seed_page):
    trial = open_trial(visit(seed_page, viewport=PHONE), "april")
    headers = trial.locator("th:visible", has_text="truth").evaluate_all(BOXES)
    assert headers
    assert all(box["right"] <= PHONE["width"] for _, box in headers)


def test_print_has_the_limits_first_and_only_the_cases_that_differ_most(visit, cli):
    lines = [f"{model},c{case},{100 * ((model, case) != ('b', 277))},1,1" for model in "ab" for case in range(300)]
    page = visit(imported(cli, lines))
    page.emulate_media(media="print")
    cases = page.locator(".grid tbody th:visible").all_text_contents()
    assert (len(cases), cases[-1]) == (30, "c277")
    expect(page.locator("#grid .print")).to_contain_text("30 of 300 cases")
    assert page.locator("#limits").bounding_box()["y"] < page.locator("#grid").bounding_box()["y"]


def test_an_override_that_changed_the_default_is_announced(visit, cli, repeated):
    assert "That does not change the default" in dict(report_of(repeated).notices)["Overridden"]
    imported(cli, ["dear,x,100,2,1", "dear,y,100,2,1", "cheap,x,100,1,1", "cheap,y,0,1,1"])
    cli("override", "cheap", "y", "--score", 100, "--reason", "Close enough.")
    notice = visit(render_page(report_of(cli))).locator("#recommendation .notice", has_text="changed the default")
    expect(notice).to_contain_text("cheap on y to 100 (“Close enough”). As graded, the default would be dear.")


def test_a_full_score_that_failed_a_blocking_check_is_not_green(visit, cli):
    task = boxes(2) | {"must_not": [{"name": "Sounds certain", "pattern": "exactly", "blocking": True}]}

    def script(request):
        return say("There are exactly 42." if (request.model, box_of(request)) == ("rash", 1) else "There are 42.")

    page = visit(ran(cli, script, task, ["rash", "calm"], repeats=2))
    assert page.locator(".board tbody th").first.bounding_box()["width"] > 200  # many columns leave room for names
    expect(page.locator("#recommendation")).to_contain_text("rash failed “Sounds certain”")
    expect(page.locator(".board tr", has_text="rash")).to_contain_text("Failed a blocking check")
    cells = page.locator(".grid td").evaluate_all(
        "all => all.map(td => [td.innerText, getComputedStyle(td).background])"
    )
    assert sorted(text for text, _ in cells) == ["100", "100", "100", "100!"]
    assert len({colour for _, colour in cells}) == 2
    expect(open_trial(page, "rash", row=1).locator(".alarm").first).to_contain_text("Sounds certain")


def test_an_unfinished_repeat_is_marked_and_a_provisional_default_is_not_green(visit, cli):
    tries = itertools.count()

    def script(request):
        if request.model == "cheap" and box_of(request) == 1 and next(tries):
            return fail(400)
        return count_box(True, cost=0.001 if request.model == "cheap" else 0.01)

    page = visit(ran(cli, script, boxes(2), ["cheap", "dear"], repeats=2))
    expect(page.locator("#recommendation")).to_contain_text("cheap (3 of 4)")
    expect(page.locator(".tiles")).to_contain_text("Right 2 in a row")
    expect(page.locator(".grid .doubt")).to_have_text("100?")
    badge = page.locator(".board .badge.default")
    expect(badge).to_have_text("Provisional default")
    red, green, _ = map(int, re.findall(r"\d+", badge.evaluate("badge => getComputedStyle(badge).backgroundColor")))
    assert red > green


def test_a_race_says_how_many_cases_its_pick_ran(visit, cli):
    html = ran(cli, lambda request: count_box(request.model == "good"), boxes(120), ["good", "bad"], race=True)
    cases = report_of(cli).board.rows[0].cases
    assert cases < 120
    expect(visit(html).locator("#recommendation")).to_contain_text(f"good ran {cases} of 120 cases")


def test_unknown_costs_guesses_and_substitutes_are_announced(visit, cli):
    def script(request):
        if request.model == "vague":
            return say("It could be 42, or it could be 17.", cost=None)
        return Response({**say("There are 42.").body, "model": "large-v2"})

    page = visit(ran(cli, script, boxes(2), ["large-v2", "vague", "mini-v2"], no_judge=True))
    notices = " ".join(page.locator("#recommendation .notice").all_text_contents())
    for said in ("No cost is known for vague", "vague could score 0–100", "mini-v2 (large-v2, in 2 of 2)"):
        assert said in notices
    assert {text.strip()[-1] for text in page.locator(".grid .doubt").all_text_contents()} == {"~", "†"}
    expect(open_trial(page, "mini-v2")).to_contain_text("large-v2 answered in this model's place")


def test_a_truth_is_shown_without_the_noise_of_its_sum(visit, cli):
    sql = "SELECT 477.53000000000026::DOUBLE AS small, 98765432109.87001::DOUBLE AS large, 1.5e-7::DOUBLE AS tiny"
    task = {"data": {"t": str(cli.write("t.csv", "a\n1\n"))}, "cases": [{"id": "c", "prompt": "Sums?", "expect": sql}]}
    page = visit(ran(cli, lambda request: say("I don't know."), task, ["a"]))
    assert [cell.strip() for cell in page.locator("#task td").all_text_contents()] == [
        *("477.53", "98765432109.87", "0.00000015")
    ]


def test_a_run_too_large_for_the_page_is_packed_and_shortened_and_says_so(visit, cli):
    rng = random.Random(0)

    def script(request):
        if request.step:
            return say(f"There are {42 if box_of(request) else 17}.\n\n{rng.randbytes(9000).hex(' ', 4)}")
        return say(
            calls=[query("SELECT 'its own SQL'"), canvas(["Shelf", "Weight"], [["a", 1], ["b", 2]], chart="bar")]
        )

    with Server(script) as server:
        data = {"data": {"shelves": str(cli.write("shelves.csv", "shelf\na\n"))}}
        task = cli.write("boxes.yaml", boxes(40) | data)
        bakeoff.run(task, models=["a", "b"], base_url=server.url, runs_dir=cli.folder / "runs")
    html = render_page(report_of(cli), most_bytes=600_000)
    assert len(html.encode()) <= 600_000
    expect(visit(html, java_script_enabled=False).locator("#grid .notice")).to_be_visible()
    page = visit(html)
    expect(page.locator("#limits")).to_contain_text("are shortened")
    trial = open_trial(page, "b", row=30)
    expect(trial.locator("h3")).to_have_text("b on c30")
    expect(trial).to_contain_text("its own SQL")
    expect(trial).to_contain_text("[…]")
    expect(trial.locator("svg")).to_contain_text("Weight")
    page.keyboard.press("Escape")
    expect(open_trial(page, "a", row=30).locator("h3")).to_have_text("a on c30")


def test_a_canvas_is_drawn_to_scale(visit, cli):
    def script(request):
        if request.step:
            return say("There are 42.")
        return say(calls=[canvas(["Shelf", MARKUP], [["'a'", 30], ["<b>", None], ["c", -10]], chart="bar")])

    task = boxes(1) | {"data": {"shelves": str(cli.write("shelves.csv", "shelf\na\n"))}}
    chart = open_trial(visit(ran(cli, script, task, ["a"])), "a").locator("svg")
    expect(chart).to_be_visible()
    assert {MARKUP, "'a'", "<b>", "0"} <= set(chart.locator("text").all_text_contents())
    (_, up), (_, down) = chart.locator("rect").evaluate_all(BOXES)
    assert (up["height"], up["bottom"]) == pytest.approx((3 * down["height"], down["top"]), abs=0.1)


def test_the_page_names_no_flag_or_command(visit, seed):
    report = report_of(seed)
    assert report.board.fixes
    text = (
        visit(render_page(build_report(report.run, Policy(min_task=50, max_cost=0.0025)))).locator("main").inner_text()
    )
    assert "over the limit of $0.0025" in text
    assert not re.search(r"--[a-z]|bakeoff resume|bakeoff.yaml", text)


def test_a_judged_run_sums_up_the_criteria_that_lost_most_and_a_trial_shows_its_own(visit, rubric):
    page = visit(render_page(report_of(rubric)))
    rows = page.locator("#criteria tbody tr")
    expect(rows).to_contain_text(["cites the policy", "promises a refund", "says hello"])
    expect(rows.first.locator("td")).to_contain_text(["+8", "none", "1 of 2 8 points lost"])
    rows.first.get_by_role("link").click()
    trial = page.locator(".trial:visible")
    expect(trial).to_contain_text("Lost 8 (not met): SECRET cites the policy")
    expect(trial).to_contain_text("SECRET reasoning False")
