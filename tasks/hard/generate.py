"""Makes `hard.yaml` and its synthetic tables from what is in `source/`: `python generate.py [FOLDER]`."""

import csv
import re
import runpy
import sys
from pathlib import Path
from textwrap import indent

import yaml

SOURCE = Path(__file__).parent / "source"
UNANSWERABLE = "UNANSWERABLE"


class Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


Dumper.add_representer(str, Dumper.represent_str)


def read_views() -> dict[str, str]:
    """Each view's query, under its comment. A view comes after those that it reads."""
    text = (SOURCE / "views.sql").read_text(encoding="utf-8")
    found = re.findall(r"((?:^--.*\n)*)CREATE VIEW (\w+) AS\n((?s:.*?));\n", text, re.MULTILINE)
    return {name: comment + query for comment, name, query in found}


def standalone(sql: str, views: dict[str, str]) -> str:
    """The query with the views that it needs written into it, since models must not see them in the database."""
    needed: dict[str, str] = {}
    for name in reversed(views):
        if re.search(rf"\b(FROM|JOIN) {name}\b", "\n".join([sql, *needed.values()])):
            needed[name] = views[name]
    parts = [f"{name} AS (\n{indent(query, '  ')}\n)" for name, query in reversed(needed.items())]
    return f"WITH {', '.join(parts)}\n{sql.strip()}\n"


def case(question: dict, theme: str, views: dict[str, str]) -> dict:
    written = {key: question[key] for key in ("id", "family", "prompt") if key in question}
    if "lacks" in question:
        return written | {"tags": [f"theme:{theme}", "answerable:no"], "expect": {"label": UNANSWERABLE}}
    written["tags"], sql = [f"theme:{theme}", "answerable:yes"], standalone(question["sql"], views)
    if "tolerance" not in question:
        return written | {"expect": sql}
    truth = {"expect": {"sql": sql, "tolerance": question["tolerance"]}}
    return written | {"truth": truth, "task": [{"name": "Right answer", "points": 100, "matches": "expect"}]}


def generate(folder: Path) -> None:
    tables = runpy.run_path(str(SOURCE / "world.py"))["make_world"]().tables
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with (folder / "data" / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
    themes, views = yaml.safe_load((SOURCE / "questions.yaml").read_text(encoding="utf-8")), read_views()
    task = {"context": themes.pop("context"), "as_of": themes.pop("as_of")}
    task["data"] = {name: f"data/{name}.csv" for name in sorted(tables)}
    task["cases"] = [case(question, theme, views) for theme, questions in themes.items() for question in questions]
    text = yaml.dump(task, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=116)
    heading = "# A food wholesaler's first year. Made by generate.py: edit source/, not this file.\n"
    (folder / "hard.yaml").write_text(heading + text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
