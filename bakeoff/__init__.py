"""Find which model your agent should use by default. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bakeoff.api import Run, load_run, run, run_async
    from bakeoff.domain.leaderboard import Leaderboard
    from bakeoff.errors import BakeoffError
else:

    def __getattr__(name: str) -> object:
        # On first use, so that the CLI and the query workers start without the runner.
        if name not in __all__:
            raise AttributeError(f"module 'bakeoff' has no attribute {name!r}")
        return getattr(import_module("bakeoff.errors" if name == "BakeoffError" else "bakeoff.api"), name)


__all__ = ["BakeoffError", "Leaderboard", "Run", "load_run", "run", "run_async"]
