"""Measures `run --ray` on a loopback cluster: its scaling on CPU-heavy SQL, and the driver's CPU a step.

Run it from the repository's root, on a quiet machine: python benchmarks/cluster.py
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from bakeoff.domain.run import Manifest, Options
from bakeoff.runner.request import RunContext, RunRequest
from bakeoff.runner.start import start_run
from support.loopback_ray import SWITCHES, loopback_ray
from support.server import Server, canvas, query, say

STEPS = 5
HEAVY = "SELECT sum(hash(i) % 7) FROM range(20000000) t(i)"
LIGHT = "SELECT count(*) FROM numbers"
TASK = "{data: {numbers: numbers.csv}, cases: [{prompt: Count them., expect: SELECT count(*) AS n FROM numbers}]}"


@dataclass
class Stopwatch:
    """An Observer that reads the clocks when trials begin and as each ends, so that start-up is left out."""

    server_cpu: float = 0  # the scripted gateway is a thread of this process, and no part of the driver
    readings: list[tuple[float, float]] = field(default_factory=list)

    def started(self, manifest: Manifest, finished: Mapping[str, int]) -> None:
        self._read()

    def trial_ended(self, model: str, *, finished: bool) -> None:
        assert finished
        self._read()

    def spent(self, total_usd: float) -> None: ...

    def warn(self, text: str) -> None: ...

    def _read(self) -> None:
        self.readings.append((time.perf_counter(), time.process_time() - self.server_cpu))


def measure(sql: str, trials: int, concurrency: int, delay: float, nodes: int | None) -> tuple[float, float]:
    """Steps a second, and milliseconds of the driver's CPU a step. With no nodes, Ray is not used."""
    watch = Stopwatch()

    def script(request):
        watch.server_cpu = time.thread_time()
        calls = [[query(sql)]] * (STEPS - 2) + [[canvas(["n"], [[3]])], []]
        return say("Counted.", calls[request.step], delay=delay)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "numbers.csv").write_text("n\n1\n2\n3\n")
        (folder / "task.yaml").write_text(TASK)
        server = stack.enter_context(Server(script))
        address = stack.enter_context(loopback_ray([1] * nodes))["address"] if nodes else None
        options = Options(repeats=trials, concurrency=concurrency, base_url=server.url)
        request = RunRequest(tasks=[str(folder / "task.yaml")], models=["scripted"], runs_dir=folder, options=options)
        asyncio.run(start_run(request, RunContext(watch, None, ray=address)))
    (began, cpu_before), (ended, cpu_after) = watch.readings[0], watch.readings[-1]
    return trials * STEPS / (ended - began), 1000 * (cpu_after - cpu_before) / (trials * STEPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=2, help="the most nodes, each of one CPU")
    nodes = parser.parse_args().nodes
    os.environ.update(SWITCHES)

    print("| Heavy SQL, one trial a CPU | Steps a second | Against no Ray |\n|---|---|---|")
    alone, _ = measure(HEAVY, 12, 1, 0, None)
    print(f"| No Ray, 1 CPU | {alone:.1f} | 1.00 |", flush=True)
    for count in range(1, nodes + 1):
        rate, _ = measure(HEAVY, 12 * count, count, 0, count)
        print(f"| {count} node{'s' * (count > 1)} | {rate:.1f} | {rate / alone:.2f} |", flush=True)

    print("\n| Light SQL, 50 ms replies | Driver's CPU a step, no Ray | With Ray |\n|---|---|---|")
    for concurrency, trials in ((8, 100), (128, 640)):
        here, there = (measure(LIGHT, trials, concurrency, 0.05, count)[1] for count in (None, nodes))
        print(f"| {concurrency} at once | {here:.2f} ms | {there:.2f} ms |", flush=True)


if __name__ == "__main__":
    main()
