"""Scripts that speak Anthropic Messages, Gemini and OpenAI Responses.

Each asks two queries at once, then one more, then answers. Like the real services, each refuses a history in which
its signed reasoning is missing, moved or changed. Every step reads 1,000 tokens, 600 of them cached, and writes 200.
"""

import json

from support.server import Response

SQL = [["SELECT 40", "SELECT 2"], ["SELECT 40 + 2"], []]
ANSWER = "There are 42."


def environment(server):
    """Every address that LiteLLM might use for these providers is the loopback server."""
    return {
        "ANTHROPIC_API_BASE": server.origin,
        "ANTHROPIC_BASE_URL": server.origin,
        "GEMINI_API_BASE": f"{server.origin}/v1beta",
        "AWS_BEDROCK_RUNTIME_ENDPOINT": server.origin,
        "AWS_ACCESS_KEY_ID": "AKIASCRIPTED5512",
        "AWS_SECRET_ACCESS_KEY": "sk-aws-5512",
        "AWS_REGION_NAME": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "OLLAMA_API_BASE": server.origin,
        **dict.fromkeys(["OPENAI_API_BASE", "OPENAI_BASE_URL", "OPENROUTER_API_BASE", "XAI_API_BASE"], server.url),
        **dict.fromkeys(["VERCEL_AI_GATEWAY_API_BASE", "LITELLM_PROXY_API_BASE", "ZAI_API_BASE"], server.url),
        **{
            f"{provider}_API_KEY": f"sk-{provider.lower()}-5512"
            for provider in ("ANTHROPIC", "GEMINI", "OPENAI", "OPENROUTER", "XAI", "VERCEL_AI_GATEWAY", "LITELLM_PROXY")
        },
    }


def any_provider(request):
    if request.path.endswith("/messages"):
        return anthropic(request)
    return responses(request) if request.path.endswith("/responses") else gemini(request)


def _signature(step):
    return f"c2lnbmVk+/{step}A=="


def _anthropic_turn(step):
    return [
        {"type": "thinking", "thinking": f"Thought {step}: é\n", "signature": _signature(step)},
        {"type": "redacted_thinking", "data": f"hidden-{step}"},
        {"type": "text", "text": "Looking." if SQL[step] else ANSWER},
        *(
            {"type": "tool_use", "id": f"toolu_{step}{n}", "name": "query", "input": {"sql": sql}}
            for n, sql in enumerate(SQL[step])
        ),
    ]


def anthropic(request):
    assert request.headers["x-api-key"] == "sk-anthropic-5512"
    messages = request.body["messages"]
    turns = [message["content"] for message in messages if message["role"] == "assistant"]
    step = len(turns)
    assert turns == [_anthropic_turn(earlier) for earlier in range(step)]
    answered = [[block["tool_use_id"] for block in message["content"]] for message in messages[2::2]]
    assert answered == [[block["id"] for block in turn[3:]] for turn in turns]
    usage = {"input_tokens": 300, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 100}
    return Response(
        {
            "id": f"msg_{step}",
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": _anthropic_turn(step),
            "stop_reason": "tool_use" if SQL[step] else "end_turn",
            "usage": {**usage, "output_tokens": 200},
        }
    )


def gemini(request):
    assert request.headers["x-goog-api-key"] == "sk-gemini-5512"
    contents = request.body["contents"]
    turns = [content["parts"] for content in contents if content["role"] == "model"]
    for earlier, parts in enumerate(turns):
        calls = [part for part in parts if "function_call" in part or "functionCall" in part]
        assert [(part.get("function_call") or part["functionCall"])["args"]["sql"] for part in calls] == SQL[earlier]
        assert [part.get("thoughtSignature") for part in calls] == [_signature(earlier), None][: len(calls)]
        assert len(contents[2 * earlier + 2]["parts"]) == len(calls)
    step = len(turns)
    parts = [{"functionCall": {"name": "query", "args": {"sql": sql}}} for sql in SQL[step]] or [{"text": ANSWER}]
    parts[0]["thoughtSignature"] = _signature(step)
    content = {"role": "model", "parts": [{"text": "Perhaps 17.", "thought": True}, *parts]}
    usage = {"promptTokenCount": 1000, "cachedContentTokenCount": 600, "totalTokenCount": 1200}
    return Response(
        {
            "candidates": [{"content": content, "finishReason": "STOP", "index": 0}],
            "usageMetadata": {**usage, "candidatesTokenCount": 50, "thoughtsTokenCount": 150},
        }
    )


def _responses_turn(step):
    text = {"type": "output_text", "text": "Looking." if SQL[step] else ANSWER, "annotations": []}
    return [
        {"type": "reasoning", "id": f"rs_{step}", "summary": [], "encrypted_content": _signature(step)},
        {"type": "message", "id": f"msg_{step}", "role": "assistant", "status": "completed", "content": [text]},
        *(
            {
                "type": "function_call",
                "id": f"fc_{step}{n}",
                "call_id": f"call_{step}x{n}",
                "name": "query",
                "arguments": json.dumps({"sql": sql}),
                "status": "completed",
            }
            for n, sql in enumerate(SQL[step])
        ),
    ]


def _essence(item):
    return [item.get(name) for name in ("type", "encrypted_content", "call_id", "arguments")]


def responses(request):
    assert request.headers["authorization"] == "Bearer sk-openai-5512"
    items = request.body["input"]
    answered = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
    step = len({call_id[:6] for call_id in answered})
    given = [item for earlier in range(step) for item in _responses_turn(earlier)]
    sent = [
        item for item in items if item.get("role") in (None, "assistant") and item["type"] != "function_call_output"
    ]
    assert list(map(_essence, sent)) == list(map(_essence, given))
    assert answered == [item["call_id"] for item in given if "call_id" in item]
    usage = {"input_tokens": 1000, "output_tokens": 200, "total_tokens": 1200}
    details = {"input_tokens_details": {"cached_tokens": 600}, "output_tokens_details": {"reasoning_tokens": 150}}
    return Response(
        {
            "id": f"resp_{step}",
            "object": "response",
            "created_at": 1,
            "status": "completed",
            "model": request.model,
            "output": _responses_turn(step),
            "usage": usage | details,
        }
    )
