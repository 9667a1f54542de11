"""What the tests of reports share."""

from bakeoff.reports.content.report_data import build_report
from bakeoff.store.reader import find_run

MARKUP = '"></script><img id=stray src=x>'


def report_of(cli, **policy):
    run = find_run(cli.folder / "runs", None)
    return build_report(run, run.manifest.policy.model_copy(update=policy))
