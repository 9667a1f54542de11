"""Runs the same five-step trials through bakeoff and its peers, against a loopback server of known latency.

Usage: uv run benchmarks/speed.py [--rounds N] [--only NAME ...] [--skip peers|start-up|growth ...] [--baseline PATH]
uv installs each peer into an environment of its own, outside the project's.
--baseline names another version's `bakeoff` command, which is then measured in turn with this one.
"""

import argparse
import asyncio
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import product
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from aiohttp import web

ROOT = Path(__file__).parents[1]
BAKEOFF = str(Path(sys.executable).with_name("bakeoff"))
STEPS = 5
LATENCY = 1.0
TRIALS_AT = {1: 60, 16: 128, 128: 1024}
PEERS = {
    "litellm loop": ("bare_litellm.py", []),
    "pydantic-evals": ("with_pydantic_evals.py", ["pydantic-evals", "pydantic-ai-slim[openai]", "duckdb"]),
    "Inspect": ("with_inspect.py", ["inspect-ai", "openai", "duckdb"]),
}
with (ROOT / "ground_truth/evaluation-trends/monthly.csv").open() as truth:
    COLUMNS, *ROWS = csv.reader(truth)


def cpu_of_children():
    seconds = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds


class Server:
    """Scripted: three queries, a canvas and an answer. No two queries are alike, so a cache can't help."""

    def __init__(self, latency):
        self.latency, self.calls, self.held, self.first_call_at = latency, 0, 0.0, None
        self.start_up_cpu = 0.0
        self._chance = random.Random(1)

    async def complete(self, request):
        arrived = time.perf_counter()
        if not self.calls:
            self.first_call_at, self.start_up_cpu = arrived, cpu_of_children()
        self.calls += 1
        step = sum(message["role"] == "assistant" for message in (await request.json())["messages"])
        sql = "SELECT date_trunc('month', submitted_at), count(*), avg(score_pct) FROM evaluations GROUP BY 1"
        name, arguments = "query", {"sql": f"{sql} LIMIT {10 + self.calls}"}
        if step == STEPS - 2:
            name, arguments = "attach_canvas", {"title": "Trend", "chart": "line", "columns": COLUMNS, "rows": ROWS}
        function = {"name": name, "arguments": json.dumps(arguments)}
        calls = [{"id": f"call_{self.calls}", "type": "function", "function": function}]
        message = {"content": "Attached."} if step == STEPS - 1 else {"content": None, "tool_calls": calls}
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 500, "completion_tokens": 50, "total_tokens": 550, "cost": 0.001}
        body = {"id": "r", "object": "chat.completion", "created": 1, "model": "scripted", "choices": [choice]}
        await asyncio.sleep(self.latency * self._chance.uniform(0.5, 1.5))  # real replies don't come in lockstep
        self.held += time.perf_counter() - arrived
        return web.json_response({**body, "usage": usage})


class Measured(NamedTuple):
    cpu: float  # from the first request on, since start-up varies by more than a short run's steps cost
    wall: float
    start_up: float
    peak_mb: float
    reported_over_true: float


class Figures(NamedTuple):
    step_ms: float
    start_up: float
    peak_mb: float
    reported_over_true: float


def watch(command, folder, url):
    """CPU seconds and peak memory of a process and all that it starts, and what it printed."""
    env = {**os.environ, "OPENAI_API_BASE": url, "OPENAI_API_KEY": "none", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=out, stderr=errors)
        peak = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                leader = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in [leader, *leader.children(recursive=True)]))
            time.sleep(0.25)
        out.seek(0), errors.seek(0)
        assert ended[1] == 0, errors.read().decode()
        return ended[2].ru_utime + ended[2].ru_stime, peak / 2**20, out.read()


async def measure(command_for, trials, concurrency, latency):
    server, app = Server(latency), web.Application()
    app.router.add_post("/v1/chat/completions", server.complete)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        cpu, peak, printed = await asyncio.to_thread(
            watch, command_for(url, str(trials), str(concurrency)), folder, url
        )
        wall = time.perf_counter() - began
    await runner.cleanup()
    assert server.calls == trials * STEPS, f"{server.calls} calls for {trials} trials"
    [row] = json.loads(printed)["rows"]
    assert row.get("task", 100) == 100
    cpu -= server.start_up_cpu
    return Measured(cpu, wall, server.first_call_at - began, peak, row["seconds"] * trials / server.held)


def through_bakeoff(program, *, direct):
    def command_for(url, trials, concurrency):
        models = ["scripted", "--base-url", url] if direct else ["openai/scripted"]
        options = ["--repeats", trials, "--concurrency", concurrency, "--format", "json"]
        return [program, "run", "--models", *models, *options]

    return command_for


def through_peer(name, environments):
    script, packages = PEERS[name]
    python = sys.executable
    if packages:
        folder = environments / name
        python = folder / "bin/python"
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "--compile-bytecode", "--python", python, *packages], check=True)
        shown = subprocess.check_output(["uv", "pip", "show", "--python", python, packages[0]], text=True)
        print(" ".join(shown.split()[:4]), file=sys.stderr)
    return lambda *arguments: [python, ROOT / "benchmarks/peers" / script, *arguments]


async def one_round(commands):
    """Harnesses take turns at each concurrency, so that a slow spell of the machine falls on them alike."""
    # A one-trial run holds the other fixed costs, so what a longer run adds to it is the cost of its steps.
    fixed = {name: median([(await measure(each, 1, 1, 0)).cpu for _ in range(3)]) for name, each in commands.items()}
    found = {}
    for concurrency, trials in TRIALS_AT.items():
        for name, command_for in commands.items():
            run = await measure(command_for, trials, concurrency, LATENCY / 10 if concurrency == 1 else LATENCY)
            step_ms = 1000 * (run.cpu - fixed[name]) / ((trials - 1) * STEPS)
            found[name, concurrency] = Figures(step_ms, run.start_up, run.peak_mb, run.reported_over_true)
            print(f"{name} at {concurrency}: {step_ms:.2f} ms", file=sys.stderr)
    return found


def with_range(values, digits):
    return f"{median(values):.{digits}f} ({min(values):.{digits}f}–{max(values):.{digits}f})"


async def compare_with_peers(versions, only, round_count):
    ours = {name: through_bakeoff(program, direct=True) for name, program in versions.items()}
    ours |= {f"{name} via LiteLLM": through_bakeoff(program, direct=False) for name, program in versions.items()}
    with tempfile.TemporaryDirectory() as folder:
        commands = {name: ours.get(name) or through_peer(name, Path(folder)) for name in only or [*ours, *PEERS]}
        rounds = [await one_round(commands) for _ in range(round_count)]
    print("| Harness | At once | CPU a step, ms | Start-up | Peak memory | Reported / true seconds |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, concurrency in product(commands, TRIALS_AT):
        step_ms, start_up, peak_mb, over_true = zip(*(found[name, concurrency] for found in rounds), strict=True)
        figures = f"{with_range(step_ms, 1)} | {median(start_up):.1f} s | {median(peak_mb):.0f} MB"
        print(f"| {name} | {concurrency} | {figures} | {median(over_true):.3f} |")
    if peers := commands.keys() & PEERS.keys():
        print_shares([name for name in commands if name in ours], peers, rounds)


def print_shares(ours, peers, rounds):
    print(f"\n| CPU a step over the best peer's | {' | '.join(f'{at} at once' for at in TRIALS_AT)} |")
    print("|---|" + "--:|" * len(TRIALS_AT))
    for name in ours:
        shares = (
            [found[name, at].step_ms / min(found[peer, at].step_ms for peer in peers) for found in rounds]
            for at in TRIALS_AT
        )
        print(f"| {name} | {' | '.join(with_range(each, 2) for each in shares)} |", flush=True)


def compare_start_up(versions):
    env = {**os.environ, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    commands = {"import litellm": [sys.executable, "-c", "import litellm"]}
    with tempfile.TemporaryDirectory() as folder:
        for name, program in versions.items():
            subprocess.run([program, "demo", "--runs-dir", name], cwd=folder, capture_output=True, check=True)
            commands[f"{name} --help"] = [program, "--help"]
            commands[f"{name} leaderboard"] = [program, "leaderboard", "--runs-dir", name]
        seconds = {name: [] for name in commands}
        for _ in range(9):
            for name, command in commands.items():
                began = time.perf_counter()
                subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)
                seconds[name].append(time.perf_counter() - began)
    print("\n| Command | Seconds | Share of `import litellm` |\n|---|--:|--:|")
    for name, times in seconds.items():
        print(f"| `{name}` | {median(times):.2f} | {median(times) / median(seconds['import litellm']):.3f} |")


async def compare_sizes(versions):
    print("\n| Harness | 1,000 trials | 10,000 trials | Ratio of seconds | Ratio of memory |\n|---|--:|--:|--:|--:|")
    for name, program in versions.items():
        command_for = through_bakeoff(program, direct=True)
        small, large = [await measure(command_for, trials, 128, 0.01) for trials in (1_000, 10_000)]
        figures = " | ".join(f"{run.wall:.1f} s, {run.peak_mb:.0f} MB" for run in (small, large))
        print(f"| {name} | {figures} | {large.wall / small.wall:.1f} | {large.peak_mb / small.peak_mb:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baseline", type=Path)
    ours = ("bakeoff", "baseline")
    parser.add_argument("--only", nargs="+", choices=[*ours, *(f"{name} via LiteLLM" for name in ours), *PEERS])
    parser.add_argument("--skip", nargs="+", choices=["peers", "start-up", "growth"], default=[])
    chosen = parser.parse_args()
    versions = {"bakeoff": BAKEOFF} | ({"baseline": chosen.baseline.absolute()} if chosen.baseline else {})
    if "peers" not in chosen.skip:
        asyncio.run(compare_with_peers(versions, chosen.only, chosen.rounds))
    if "start-up" not in chosen.skip:
        compare_start_up(versions)
    if "growth" not in chosen.skip:
        asyncio.run(compare_sizes(versions))
