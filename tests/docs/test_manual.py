"""The manual's examples run, its links lead somewhere, and its CLI reference is current."""

import json
import re
import subprocess
import sys

import pytest

from support.answers import right_in
from support.cli import ROOT
from support.server import Server, say

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^<!-- (?:tested|file: (?P<file>\S+)) -->\n```\w*\n(?P<code>.*?)^```", re.M | re.S)


def any_model(request):
    if "criteria_met" in request.text:
        return say(json.dumps({"explanation": "Scripted.", "criteria_met": len(request.text) % 3 > 0}))
    if "evaluation trends" in request.text:
        return right_in(3, request)
    return say("There are 42.")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, cli):
    with Server(any_model) as server:
        env = {**cli.env, "GATEWAY": server.url}
        for example in EXAMPLE.finditer(page.read_text()):
            if example["file"]:
                cli.write(example["file"], example["code"])
                continue
            command = ["bash", "-euo", "pipefail", "-c", example["code"]]
            done = subprocess.run(command, cwd=cli.folder, env=env, capture_output=True, text=True, timeout=300)
            assert done.returncode == 0, f"{example['code']}\n{done.stdout}\n{done.stderr}"


def test_links_lead_to_files():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", re.sub(r"`.*?`", "", page.read_text()))
    ]
    assert set(PAGES[1:]) <= set(links)
    assert [link for link in links if not link.exists()] == []


def test_links_lead_to_headings():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\(([\w/.-]*)#([^)]+)\)", page.read_text())]
    assert links
    assert [link for link in links if link[2] not in anchors(link[0].parent / (link[1] or link[0].name))] == []


def test_the_cli_reference_is_current():
    generated = subprocess.check_output([sys.executable, ROOT / "scripts/cli_reference.py"], text=True)
    assert generated == (ROOT / "docs/cli.md").read_text(), "uv run scripts/cli_reference.py > docs/cli.md"
