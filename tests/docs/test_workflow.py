"""The commands of the documented GitHub Actions workflow, run as Actions runs them."""

import re
import shutil
import subprocess

import yaml

from support.answers import boxes, count_box
from support.cli import ROOT
from support.server import Server

WORKFLOW = yaml.safe_load(re.search(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[1])
# .ci/install-check covers installing from a git URL.
STEPS = [step for step in WORKFLOW["jobs"]["bakeoff"]["steps"] if "run" in step and step["name"] != "Install"]


def failed_steps(cli, server):
    for folder in ("runs", "baseline"):
        shutil.rmtree(cli.folder / folder, ignore_errors=True)
    variables = {"MODELS": "ours,rival", "PRODUCTION_MODEL": "ours", "GATEWAY": server.url}
    env = {**cli.env, **variables, "GITHUB_STEP_SUMMARY": "summary.md"}
    ends = {
        step["name"]: subprocess.run(["bash", "-e", "-c", step["run"]], cwd=cli.folder, env=env, capture_output=True)
        for step in STEPS
    }
    return {name: end.returncode for name, end in ends.items() if end.returncode}


def test_the_workflow_passes_until_the_production_model_gets_worse(cli):
    right = {"ours": True, "rival": True}
    task = cli.write("tasks/boxes.yaml", boxes(20))
    with Server(lambda request: count_box(right[request.model], cost=len(request.model) / 1000)) as server:
        cli.run(server, task, right)
        cli.write("baseline.csv", cli("export").stdout)
        assert failed_steps(cli, server) == {}
        assert "keep ours" in (cli.folder / "summary.md").read_text().lower()
        right["ours"] = False
        assert failed_steps(cli, server) == {"No regression": 1, "No reason to switch": 1}
