"""A real Ray cluster on 127.0.0.1 that contacts nothing else. As a script, it is the process that holds the nodes."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

# Every process that joins the cluster needs these too.
SWITCHES = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # a node's address is loopback, and Ray seeks no route outside
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "",  # or the head reports that statistics are off
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(16),
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


@contextmanager
def loopback_ray(cpus_by_node):
    """Yields its address, its folder, and each node's raylet's process id."""
    with tempfile.TemporaryDirectory(prefix="ray") as folder:  # short, since it holds Unix sockets
        # Without this file the head asks the clouds' metadata addresses where it is, even with statistics off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        env.update(SWITCHES, HOME=folder, TMPDIR=folder, RAY_TMPDIR=folder)
        command = [sys.executable, "-P", __file__, folder, *map(str, cpus_by_node)]
        with subprocess.Popen(command, env=env, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            started = json.loads(next(line for line in holder.stdout if line.startswith(b"{")))
            try:
                yield {**started, "folder": Path(folder)}
            finally:
                holder.communicate()  # the end of its input tells it to stop the processes that it started


def _hold(folder, cpus_by_node):
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    common = {"node_ip_address": "127.0.0.1", "object_store_memory": 100 * 2**20, "resources": {"TPU": 0}}
    head = {"temp_dir": f"{folder}/ray", "include_dashboard": False, "dashboard_host": "127.0.0.1", "no_monitor": True}
    try:
        nodes = [
            cluster.add_node(num_cpus=cpus, **common, **({} if number else head))
            for number, cpus in enumerate(cpus_by_node)
        ]
        raylets = [node.all_processes["raylet"][0].process.pid for node in nodes]
        print(json.dumps({"address": cluster.address, "raylets": raylets}), flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    _hold(sys.argv[1], [int(cpus) for cpus in sys.argv[2:]])
