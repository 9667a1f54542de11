"""The report, in Chromium."""

import itertools
import os
import random
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import bakeoff
from bakeoff.domain.policy import Policy
from bakeoff.reports.html.page import render_page
from bakeoff.reports.story.outline import tell
from support.answers import box_of, boxes
from support.reporting import MARKUP, story_of
from support.server import Server, canvas, query, say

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
    return render_page(story_of(seed))


def open_trial(page, model, row=0):
    column = page.locator(".grid thead th").all_text_contents().index(model) - 1
    page.locator(".grid tbody tr").nth(row).locator("td").nth(column).locator("a").click()
    trial = page.locator(".trial:visible")
    expect(trial).to_have_count(1)
    return trial


def test_without_scripts_it_tells_the_story_in_order_and_a_cell_opens_its_trial(visit, seed_page):
    page = visit(seed_page, java_script_enabled=False)
    order = [part.get_attribute("id") for part in page.locator("main > [id]").all()]
    assert order == ["recommendation", "leaderboard", "tradeoffs", "grid", "notes", "task", "limits"]
    expect(page.locator("h1")).to_contain_text("right")
    expect(page.locator("#recommendation")).to_contain_text("Incomplete")
    expect(page.locator("#task")).to_contain_text("96.2798")
    trial = open_trial(page, "april")
    expect(trial.locator("svg")).to_be_visible()
    assert trial.locator("mark").all_text_contents() == ["✗ 41", "✗ 41"]  # in the canvas, and beside the truth
    expect(trial).to_contain_text("SELECT count(*) FROM evaluations")
    expect(trial.locator("h5").first).to_contain_text("$0.012")
    trial.get_by_role("link", name="Close").click()
    expect(trial).to_have_count(0)
    expect(open_trial(page, "broken")).to_contain_text("The gateway said no.")


def test_a_models_words_stay_text_in_the_page_and_its_charts(visit, seed_page):
    page = visit(seed_page)
    trial = open_trial(page, MARKUP)
    assert page.locator("img, #stray, a:not([href^='#'])").count() == 0
    expect(trial).to_contain_text(MARKUP)
    assert {"$5 to $9 \\frac", "$x^$", "漢字"} <= set(trial.locator("svg text").all_text_contents())
    assert "\x1b" not in seed_page
    page.keyboard.press("Escape")
    expect(trial).to_have_count(0)


def test_a_free_model_is_drawn_at_zero_and_an_unpriced_one_is_named_instead(visit, seed_page):
    figure = visit(seed_page).locator("#tradeoffs figure").first
    labels = figure.locator(".wide text").all_text_contents()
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


def test_labels_of_25_close_models_do_not_collide(visit, cli):
    rng = random.Random(1)
    lines = [
        f"vendor/model-number-{model},c{case},{100 * (rng.random() < 0.9)},{0.01 * 1.1 ** (model % 9)},{5 + model % 3}"
        for model in range(25)
        for case in range(20)
    ]
    cli("import", cli.write("theirs.csv", "\n".join(["model,case,score,cost_usd,seconds", *lines])))
    html = render_page(story_of(cli))
    for viewport in ({"width": 1200, "height": 800}, PHONE):
        page = visit(html, viewport=viewport)
        expect(page.locator("#tradeoffs svg:visible")).to_have_count(2)
        for chart in page.locator("#tradeoffs svg:visible").all():
            texts = chart.locator("text").evaluate_all(BOXES)
            assert len(texts) > 25 + 4
            for (one, a), (other, b) in itertools.combinations(texts, 2):
                across = min(a["right"], b["right"]) - max(a["left"], b["left"])
                down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
                assert min(across, down) <= 0, (one, other)
    expect(open_trial(page, "vendor/model-number-3")).to_contain_text("An imported result")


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
    html = render_page(story_of(cli), most_bytes=600_000)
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


def test_past_the_allowance_the_page_draws_the_charts_itself(visit, cli):
    def script(request):
        if request.step:
            return say(f"There are {42 if request.model == 'default' else 17}.")
        if request.model == "default":  # so large that it takes the whole allowance
            columns = ["Shelf", *(f"size {number}" for number in range(19))]
            return say(calls=[canvas(columns, [[f"s{row}", *[0.5] * 19] for row in range(200)], chart="line")])
        return say(calls=[canvas(["Shelf", MARKUP], [["'a'", 30], ["<b>", None], ["c", -10]], chart="bar")])

    with Server(script) as server:
        task = cli.write("boxes.yaml", boxes(1) | {"data": {"shelves": str(cli.write("shelves.csv", "shelf\na\n"))}})
        bakeoff.run(task, models=["other", "default"], base_url=server.url, runs_dir=cli.folder / "runs")
    html = render_page(story_of(cli))
    without_scripts = visit(html, java_script_enabled=False)
    assert [without_scripts.locator(f"#t0-{column} svg").count() for column in (0, 1)] == [1, 0]
    expect(open_trial(without_scripts, "other").locator("noscript p")).to_be_visible()
    chart = open_trial(visit(html), "other").locator("svg")
    expect(chart).to_be_visible()
    assert {MARKUP, "'a'", "<b>", "0"} <= set(chart.locator("text").all_text_contents())
    (_, up), (_, down) = chart.locator("rect").evaluate_all(BOXES)
    assert (up["height"], up["bottom"]) == pytest.approx((3 * down["height"], down["top"]), abs=0.1)


def test_the_page_names_no_flag_or_command(visit, seed):
    story = story_of(seed)
    assert story.board.fixes
    text = visit(render_page(tell(story.run, Policy(min_task=50, max_cost=0.0025)))).locator("main").inner_text()
    assert "over the limit of $0.0025" in text
    assert not re.search(r"--[a-z]|bakeoff resume|bakeoff.yaml", text)


def test_a_judged_trial_shows_its_criteria(visit, rubric):
    trial = open_trial(visit(render_page(story_of(rubric))), "/SECRET/rash.gguf")
    expect(trial).to_contain_text("Lost 8 (not met): SECRET cites the policy")
    expect(trial).to_contain_text("SECRET reasoning False")
