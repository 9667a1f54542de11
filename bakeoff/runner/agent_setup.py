"""What a run needs in order to put its models under the user's own agent."""

from collections.abc import Mapping

from bakeoff.domain.agent import AgentSetup, AgentSpec
from bakeoff.domain.candidate import FunctionSpec, ModelSpec
from bakeoff.domain.run import Manifest
from bakeoff.errors import InputError
from bakeoff.loading.config import read_config, resolve_agent, resolve_models
from bakeoff.runner.request import RunContext, RunRequest
from bakeoff.runner.restore_keys import agent_with_keys, spec_with_keys


def choose_agent(request: RunRequest, context: RunContext) -> AgentSpec | None:
    if request.stand_ins:
        return None
    if context.agent:
        name = getattr(context.agent, "__qualname__", type(context.agent).__name__)
        return AgentSpec(program=FunctionSpec(name=name), swap=tuple(request.swap))
    return resolve_agent(request.agent, request.swap, context.config)


def set_up_agent(
    manifest: Manifest, env: Mapping[str, str], context: RunContext, *, has_called: bool
) -> AgentSetup | None:
    agent, base_url = manifest.agent, manifest.options.base_url
    if agent is None:
        return None
    if context.ray is not None:
        raise InputError("Your own agent runs on this machine, beside its proxy. Leave out --ray.")
    specs = [*manifest.candidates, manifest.judge, manifest.user and manifest.user.spec]
    models = {spec.name: spec for spec in specs if isinstance(spec, ModelSpec)}
    configured = {name: spec for name, spec in read_config(context.config).items() if isinstance(spec, ModelSpec)}

    def resolve(asked: str, provider: str) -> ModelSpec:
        """A name never picks the provider, so an agent reaches only the hosts that the user named."""
        if asked in models:
            spec = models[asked]
        elif asked in configured or base_url:
            [found] = resolve_models([asked], context.config, base_url)
            if not isinstance(found, ModelSpec):
                raise InputError("The config file has it as a pipeline, not as a model.")
            spec = found
        else:
            spec = models.get(f"{provider}/{asked}") or ModelSpec(name=asked, model=f"{provider}/{asked}")
        return spec_with_keys(spec, env, context)

    proxied = [*models.values(), *configured.values()]
    function = context.agent if isinstance(agent.program, FunctionSpec) else None
    return AgentSetup(agent_with_keys(agent, context), resolve, proxied, function, has_called)
