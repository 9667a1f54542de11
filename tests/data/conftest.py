import os
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from bakeoff.datasets.database import build_database
from bakeoff.datasets.query_result import run_query
from bakeoff.datasets.source import DataSource


@dataclass
class Loaded:
    names: list
    types: list
    rows: list
    notes: str
    sha256: str

    @property
    def values(self):
        return [row[0] for row in self.rows]


@pytest.fixture
def load(tmp_path):
    """Loads a path, or text or bytes saved under `name`, as the table t."""

    def load(content, name="t.csv", **settings):
        file = content if isinstance(content, Path) else tmp_path / name
        if file is not content:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        (table,), notes = build_database({"t": DataSource(file=file, **settings)}, tmp_path / "built.duckdb")
        rows = run_query(tmp_path / "built.duckdb", "FROM t").rows
        assert table.rows == len(rows)
        names, types = [column.name for column in table.columns], [column.type for column in table.columns]
        return Loaded(names, types, list(rows), "\n".join(notes), table.sha256)

    return load


@dataclass
class Postgres:
    port: int
    password: str = "s3cret-pass"

    @property
    def url(self):
        return f"postgresql://postgres:{self.password}@127.0.0.1:{self.port}/postgres"


@pytest.fixture(scope="session")
def postgres():
    """A private server on loopback that asks for a password."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("PostgreSQL's server is not installed.")
    user = "postgres" if os.geteuid() == 0 else None  # the server won't run as root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        server = Postgres(probe.getsockname()[1])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(server.password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def run(program, *args):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *args]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--locale=C", "-N")
        options = f"-p {server.port} -h 127.0.0.1 -k '' -F -c timezone=Asia/Tokyo -c datestyle=German"
        run("pg_ctl", "-w", "-l", "log", "-o", options, "start")
        try:
            yield server
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")
