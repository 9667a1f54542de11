"""The trials through Inspect, whose figure is its working time."""

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef
from workload import CONCURRENCY, PROMPT, SYSTEM, TRIALS, URL, attach_canvas, query, report

solver = [system_message(SYSTEM), use_tools(ToolDef(query), ToolDef(attach_canvas)), generate()]
[log] = inspect_ai.eval(
    inspect_ai.Task(dataset=[Sample(input=PROMPT) for _ in range(TRIALS)], solver=solver),
    model="openai-api/local/scripted",
    model_base_url=URL,
    model_args={"api_key": "none"},
    max_connections=CONCURRENCY,
    max_samples=CONCURRENCY,
    display="none",
)
report([sample.working_time for sample in log.samples if not sample.error])
