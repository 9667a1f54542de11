"""Task and Case."""

from typing import Any, Literal

from bakeoff.domain.base import Frozen, digest, omitted_if
from bakeoff.domain.credentials import StoredCommand, StoredUrl
from bakeoff.domain.rubric import Rubric


class PastCall(Frozen):
    """A tool call in a prompt's history. It is shown, and never run."""

    name: str
    arguments: str  # JSON
    result: str


class Message(Frozen):
    role: Literal["system", "user", "assistant"]
    content: str
    calls: tuple[PastCall, ...] = omitted_if(())


class User(Frozen):
    """A user who replies: from a list, or as a persona that a model plays."""

    replies: tuple[str, ...] = ()
    persona: str | None = None


class Case(Frozen):
    id: str  # unique in a run
    prompt: tuple[Message, ...]
    tags: tuple[str, ...] = ()
    family: str | None = omitted_if(None)  # shared by the variants of one question, in one task
    drafted_by: tuple[str, ...] = omitted_if(())  # the models that wrote its question or its truth
    confirmed: bool = omitted_if(False)  # a person has checked its truth
    rubric: Rubric
    user: User | None = omitted_if(None)

    @property
    def shown(self) -> list[Any]:
        """All that a candidate, or the user who talks to it, is given of this case."""
        messages = [[one.role, one.content, *(call.model_dump() for call in one.calls)] for one in self.prompt]
        return [*messages, self.user.model_dump(mode="json")] if self.user else messages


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
    command: StoredCommand | None = None
    url: StoredUrl | None = None
    env: tuple[str, ...] = ()  # names of the variables that the command is given
    headers_env: dict[str, str] = {}  # header -> name of the variable that holds its value
    fresh: bool = omitted_if(False)  # each trial has its own

    def __eq__(self, other: object) -> bool:
        """A stored server, which has no key, is the same as the one in its task's file."""
        return isinstance(other, McpServer) and self.model_dump(mode="json") == other.model_dump(mode="json")


class PythonFunction(Frozen):
    kind: Literal["python"] = "python"
    file: str  # relative to the task file
    function: str


class Parameter(Frozen):
    name: str
    type: Literal["string", "integer", "number", "boolean", "date"]
    description: str = ""
    enum: tuple[str | bool | int | float, ...] = ()
    optional: bool = False
    is_list: bool = False


class SqlTool(Frozen):
    kind: Literal["sql"] = "sql"
    name: str
    description: str
    parameters: tuple[Parameter, ...] = ()
    sql: str


class Task(Frozen):
    name: str  # unique in a run, and safe as a file name
    source: str  # the absolute path of its file, or a built-in task's name
    folder: str  # where its tools run and its relative paths start
    context: str = ""
    system_prompt: str | None = None  # replaces the fixed one
    as_of: str | None = None
    tables: tuple[Table, ...] = ()
    tools: tuple[McpServer | PythonFunction | SqlTool, ...] = ()
    query: bool = omitted_if(True)  # False: models get only its own tools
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
        shared = self.model_dump(mode="json", include={"context", "system_prompt", "as_of", "tables", "tools", "query"})
        prompts = {case.id: case.shown for case in self.cases}
        return digest([shared, prompts])
