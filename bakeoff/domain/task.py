"""Task and Case."""

from typing import Literal

from bakeoff.domain.base import Frozen, digest
from bakeoff.domain.rubric import Rubric


class Message(Frozen):
    role: Literal["system", "user", "assistant"]
    content: str


class Case(Frozen):
    id: str  # unique in a run
    prompt: tuple[Message, ...]
    tags: tuple[str, ...] = ()
    rubric: Rubric


class Column(Frozen):
    name: str
    type: str  # DuckDB's name for it


class Table(Frozen):
    name: str
    columns: tuple[Column, ...]
    rows: int
    sha256: str  # of the loaded content, so a file saved another way keeps it


class McpServer(Frozen):
    """Started with `command` (stdio) or reached at `url` (streamable HTTP)."""

    kind: Literal["mcp"] = "mcp"
    command: tuple[str, ...] | None = None
    url: str | None = None
    env: tuple[str, ...] = ()  # names of the variables that the command is given
    headers_env: dict[str, str] = {}  # header -> name of the variable that holds its value


class PythonFunction(Frozen):
    kind: Literal["python"] = "python"
    file: str  # relative to the task file
    function: str


class Task(Frozen):
    name: str  # unique in a run, and safe as a file name
    source: str  # the absolute path of its file, or a built-in task's name
    folder: str  # where its tools run and its relative paths start
    context: str = ""
    system_prompt: str | None = None  # replaces the fixed one
    as_of: str | None = None
    tables: tuple[Table, ...] = ()
    tools: tuple[McpServer | PythonFunction, ...] = ()
    cases: tuple[Case, ...]

    @property
    def database(self) -> str:
        """The name of its DuckDB file in a data folder; there is one only if it has tables."""
        return f"{self.name}.duckdb"

    @property
    def data_fingerprint(self) -> str:
        return digest([table.model_dump(mode="json") for table in self.tables])

    @property
    def fingerprint(self) -> str:
        """Covers all that a model sees of the task, and nothing of the rubric."""
        shared = self.model_dump(mode="json", include={"context", "system_prompt", "as_of", "tables", "tools"})
        prompts = {case.id: [[message.role, message.content] for message in case.prompt] for case in self.cases}
        return digest([shared, prompts])
