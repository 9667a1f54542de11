"""Makes a new run."""

from bakeoff.candidates.markers import numbered_twins
from bakeoff.runner.acting import check_cases, check_tool_names, choose_user
from bakeoff.runner.agent_setup import choose_agent
from bakeoff.runner.execution import execute
from bakeoff.runner.request import RunContext, RunRequest
from bakeoff.runner.selection import choose_cases
from bakeoff.runner.setup import check_judge, open_candidates, resolve_candidates, resolve_judge, warn_of_few_cases
from bakeoff.runner.task_changes import task_entries
from bakeoff.store.reader import Run
from bakeoff.store.writer import RunWriter, new_manifest
from bakeoff.tools.sandbox.pool import Sandbox


async def start_run(request: RunRequest, context: RunContext) -> Run:
    sandbox = Sandbox()
    try:
        return await _start(request, context, sandbox)
    finally:
        await sandbox.close()


async def _start(request: RunRequest, context: RunContext, sandbox: Sandbox) -> Run:
    options = request.options
    candidates = request.stand_ins or resolve_candidates(request.models, context, options.base_url)
    judge = resolve_judge(request.judge, context, options.base_url) if request.judge else None
    agent = choose_agent(request, context)
    if agent is None and context.ray is None and any(spec.kind == "model" for spec in candidates):
        await sandbox.warm_up()
    with RunWriter.create(request.runs_dir) as writer:
        writer.data_dir.mkdir()
        tasks, subset = choose_cases(request, writer.data_dir, context.observer)
        if not any(task.tables for task in tasks):
            await sandbox.close()  # no query will need the worker
        check_judge(tasks, candidates, judge, context.observer)
        check_cases(tasks, candidates, options, context, has_agent=agent is not None)
        manifest = new_manifest(
            writer,
            origin="demo" if request.stand_ins else "run",
            options=options,
            policy=request.policy,
            subset=subset,
            candidates=candidates,
            judges=(judge,) if judge else (),
            agent=agent,
            user=choose_user(request, tasks, context),
            twins=numbered_twins((), candidates, {}),
            marks_repeats=True,
            **task_entries(tasks),
        )
        run = Run(writer.folder, manifest, tasks)
        async with open_candidates(run, candidates, {}, context, sandbox=sandbox) as (answerer, gateway):
            if agent is None:
                check_tool_names(tasks, answerer.harness)
            warn_of_few_cases(request, tasks, context.observer)
            writer.write_tasks(tasks)
            writer.write_manifest(manifest.model_copy(update={"harness": answerer.harness, "prices": gateway.prices}))
            await execute(writer, answerer, gateway, context)
        return writer.run()
