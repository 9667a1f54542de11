"""MODEL@LEVEL: a model at a reasoning effort, named with no config."""

from collections.abc import Mapping

from bakeoff.domain.candidate import CandidateSpec, ModelSpec
from bakeoff.domain.names import spelled_as
from bakeoff.errors import InputError

LEVELS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


def split_effort(name: str) -> tuple[str, str | None]:
    """Any other text after @, such as Vertex's date, is part of the name."""
    model, _, level = name.rpartition("@")
    return (model, level) if model and level in LEVELS else (name, None)


def configured_as(name: str, configured: Mapping[str, CandidateSpec]) -> CandidateSpec | None:
    """The config's entry for the whole name, or else for the name before its level."""
    return configured.get(name) or configured.get(spelled_as(split_effort(name)[0], configured))


def candidate_named(name: str, configured: Mapping[str, CandidateSpec]) -> CandidateSpec:
    model, level = split_effort(name)
    spec = configured_as(name, configured) or ModelSpec(name=name, model=model)
    if name in configured or level is None:
        return spec
    if not isinstance(spec, ModelSpec):
        raise InputError(f"{model!r} is a {spec.kind}, and only a model has a reasoning effort. Remove @{level}.")
    return spec.model_copy(update={"name": name, "params": {**spec.params, "reasoning_effort": level}})
