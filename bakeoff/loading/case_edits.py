"""Changes a case where it is written, and leaves the rest of the file as it was typed."""

import csv
import io
import json
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from bakeoff.datasets.decoding import read_text
from bakeoff.errors import InputError
from bakeoff.loading.case_lists import header_places
from bakeoff.loading.document import YAML_LOADER
from bakeoff.loading.problems import Place

Fields = Mapping[str, Any]  # None removes a key

_DRAFTS_HEADING = "# Written by `bakeoff draft`, and yours to edit. `bakeoff review` settles the cases that wait.\n"


class _Dumper(yaml.SafeDumper):
    """Writes SQL as a block, and a list of names on one line."""


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)
_Dumper.add_representer(
    list,
    lambda dumper, items: dumper.represent_sequence(
        "tag:yaml.org,2002:seq", items, flow_style=all(isinstance(item, str) for item in items)
    ),
)


def add_drafts(task_file: Path, cases: Sequence[Fields]) -> Path:
    """Appends to the task's file of drafts, which is made and listed under `cases` if need be."""
    path = task_file.with_name("drafts.yaml" if task_file.stem == "task" else f"{task_file.stem}-drafts.yaml")
    text = _read(path).rstrip().removesuffix("[]").rstrip() + "\n" if path.exists() else _DRAFTS_HEADING
    written = ({key: value for key, value in case.items() if value is not None} for case in cases)
    listed = _with_listed(_read(task_file), path.name)
    _check(task_file, listed, f"Add {path.name} to its `cases`.")
    _write(path, _check(path, text + "".join(f"\n{_dumped([case])}" for case in written), "Move it away."))
    _write(task_file, listed)
    return path


def change_cases(changes: Sequence[tuple[Place, Fields | None]]) -> None:
    """Sets each case's fields, or with None removes the case. The places must be those of the files as they are."""
    for path in dict.fromkeys(place.path for place, _ in changes):
        own = [(place, fields) for place, fields in changes if place.path == path]
        if path.suffix.lower() in (".yaml", ".yml", ".json"):
            _write(path, _check(path, _changed_yaml(_read(path), own), f"Edit the case at {own[0][0]}."))
        elif path.suffix.lower() in (".csv", ".tsv"):
            _write(path, _changed_rows(_read(path), own))
        else:
            raise InputError(f"{own[0][0]}: only YAML, JSON and CSV files can be changed from here. Edit it yourself.")


def _changed_yaml(text: str, changes: Sequence[tuple[Place, Fields | None]]) -> str:
    root = _composed(text)
    items = root if isinstance(root, yaml.SequenceNode) else _entry(root, "cases")[1]
    # From the last, so that the marks of the others still hold.
    for place, fields in sorted(changes, key=lambda change: change[0].location, reverse=True):
        node = items.value[place.location[-1]]
        start, end = node.start_mark.index, _end(text, node)
        if fields is not None:
            text = text[:start] + _mapping_with(text, node, fields) + text[end:]
        elif items.flow_style:
            before, after = text[:start], re.sub(r"\A\s*,\s*", "", text[end:])
            text = (re.sub(r",\s*\Z", "", before) if after == text[end:] else before) + after
        else:
            before, after = text[: text.rfind("-", 0, start)].rstrip(" "), text[end:].partition("\n")[2]
            text = before + (after.lstrip("\n") if before.endswith("\n\n") else after)
    # With nothing in it, a list of cases would be taken for a task.
    return text + "[]\n" if root is items and _composed(text) is None else text


def _mapping_with(text: str, node: Any, fields: Fields) -> str:
    """The mapping's text, with each untouched key as it stands, its comments too."""
    flow, column = node.flow_style, node.value[0][0].start_mark.column if node.value else 0
    starts = [key.start_mark.index for key, _ in node.value] + [_end(text, node) - bool(flow)]
    parts = {key.value: text[starts[at] : starts[at + 1]].rstrip() for at, (key, _) in enumerate(node.value)}
    for key, value in fields.items():
        if value is None:
            parts.pop(key, None)
        elif flow:
            parts[key] = json.dumps({key: value}, ensure_ascii=False)[1:-1]
        else:
            parts[key] = re.sub(r"\n(?=.)", "\n" + " " * column, _dumped({key: value}).rstrip())
    opening = text[node.start_mark.index : starts[0]]
    if flow:
        return opening + ", ".join(part.removesuffix(",") for part in parts.values()) + "}"
    return opening + f"\n{' ' * column}".join(parts.values())


def _with_listed(text: str, name: str) -> str:
    root = _composed(text)
    key, cases = _entry(root, "cases")
    if isinstance(cases, yaml.SequenceNode) and cases.value:
        if any(isinstance(item.value, str) and Path(item.value) == Path(name) for item in cases.value):
            return text
        if cases.flow_style:
            end = cases.value[-1].end_mark.index
            return f"{text[:end]}, {json.dumps(name)}{text[end:]}"
        end = _end(text, cases)
        line = text[: text.rfind("-", 0, cases.value[0].start_mark.index)].rpartition("\n")[2]
        return f"{text[:end]}\n{line}- {name}{text[end:]}"
    earlier = [cases.value] if key and cases.value and not cases.tag.endswith(":null") else []
    if earlier and Path(earlier[0]) == Path(name):
        return text
    changed = _mapping_with(text, root, {"cases": [*earlier, name]})
    return text[: root.start_mark.index] + changed + text[_end(text, root) :]


def _entry(mapping: Any, name: str) -> tuple[Any, Any]:
    return next((pair for pair in mapping.value if pair[0].value == name), (None, None))


def _end(text: str, node: Any) -> int:
    """Where a node's text ends. PyYAML's end mark for a block lies past the comments above the next item."""
    if getattr(node, "flow_style", True):
        return int(node.end_mark.index)
    lines = text[node.start_mark.index : node.end_mark.index].split("\n")
    while lines[1:] and re.fullmatch(rf"\s*| {{0,{node.start_mark.column}}}#.*", lines[-1]):
        lines.pop()
    return int(node.start_mark.index) + len("\n".join(lines))


def _changed_rows(text: str, changes: Sequence[tuple[Place, Fields | None]]) -> str:
    delimiter = max(",;\t|", key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter)
    rows, line = {}, 1
    for row in reader:
        rows[line], line = row, reader.line_num + 1
    header = rows[1]
    for place, fields in changes:
        if "prompt" not in header_places(header) or place.line not in rows:
            raise InputError(f"{place}: its header is not on its first line, so it is left as it is. Edit it yourself.")
        if fields is None:
            del rows[place.line]
        for key, value in (fields or {}).items():
            if key not in header_places(header) and value is not None:
                header.append(key)
            if (at := header_places(header).get(key)) is not None:
                rows[place.line] += [""] * (len(header) - len(rows[place.line]))
                rows[place.line][at] = _cell(value, place)
    out = io.StringIO()
    padded = (row and row + [""] * (len(header) - len(row)) for row in rows.values())
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(padded)
    return out.getvalue()


def _cell(value: object, place: Place) -> str:
    if isinstance(value, dict):
        raise InputError(f"{place}: a spreadsheet's `expect` holds only SQL. Give SQL, or edit its answer yourself.")
    return ", ".join(value) if isinstance(value, list) else "true" if value is True else str(value or "")


def _dumped(value: object) -> str:
    return str(yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000))


def _composed(text: str) -> Any:
    return yaml.compose(text.replace("\t", " ") if text.lstrip().startswith("{") else text, Loader=YAML_LOADER)


def _check(path: Path, text: str, fix: str) -> str:
    """Refuses an edit that breaks the YAML, as by removing an anchor that another case uses."""
    try:
        _composed(text)
    except yaml.YAMLError:
        raise InputError(f"{path} is laid out so that it can't be changed safely, and is as it was. {fix}") from None
    return text


def _read(path: Path) -> str:
    return read_text(path).replace("\r\n", "\n")


def _write(path: Path, text: str) -> None:
    """Replaces the file atomically, and keeps its line ends and byte-order mark."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.draft")
    try:
        before = path.read_bytes() if path.exists() else b""
        if before and _read(path) == text:
            return
        encoding = "utf-8-sig" if before.startswith((b"\xef\xbb\xbf", b"\xff\xfe")) else "utf-8"
        draft.write_text(text, encoding=encoding, newline="\r\n" if b"\r\n" in before else "\n")
        if before:
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}. Make it writable, and try again.") from None
