"""The same agent through bakeoff's proxy and through LiteLLM's own, with 128 trials at once.

Usage: uv run benchmarks/proxy.py [--rounds N] [--only PAIR ...] [--skip-litellm]
The model is scripted, on loopback, and times each call itself. The agent is a service in a process of its own.
uv installs LiteLLM's proxy into an environment outside the project's.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import socket
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import aiohttp
import psutil
from aiohttp import web

BAKEOFF = str(Path(sys.executable).with_name("bakeoff"))
AT_ONCE, TRIALS, STEPS, LATENCY = 128, 384, 5, 1.0
WARM_UP = AT_ONCE * STEPS  # calls before CPU is counted, so that start-up and lazy imports stay out
# The agent's protocol, and the model by LiteLLM's name. bakeoff reaches the chat-only one by --base-url.
PAIRS = {
    "chat": ("chat", "hosted_vllm/scripted"),
    "responses": ("responses", "openai/gpt-5"),
    "messages": ("messages", "anthropic/claude-sonnet-4-5"),
    "responses-to-chat": ("responses", "custom_openai/scripted"),
    "messages-to-chat": ("messages", "hosted_vllm/scripted"),
}
LITELLM = "litellm[proxy]==1.108.22"
KEY = "sk-benchmark-2f9c1e7a5b3d8c4e6a0f1b7d9e3c5a8b"
OFFLINE = {
    **dict.fromkeys(("LITELLM_LOCAL_MODEL_COST_MAP", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"), "True"),
    **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), "none"),
    **dict.fromkeys(
        (f"LITELLM_LOCAL_{name}" for name in ("AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")), "True"
    ),
    "LITELLM_MASTER_KEY": KEY,
    "NO_PROXY": "127.0.0.1",
}
PATHS = {"chat": "/chat/completions", "responses": "/responses", "messages": "/messages"}
SYSTEM = "You are the depot's clerk. Look each figure up before you answer. " * 30
RESULT = "Stock: " + json.dumps([{"bay": bay, "crates": 700 + bay} for bay in range(40)])
SCHEMA = {"type": "object", "properties": {"bay": {"type": "integer"}}, "required": ["bay"]}
TOOLS = [{"name": f"count_{thing}", "description": f"Counts {thing}."} for thing in ("crates", "vans", "staff")]


def first_request(api, question):
    user = {"role": "user", "content": question}
    if api == "chat":
        tools = [{"type": "function", "function": tool | {"parameters": SCHEMA}} for tool in TOOLS]
        return {"messages": [{"role": "system", "content": SYSTEM}, user], "tools": tools}
    if api == "responses":
        tools = [tool | {"type": "function", "parameters": SCHEMA} for tool in TOOLS]
        return {"instructions": SYSTEM, "input": [user], "tools": tools}
    tools = [tool | {"input_schema": SCHEMA} for tool in TOOLS]
    return {"system": SYSTEM, "messages": [user], "tools": tools, "max_tokens": 1000}


def went_on(api, request, reply):
    """Adds the reply and its tool's result to the request. False if the reply is the answer."""
    if api == "chat":
        message = reply["choices"][0]["message"]
        results = [
            {"role": "tool", "tool_call_id": c["id"], "content": RESULT} for c in message.get("tool_calls") or ()
        ]
        request["messages"] += [message, *results]
    elif api == "responses":
        calls = [item for item in reply["output"] if item["type"] == "function_call"]
        results = [{"type": "function_call_output", "call_id": c["call_id"], "output": RESULT} for c in calls]
        request["input"] += [*calls, *results]
    else:
        calls = [block for block in reply["content"] if block["type"] == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c["id"], "content": RESULT} for c in calls]
        request["messages"] += [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    return bool(results)


def serve_agent(listener):
    async def answer(incoming):
        api, asked = incoming.match_info["api"], await incoming.json()
        request = {"model": "main", **first_request(api, asked["messages"][-1]["content"])}
        headers = {"Authorization": f"Bearer {asked['api_key']}"}
        while True:
            async with incoming.app["client"].post(
                asked["base_url"] + PATHS[api], json=request, headers=headers
            ) as reply:
                assert reply.status == 200, await reply.text()
                if not went_on(api, request, await reply.json()):
                    return web.json_response({"text": "42"})

    async def make_app():
        app = web.Application()
        app["client"] = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        app.router.add_post("/{api}", answer)
        return app

    web.run_app(make_app(), sock=listener, print=None, access_log=None, backlog=1024)


def scripted_reply(path, model, number, is_last):
    name, arguments = "count_crates", '{"bay": 7}'
    if path.endswith("/messages"):
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": json.loads(arguments)}
        content, end = ([{"type": "text", "text": "42"}], "end_turn") if is_last else ([call], "tool_use")
        head = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model}
        return head | {"content": content, "stop_reason": end, "usage": {"input_tokens": 900, "output_tokens": 50}}
    if path.endswith("/responses"):
        call = {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": arguments}
        text = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "42", "annotations": []}],
        }
        output = [(text if is_last else call) | {"id": f"item_{number}", "status": "completed"}]
        head = {"id": f"resp_{number}", "object": "response", "created_at": 1, "status": "completed", "model": model}
        return head | {"output": output, "usage": {"input_tokens": 900, "output_tokens": 50, "total_tokens": 950}}
    calls = [{"id": f"call_{number}", "type": "function", "function": {"name": name, "arguments": arguments}}]
    message = {"role": "assistant", **({"content": "42"} if is_last else {"content": None, "tool_calls": calls})}
    choice = {"index": 0, "message": message, "finish_reason": "stop" if is_last else "tool_calls"}
    head = {"id": f"chatcmpl-{number}", "object": "chat.completion", "created": 1, "model": model}
    return head | {"choices": [choice], "usage": {"prompt_tokens": 900, "completion_tokens": 50, "total_tokens": 950}}


class Model:
    """Also reads the proxy's CPU time, after the warm-up and at the last call."""

    def __init__(self):
        self.calls, self.held, self.cpu, self.proxy = 0, 0.0, [], None
        self._chance = random.Random(1)

    async def reply(self, request):
        arrived = time.perf_counter()
        self.calls += 1
        number, content = self.calls, await request.read()
        if number in (WARM_UP, TRIALS * STEPS):
            processes = [self.proxy, *self.proxy.children(recursive=True)]
            self.cpu.append(sum(sum(process.cpu_times()[:2]) for process in processes))
        is_last = content.count(b"Stock:") == STEPS - 1
        body = scripted_reply(request.path, json.loads(content)["model"], number, is_last)
        await asyncio.sleep(LATENCY * self._chance.uniform(0.5, 1.5))
        self.held += time.perf_counter() - arrived
        return web.json_response(body)


async def through_bakeoff(model, origin, agent, name, folder, env):
    cases = [{"prompt": f"How many crates are in bay {n}?", "expect": "SELECT 42"} for n in range(TRIALS)]
    Path(folder, "task.yaml").write_text(json.dumps({"cases": cases}))
    models = ["scripted", "--base-url", f"{origin}/v1"] if name.endswith("/scripted") else [name]
    options = ["--agent", agent, "--concurrency", str(AT_ONCE), "--format", "json", "--models", *models]
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(BAKEOFF, "run", "task.yaml", *options, cwd=folder, env=env, **pipes)
    model.proxy = psutil.Process(process.pid)
    printed, errors = await process.communicate()
    assert process.returncode == 0, errors.decode()
    [row] = json.loads(printed)["rows"]
    assert (row["task"], row["steps"]) == (100, STEPS), row
    return row["seconds"] * TRIALS


async def through_litellm(model, origin, agent, name, folder, env):
    """It has no trials, so its seconds are those that the agent's caller sees."""
    params = {"model": name, "api_key": "none", "api_base": origin if name.startswith("anthropic") else f"{origin}/v1"}
    Path(folder, "litellm.yaml").write_text(
        json.dumps({"model_list": [{"model_name": "main", "litellm_params": params}]})
    )
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = ["uv", "tool", "run", "--quiet", "--compile-bytecode", "--from", LITELLM, "litellm"]
    options = ["--config", "litellm.yaml", "--host", "127.0.0.1", "--port", str(port), "--telemetry", "False"]
    with Path(folder, "litellm.log").open("w+") as log:
        process = await asyncio.create_subprocess_exec(*command, *options, cwd=folder, env=env, stdout=log, stderr=log)
        model.proxy, places = psutil.Process(process.pid), asyncio.Semaphore(AT_ONCE)
        asked = {
            "messages": [{"content": "How many crates?"}],
            "base_url": f"http://127.0.0.1:{port}/v1",
            "api_key": KEY,
        }

        async def trial(client):
            async with places:
                began = time.perf_counter()
                async with client.post(agent, json=asked, raise_for_status=True):
                    return time.perf_counter() - began

        try:
            while not is_listening(port):
                assert process.returncode is None, Path(log.name).read_text()
                await asyncio.sleep(0.5)
            async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as client:
                return sum(await asyncio.gather(*(trial(client) for _ in range(TRIALS))))
        finally:
            if process.returncode is None:
                process.terminate()
            await process.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def measure(through, agent, name):
    """Milliseconds of CPU a call, and reported over true seconds."""
    model, app = Model(), web.Application()
    app.router.add_post("/{path:.*}", model.reply)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    origin = f"http://127.0.0.1:{runner.addresses[0][1]}"
    env = os.environ | OFFLINE | {"OPENAI_BASE_URL": f"{origin}/v1", "ANTHROPIC_BASE_URL": origin}
    with tempfile.TemporaryDirectory() as folder:
        seconds = await through(model, origin, agent, name, folder, env)
    await runner.cleanup()
    assert model.calls == TRIALS * STEPS, model.calls
    return (model.cpu[1] - model.cpu[0]) * 1000 / (model.calls - WARM_UP), seconds / model.held


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=PAIRS, default=list(PAIRS))
    parser.add_argument("--skip-litellm", action="store_true")
    arguments = parser.parse_args()
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    multiprocessing.Process(target=serve_agent, args=(listener,), daemon=True).start()
    print("| Protocol | CPU a call | LiteLLM's | Share | Reported / true seconds | LiteLLM's |")
    print("|---|--:|--:|--:|--:|--:|")
    for pair in arguments.only:
        api, name = PAIRS[pair]
        agent, rounds = f"http://127.0.0.1:{listener.getsockname()[1]}/{api}", []
        for _ in range(arguments.rounds):
            ours = asyncio.run(measure(through_bakeoff, agent, name))
            theirs = (
                [float("nan")] * 2 if arguments.skip_litellm else asyncio.run(measure(through_litellm, agent, name))
            )
            rounds.append((ours[0], theirs[0], ours[0] / theirs[0], ours[1], theirs[1]))
        row = "| {} | {:.1f} ms | {:.1f} ms | {:.2f} | {:.3f} | {:.2f} |"
        print(row.format(pair.replace("-", " "), *map(median, zip(*rounds, strict=True))), flush=True)


if __name__ == "__main__":
    main()
