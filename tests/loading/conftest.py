import textwrap

import pytest

from bakeoff.errors import InputError
from bakeoff.loading.tasks import load_tasks

SALES = """\
id,sold_on,region,units,price
1,2025-01-15,North,3,10.50
2,2025-01-20,South,3,7.25
3,2025-02-03,North,5,10.00
4,2025-04-28,,1,3.10
5,2025-04-29,West,3,8.00
"""


class Project:
    """A scratch folder with a small table, `sales.csv`."""

    def __init__(self, folder):
        self.folder = folder
        self.write("sales.csv", SALES)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if isinstance(content, str) else content)
        return path

    def load(self, *sources):
        return load_tasks(sources, self.folder / ".data")

    def task(self, content, name="task.yaml"):
        self.write(name, content)
        [task] = self.load(name).tasks
        return task

    def refusal(self, content, name="task.yaml"):
        with pytest.raises(InputError) as refused:
            self.task(content, name)
        return str(refused.value)

    def with_case(self, case):
        """A task on `sales` whose one case has these further lines."""
        lines = textwrap.indent(textwrap.dedent(case).lstrip("\n"), "    ")
        return f"data: {{sales: sales.csv}}\ncases:\n  - prompt: Sales?\n{lines}"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)
