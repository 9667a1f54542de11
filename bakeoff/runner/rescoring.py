"""What follows for a race when stored scores change."""

from collections.abc import Sequence

from bakeoff.domain.result import Result
from bakeoff.leaderboard.results import read_results
from bakeoff.store.writer import RunWriter


def reopen_race_if_changed(writer: RunWriter, before: Sequence[Result]) -> None:
    """A race's promise rests on the scores that it saw, so `resume` has to decide it again."""
    if writer.manifest.race and _scores(read_results(writer.run())) != _scores(before):
        writer.update_manifest(race=None)


def _scores(results: Sequence[Result]) -> list[object]:
    return [(result.task, result.grade and result.grade.checks) for result in results]
