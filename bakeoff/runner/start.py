"""Makes a new run."""

from bakeoff.loading.config import read_environment
from bakeoff.runner.execution import execute
from bakeoff.runner.request import Host, RunRequest
from bakeoff.runner.selection import choose_cases
from bakeoff.runner.setup import (
    check_judge,
    make_gateway,
    open_candidates,
    resolve_candidates,
    resolve_judge,
    warn_of_few_cases,
)
from bakeoff.runner.sources import task_entries
from bakeoff.store.run import Run
from bakeoff.store.writer import RunWriter, new_manifest


async def start_run(request: RunRequest, host: Host) -> Run:
    options, env = request.options, read_environment()
    candidates = request.stand_ins or resolve_candidates(request.models, host, options.base_url)
    judge = resolve_judge(request.judge, host, options.base_url) if request.judge else None
    with RunWriter.create(request.runs_dir) as writer:
        writer.data_dir.mkdir()
        tasks, subset = choose_cases(request, writer.data_dir, host.observer)
        check_judge(tasks, candidates, judge, host.observer)
        gateway = make_gateway([*candidates, judge], env, {})
        warn_of_few_cases(request, tasks, host.observer)
        lineup = open_candidates(
            tasks, candidates, data_dir=writer.data_dir, options=options, env=env, gateway=gateway, host=host
        )
        async with gateway, lineup as answerer:
            writer.write_tasks(tasks)
            manifest = new_manifest(
                writer,
                origin="demo" if request.stand_ins else "run",
                options=options,
                policy=request.policy,
                subset=subset,
                candidates=candidates,
                judges=(judge,) if judge else (),
                prices=gateway.prices,
                harness=answerer.harness,
                **task_entries(tasks),
            )
            writer.write_manifest(manifest)
            await execute(writer, answerer, gateway, host)
        return writer.run()
