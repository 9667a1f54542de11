"""LiteLLM's translations of Responses and Messages requests into chat completions, and of the replies back."""

import asyncio
from functools import cache
from typing import Any, NamedTuple

from bakeoff.domain.agent import Api
from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.trial import JsonObject
from bakeoff.gateway.json_fields import dig
from bakeoff.gateway.translation import litellm_message, load_litellm

_RESPONSES_PARAMETERS = {
    *("input", "instructions", "max_output_tokens", "model", "parallel_tool_calls", "reasoning", "service_tier"),
    *("temperature", "text", "tool_choice", "tools", "top_p"),
}
_LITELLMS_OWN = ("custom_llm_provider", "reasoning_summary")


class TranslationError(Exception):
    """LiteLLM could not translate it."""


class TranslatedRequest(NamedTuple):
    api: Api
    asked: JsonObject
    chat: JsonObject  # a parameter that has no translation is copied, for the model to take or refuse
    tool_names: dict[str, str]  # those that were shortened -> the agent's


@cache
def _translators() -> tuple[Any, Any]:
    load_litellm()
    from litellm.llms.anthropic.messages.adapters.transformation import LiteLLMAnthropicMessagesAdapter
    from litellm.responses.litellm_completion_transformation.transformation import LiteLLMCompletionResponsesConfig

    return LiteLLMCompletionResponsesConfig, LiteLLMAnthropicMessagesAdapter()


async def load_translators() -> None:
    """Await it once, inside `litellm_environment`. It takes seconds, in a thread so that other calls go on."""
    await asyncio.to_thread(_translators)


def to_chat(api: Api, asked: JsonObject, spec: ModelSpec) -> TranslatedRequest:
    responses, messages = _translators()
    name, provider = (spec.model, "hosted_vllm") if spec.base_url else load_litellm().get_llm_provider(spec.model)[:2]
    tool_names: dict[str, str] = {}
    try:
        if api == "messages":
            chat, tool_names = messages.translate_anthropic_to_openai(
                asked | {"model": name}, custom_llm_provider=provider, drop_params=False
            )
            if dig(asked, "tool_choice", "disable_parallel_tool_use"):
                chat["parallel_tool_calls"] = False
        else:
            known = {field: value for field, value in asked.items() if field in _RESPONSES_PARAMETERS}
            chat = responses.transform_responses_api_request_to_chat_completion_request(
                name, asked["input"], known, custom_llm_provider=provider, drop_params=False
            )
            chat |= {field: value for field, value in asked.items() if field not in known}
            if verbosity := dig(asked, "text", "verbosity"):
                chat["verbosity"] = verbosity
    except Exception as error:
        raise TranslationError(litellm_message(error)) from None
    if isinstance(effort := chat.get("reasoning_effort"), dict):
        chat["reasoning_effort"] = effort.get("effort")
    return TranslatedRequest(
        api, asked, {key: value for key, value in chat.items() if key not in _LITELLMS_OWN}, tool_names
    )


def from_chat(translation: TranslatedRequest, completion: JsonObject) -> JsonObject:
    responses, messages = _translators()
    reply = load_litellm().ModelResponse(**completion)
    if translation.api == "messages":
        message = dict(messages.translate_openai_response_to_anthropic(reply, translation.tool_names))
        # Anthropic refuses an empty text, should the agent send this turn there.
        return message | {"content": [block for block in message["content"] if block.get("text") != ""]}
    asked = translation.asked
    response = responses.transform_chat_completion_response_to_responses_api_response(asked["input"], asked, reply)
    body: JsonObject = response.model_dump(mode="json", warnings=False)
    items = [{name: value for name, value in item.items() if value is not None} for item in body["output"]]
    return body | {"output": items}  # without LiteLLM's own empty fields, which the agent may send on to OpenAI
