"""The user's own agent, which takes the fixed loop's place, and what is stored of each call that it makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from bakeoff.domain.base import Frozen
from bakeoff.domain.candidate import CommandSpec, FunctionSpec, ModelSpec, ServiceSpec
from bakeoff.domain.task import Message

PROMPT = "{prompt}"  # in a command, stands for the question
Api = Literal["chat", "responses", "messages", "embeddings"]  # OpenAI's three, and Anthropic's Messages
# Takes the name that the agent asked for, and the provider whose protocol it spoke.
Resolver = Callable[[str, str], ModelSpec]


class AgentSpec(Frozen):
    program: Annotated[CommandSpec | ServiceSpec | FunctionSpec, Field(discriminator="kind")]
    swap: tuple[str, ...] = ()  # the model names that a candidate answers for; with none, all


@dataclass(frozen=True)
class AgentSetup:
    """What a run needs to start the agent. It is not stored."""

    spec: AgentSpec
    resolve: Resolver
    proxied: Sequence[ModelSpec]  # every model whose key the agent must not have
    function: Callable[..., Any] | None = None
    has_called: bool = False  # in this run, before a resume


class AgentRequest(Frozen):
    """The agent's side of a step."""

    api: Api
    asked: str  # the model's name in the request
    model: str  # who answered: the candidate, or the model of a role that was not swapped
    swapped: bool = True
    prompts: tuple[Message, ...] = ()  # what the agent wrote that no earlier request held
    tools: tuple[str, ...] = ()  # the names of those that it offered
    translated: bool = False
    left_out: tuple[str, ...] = ()  # parameters that the model refused
    changed: dict[str, str] = {}  # parameters that were sent with the nearest value that the model has
    replied_at: float  # on the trial's clock
    digest: str  # of the request, by which a resume knows it again
    response: dict[str, Any] | None = None  # as the agent got it, if it can be given again

    @property
    def adjustments(self) -> list[tuple[str, str]]:
        """Each parameter that the model refused, and how the call was sent."""
        changed = [(name, f"with {value}") for name, value in self.changed.items()]
        return [(name, "without it") for name in self.left_out] + changed
