"""What differs in how two runs, or two candidates, were set up: the other causes that a change may have."""

import json
from collections.abc import Iterator, Mapping

from bakeoff.domain.candidate import CandidateSpec
from bakeoff.domain.run import Manifest
from bakeoff.values.phrases import excerpt, listed

_LIMITS = {"max_steps", "timeout", "query_timeout"}


def run_differences(old: Manifest, new: Manifest) -> Iterator[str]:
    if old.id == new.id:
        return
    if imported := [side for side, run in (("old", old), ("new", new)) if run.origin == "import"]:
        which = "Both runs were" if len(imported) == 2 else f"The {imported[0]} run was"
        yield f"{which} imported, so harness, task and judge can't be compared."
        return
    yield from _harness(old, new)
    yield from _tasks(old, new)
    if judge := _changes(_settings(old.judge), _settings(new.judge)):
        yield f"Judge: {', '.join(judge)}."
    run = {"repeats", "concurrency"}
    if options := _changes(old.options.model_dump(include=run), new.options.model_dump(include=run)):
        yield f"Options: {', '.join(options)}."
    if old.bakeoff_version != new.bakeoff_version:
        yield f"Version of bakeoff: {old.bakeoff_version} → {new.bakeoff_version}."


def candidate_differences(old: Manifest, old_model: str, new: Manifest, new_model: str) -> Iterator[str]:
    if "import" in (old.origin, new.origin):
        return
    before = _settings(old.candidates[old.models.index(old_model)])
    after = _settings(new.candidates[new.models.index(new_model)])
    if (before.get("model"), after.get("model")) == (old_model, new_model):
        del before["model"], after["model"]  # their names say so
    changes = _changes(before, after)
    if old_model == new_model and old.prices.get(old_model) != new.prices.get(new_model):
        changes.append("the price per token")
    if changes:
        yield f"Parameters of {new_model}: {', '.join(changes)}."


def _harness(old: Manifest, new: Manifest) -> Iterator[str]:
    if old.harness is None or new.harness is None or old.harness.fingerprint == new.harness.fingerprint:
        return
    changes = _changes(old.options.model_dump(include=_LIMITS), new.options.model_dump(include=_LIMITS))
    if old.agent != new.agent:
        changes.append("the agent" if old.agent and new.agent else "an agent against the fixed loop")
    before, after = old.harness.openings, new.harness.openings
    for part, words in (("system", "the system prompt"), ("tools", "the tools")):
        shared = (task for task in after if task in before)
        if tasks := [task for task in shared if getattr(before[task], part) != getattr(after[task], part)]:
            changes.append(f"{words} of {listed(tasks)}")
    if before.keys() != after.keys():
        changes.append("the tasks that it serves")
    otherwise = "the agent's script" if new.agent else "the version of the loop, or the source of a tool"
    yield f"Harness: {', '.join(changes) or otherwise}."


def _tasks(old: Manifest, new: Manifest) -> Iterator[str]:
    before, after = ({task.name: task for task in run.tasks} for run in (old, new))
    for side, own, other in (("old", before, after), ("new", after, before)):
        if alone := [name for name in own if name not in other]:
            yield f"Task only in the {side} run: {listed(alone, 6)}."
    for was, now in ((before[name], after[name]) for name in after if name in before):
        if was.data_fingerprint != now.data_fingerprint:
            yield f"Task {now.name}: the data differs."
        elif was.fingerprint != now.fingerprint:
            yield f"Task {now.name}: the cases, prompts or context differ."
        if was.rubric_fingerprint != now.rubric_fingerprint:
            yield f"Task {now.name}: the rubric or truth differs."


def _settings(spec: CandidateSpec | None) -> dict[str, object]:
    """All that can change its answers."""
    settings = spec.model_dump(exclude={"name", "price", "api_key_env", "key_optional", "folder"}) if spec else {}
    if settings.get("kind") == "model":
        del settings["kind"]
    return {**settings.pop("params", {}), **settings}


def _changes(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    changed = (name for name in {**old, **new} if old.get(name) != new.get(name))
    return [f"{name} {_shown(old.get(name))} → {_shown(new.get(name))}" for name in changed]


def _shown(value: object) -> str:
    if value is None:
        return "unset"
    return excerpt(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).removesuffix(".0"), 80)
