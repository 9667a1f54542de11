"""What the tests of reports share."""

from bakeoff.reports.story.outline import tell
from bakeoff.store.run import find_run

MARKUP = '"></script><img id=stray src=x>'


def story_of(cli, **policy):
    run = find_run(cli.folder / "runs", None)
    return tell(run, run.manifest.policy.model_copy(update=policy))
