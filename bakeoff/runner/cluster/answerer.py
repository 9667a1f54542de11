"""Joins an existing Ray cluster, and opens a run's candidates on it. Ray is imported only then."""

import logging
import os
import re
import socket
import sys
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager, contextmanager, redirect_stdout
from importlib.util import find_spec
from urllib.parse import urlsplit

from bakeoff.candidates.local_answerer import LocalAnswerer, named_variables
from bakeoff.domain.protocols import Answerer
from bakeoff.errors import InputError

_PROVIDER_VARIABLE = re.compile(r"(AWS|AZURE|VERTEX(AI)?)_.*|.*_(API_(KEY|BASE|TOKEN|VERSION)|BASE_URL)")
_SWITCHES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run`, Ray would upload the working folder, .env and all
}


@asynccontextmanager
async def on_cluster(address: str, answerer: LocalAnswerer) -> AsyncIterator[Answerer]:
    """Runs a copy of `answerer` in each worker. The driver alone writes the store and holds the budget and the race."""
    with _connected(address):
        from bakeoff.runner.cluster.workers import WorkerPool  # it imports Ray, which reads its switches at import

        async with aclosing(WorkerPool(answerer, _variables_to_send(answerer))) as pool:
            await pool.open()
            yield pool


def _variables_to_send(answerer: LocalAnswerer) -> Mapping[str, str]:
    """Named keys, providers' settings, and what .env adds. PATH, HOME and all else stay the node's own."""
    named = set(named_variables(answerer.tasks, answerer.specs))
    return {
        name: value
        for name, value in answerer.env.items()
        if name in named or name not in os.environ or _PROVIDER_VARIABLE.fullmatch(name)
    }


@contextmanager
def _connected(address: str) -> Iterator[None]:
    """A program that has already called ray.init keeps its own connection."""
    if find_spec("ray") is None:
        raise InputError(
            "--ray needs an extra, here and on every node. In a clone of bakeoff: uv tool install '.[ray]'"
        )
    os.environ.update(_SWITCHES)
    import ray

    if ray.is_initialized():
        yield
        return
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address
    if address != "auto":
        _check_reachable(address)
    try:
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError, ValueError) as error:
        reason = "none is running on this machine" if address == "auto" and not error.__cause__ else error
        raise InputError(f"--ray {address}: could not join a Ray cluster: {reason}. Give --ray HOST:PORT.") from error
    with redirect_stdout(sys.stderr):  # Ray prints there when a worker is lost, and again as it shuts down
        try:
            yield
        finally:
            ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself tries a dead address for many minutes."""
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or not parts.port or parts.path:
            raise ValueError
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
    except ValueError:
        raise InputError(f"--ray {address}: give the head node as HOST:PORT, or no address on a node.") from None
    except OSError as error:
        raise InputError(f"--ray {address}: no Ray cluster answers there ({error}). Check the address.") from None
