"""Live progress and spend on stderr, and what happens when a paid job is interrupted or ends."""

import asyncio
import gc
import shlex
import signal
from collections import Counter
from collections.abc import Callable, Coroutine, Mapping
from pathlib import Path
from time import monotonic
from types import FrameType
from typing import Any

import typer
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from bakeoff.cli.options import RUNS
from bakeoff.cli.output import warn
from bakeoff.domain.run import Manifest
from bakeoff.reports.figures import dollars
from bakeoff.reports.text import plain
from bakeoff.store.reader import MANIFEST, Run
from bakeoff.values.phrases import counted, listed

_INTERRUPTED = 130
_SECONDS_BETWEEN_LINES = 15  # in a log, where a bar can't be redrawn


class Progress:
    def __init__(self) -> None:
        self.manifest: Manifest | None = None
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._live = Live(console=self._console, get_renderable=self._bars, refresh_per_second=2, transient=True)
        self._finished: Counter[str] = Counter()
        self._errors: Counter[str] = Counter()
        self._spent: float | None = None
        self._began = self._last_line = monotonic()

    def warn(self, text: str) -> None:
        warn(text)

    def started(self, manifest: Manifest, finished: Mapping[str, int]) -> None:
        self.manifest = manifest
        self._finished, self._errors = Counter(finished), Counter()
        self._began = self._last_line = monotonic()
        gc.freeze()  # a full collection over all that set-up imported would pause calls being timed
        kind = "Draft" if manifest.draft else "Run"
        self._console.print(f"{kind} {manifest.id}: {_subject(manifest)}; {self._status(manifest)}", soft_wrap=True)
        if self._console.is_terminal:
            self._live.start()

    def trial_ended(self, model: str, *, finished: bool) -> None:
        (self._finished if finished else self._errors)[model] += 1
        if self.manifest and not self._console.is_terminal and monotonic() > self._last_line + _SECONDS_BETWEEN_LINES:
            self._last_line = monotonic()
            self._console.print(self._status(self.manifest), soft_wrap=True)

    def spent(self, total_usd: float) -> None:
        self._spent = total_usd

    def close(self) -> None:
        self._live.stop()

    def _status(self, manifest: Manifest) -> str:
        options = manifest.options
        planned = len(manifest.cases) * options.repeats * len(manifest.candidates)
        done = sum(self._finished[model] for model in manifest.models)
        status = f"{done} of {'at most ' if options.race else ''}{planned} trials done"
        if self._spent is not None:
            status += f", {dollars(self._spent)} spent"
        return status if options.budget is None else f"{status}, budget ${options.budget:g}"

    def _bars(self) -> Group:
        if (manifest := self.manifest) is None:
            return Group()
        bars = Table.grid(Column(overflow="fold"), Column(), Column(justify="right"), Column(), padding=(0, 2))
        planned = len(manifest.cases) * manifest.options.repeats
        for model in manifest.models:
            done, errors = self._finished[model], self._errors[model]
            trouble = Text(f"{errors} unfinished" if errors else "", "yellow")
            bars.add_row(Text(plain(model)), ProgressBar(planned, done, width=28), f"{done}/{planned}", trouble)
        # Not a caption: that is padded to the edge, where an echoed ^C would wrap and leave a line behind.
        return Group(bars, Text(f"{self._status(manifest)}, {monotonic() - self._began:.0f}s"))


def _subject(manifest: Manifest) -> str:
    if manifest.draft and manifest.draft.to_propose:
        return "writing questions"
    return plain(f"{counted(len(manifest.cases), 'case')} of {listed([task.name for task in manifest.tasks], 6)}")


def _allow_interrupt_during_set_up(task: asyncio.Task[Run], progress: Progress) -> None:
    """asyncio cancels a task only at an `await`, and set-up has none while it loads data or imports LiteLLM."""
    ask_to_cancel = signal.getsignal(signal.SIGINT)
    if not callable(ask_to_cancel):
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        signal.signal(signal.SIGINT, ask_to_cancel)
        ask_to_cancel(number, frame)
        if progress.manifest is None and asyncio.current_task(task.get_loop()) is task:
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)


def run_with_progress(job: Callable[[Progress], Coroutine[Any, Any, Run]], place: Path) -> Run:
    """Runs a paid job under a progress bar. `place` is the stored run's folder, or the parent of a new one."""
    progress = Progress()

    async def until_terminated() -> Run:
        task = asyncio.create_task(job(progress))
        # As for Ctrl-C, so that children are cleaned up when CI cancels a job.
        signal.signal(signal.SIGTERM, lambda *_: task.get_loop().call_soon_threadsafe(task.cancel))
        _allow_interrupt_during_set_up(task, progress)
        try:
            return await task
        except Exception:
            if task.cancelling():  # DuckDB, for one, turns an interrupt into an error of its own
                raise asyncio.CancelledError from None
            raise
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)

    try:
        return asyncio.run(until_terminated())
    except (KeyboardInterrupt, asyncio.CancelledError):
        if progress.manifest is None:
            warn("Interrupted. Give the same command again to go on.")
        else:
            folder = place if (place / MANIFEST).exists() else place / progress.manifest.id
            run = shlex.quote(folder.name if folder.parent == RUNS else str(folder))
            warn(f"Interrupted. All that finished is stored; go on with: bakeoff resume {run}")
        raise typer.Exit(_INTERRUPTED) from None
    finally:
        progress.close()
