"""Unmodified agents on real frameworks, each on models of other vendors. The models are scripted."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from bakeoff.store.reader import Run
from support.providers import ANSWER, SQL, _responses_turn, any_provider
from support.server import query, say

FOLDER = Path(__file__).with_name("frameworks")
NO_TELEMETRY = {
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "OTEL_SDK_DISABLED": "true",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
}
CLAUDE, GEMINI, GPT = "anthropic/claude-sonnet-4-5", "gemini/gemini-3.8-flash", "openai/responses/gpt-6-luna"
ITEMS = {item["id"]: item for step in range(len(SQL)) for item in _responses_turn(step)}
# A framework takes seconds to start, so each gets two models. FRAMEWORKS=all tries each agent every way.
AGENTS = {
    "with_openai_agents.py stream": [CLAUDE, GPT],
    "with_pydantic_ai.py anthropic:claude-sonnet-4-5": [GEMINI, CLAUDE],
    "with_langchain.py openai:gpt-4.1": [GPT, CLAUDE],
    "with_ai_sdk.js openai": [GEMINI, "local"],
    "with_ai_sdk.js anthropic stream": [GPT, "local"],
}
if os.environ.get("FRAMEWORKS") == "all":
    AGENTS = {
        f"{agent}{flag}": [CLAUDE, GEMINI, GPT, "local"]
        for agent in (
            "with_openai_agents.py",
            *(f"with_pydantic_ai.py {model}" for model in ("anthropic:claude-sonnet-4-5", "openai-chat:gpt-4.1")),
            "with_pydantic_ai.py openai-responses:gpt-5",
            *(f"with_langchain.py {model}" for model in ("anthropic:claude-sonnet-4-5", "openai:gpt-4.1")),
            *(f"with_ai_sdk.js {vendor}" for vendor in ("openai", "anthropic")),
        )
        for flag in ("", " stream")
    }


def installed(*command):
    if not shutil.which(command[0]) and not os.environ.get("CI"):
        pytest.skip(f"needs {command[0]}")
    env = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")}
    subprocess.run(command, cwd=FOLDER, env=env, check=True)


@pytest.fixture(scope="module")
def python():
    installed("uv", "sync", "--frozen", "--quiet")
    return FOLDER / ".venv/bin/python"


@pytest.fixture(scope="module")
def node():
    installed("npm", "ci", "--silent", "--ignore-scripts", "--no-audit")
    return "node"


def as_openai_reads(item):
    """It holds its own items, and takes arguments however they are spaced."""
    item = ITEMS[item["id"]] if item.get("type") == "item_reference" else item
    return item | {"arguments": json.dumps(json.loads(item["arguments"]))} if "arguments" in item else item


def script(request):
    if request.path.endswith("/responses"):
        request.body["input"] = list(map(as_openai_reads, request.body["input"]))
    if not request.path.endswith("/chat/completions"):
        return any_provider(request)
    assert request.tool_results == ["40", "2", "42"][: sum(map(len, SQL[: request.step]))]
    calls = list(map(query, SQL[request.step]))
    return say("Looking." if calls else ANSWER, calls, tokens=(1000, 200))


@pytest.mark.parametrize("agent", AGENTS)
def test_an_agent_runs_unchanged_on_any_model(desk, providers, monkeypatch, request, agent):
    file, *arguments = agent.split()
    program = request.getfixturevalue("node" if file.endswith(".js") else "python")
    for name, value in NO_TELEMETRY.items():
        monkeypatch.setenv(name, value)
    desk.cli.write("bakeoff.yaml", {"models": {"local": {"base_url": providers(script).url}}})
    board = desk.run(shlex.join([str(program), str(FOLDER / file), *arguments, "{prompt}"]), None, AGENTS[agent])

    assert [(trial["outcome"], trial["error"]) for trial in desk.lines("trials")] == [("answered", None)] * len(
        board.rows
    )
    assert {(row.task, row.steps, row.input_tokens, row.output_tokens) for row in board.rows} == {(100, 3, 3000, 600)}
    for transcript in Run(desk.latest.folder).transcripts(lambda _: True):
        said = [turn.text for turn in transcript.turns]
        assert [text for text in said if text not in ("", "Looking.")] == [
            "How many in box 0?",
            "You are the depot's clerk.",
            ANSWER,
        ]
        results = [(call.arguments["sql"], call.result) for call in transcript.calls]
        assert results == [("SELECT 40", "40"), ("SELECT 2", "2"), ("SELECT 40 + 2", "42")]
