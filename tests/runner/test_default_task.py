"""What `run` takes when no task is named, and that it says so."""

import pytest

from support.answers import boxes, count_box
from support.server import Server


@pytest.mark.parametrize(
    ("files", "said", "trials"),
    [
        ([], "the built-in example evaluation-trends", 1),
        (["task.yaml"], "this runs task.yaml", 2),
        (["task.yml"], "this runs task.yml", 2),
        (["task.yaml", "tasks/mine.yaml"], "3 cases of mine", 3),
    ],
)
def test_run_says_which_task_it_pays_for(cli, files, said, trials):
    for cases, name in enumerate(files, 2):
        cli.write(name, boxes(cases))
    with Server(lambda request: count_box()) as server:
        assert said in cli("run", "--models", "a", "--base-url", server.url, exit=None).stderr
    assert len(server.calls("a")) == trials
