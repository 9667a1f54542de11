"""Find which model your agent should use by default. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bakeoff.api import Run, load_run, run, run_async
    from bakeoff.domain.leaderboard import Leaderboard
    from bakeoff.errors import BakeoffError
    from bakeoff.tools.trial_database import Database
else:

    def __getattr__(name: str) -> object:
        # On first use, so that the CLI and the query workers start without the runner.
        if name not in __all__:
            raise AttributeError(f"module 'bakeoff' has no attribute {name!r}")
        module = {"BakeoffError": "errors", "Database": "tools.trial_database"}.get(name, "api")
        return getattr(import_module(f"bakeoff.{module}"), name)


__all__ = ["BakeoffError", "Database", "Leaderboard", "Run", "load_run", "run", "run_async"]
