"""The gateway alone: reported over true seconds, and CPU a call, for each way out, with 128 calls at once.

Run from the repository's root: python benchmarks/gateway.py
The server is scripted, on loopback and in a process of its own. It times each request itself.
"""

import asyncio
import gc
import multiprocessing
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from bakeoff.domain.candidate import ModelSpec
from bakeoff.gateway.client import Gateway
from support.calls import QUESTION, Books
from support.providers import any_provider, environment
from support.server import Server, say

AT_ONCE, CALLS_EACH, LATENCY = 128, 5, 1.0
MODELS = [
    "direct",
    "openai/acme/m",
    "anthropic/claude-sonnet-4-5",
    "gemini/gemini-3.8-flash",
    "openai/responses/gpt-6-luna",
]


class TimedServer(Server):
    seconds = 0.0

    async def _handle(self, incoming):
        started = time.perf_counter()
        response = await super()._handle(incoming)
        self.seconds += time.perf_counter() - started
        return response


def script(request):
    response = say("Done.") if request.path.endswith("/chat/completions") else any_provider(request)
    response.delay = LATENCY
    return response


def serve(pipe):
    with TimedServer(script) as server:
        pipe.send((server.url, environment(server)))
        while pipe.recv():
            pipe.send(server.seconds)
            server.seconds = 0.0


async def measure(spec, env):
    async with Gateway([spec], env) as gateway:

        async def caller():
            return sum([(await gateway.complete("m", QUESTION, (), Books(), 60)).seconds for _ in range(CALLS_EACH)])

        gc.freeze()  # as `bakeoff run` does
        started = time.process_time()
        reported = sum(await asyncio.gather(*(caller() for _ in range(AT_ONCE))))
        return reported, (time.process_time() - started) / (AT_ONCE * CALLS_EACH)


def main():
    pipe, theirs = multiprocessing.Pipe()
    server = multiprocessing.Process(target=serve, args=(theirs,), daemon=True)
    server.start()
    url, env = pipe.recv()
    print("| Way out | Reported / true seconds | CPU a call |\n|---|--:|--:|")
    for model in sys.argv[1:] or MODELS:
        spec = ModelSpec(name="m", model=model, base_url=url if model == "direct" else None)
        reported, cpu = asyncio.run(measure(spec, env))
        pipe.send(True)
        print(f"| {model} | {reported / pipe.recv():.3f} | {cpu * 1000:.1f} ms |", flush=True)
    pipe.send(False)
    server.join()


if __name__ == "__main__":
    main()
