"""The harness: all that is the same for every model, and its fingerprint."""

from collections.abc import Mapping

from bakeoff.candidates import loop
from bakeoff.domain.base import digest
from bakeoff.domain.run import Harness, Opening, Options
from bakeoff.tools import canvas, own_tools, query
from bakeoff.tools.sandbox import rows

_FIXED_LIMITS = (
    loop.MAX_CALLS_A_STEP,
    canvas.MAX_CELLS,
    query.MAX_SQL,
    rows.MAX_ROWS,
    rows.MAX_CHARACTERS,
    own_tools.MAX_RESULT,
)


def describe_harness(loops: Mapping[str, loop.Loop], options: Options) -> Harness:
    """`loops` are by task. The fingerprint holds no path, so it is the same on every machine."""
    openings = {task: Opening(system=each.system, tools=each.toolbox.schemas) for task, each in loops.items()}
    limits = [options.max_steps, float(options.timeout), float(options.query_timeout), _FIXED_LIMITS]
    shown = {task: [each.system, each.toolbox.schemas, each.toolbox.sources] for task, each in loops.items()}
    return Harness(fingerprint=digest([loop.VERSION, limits, shown]), openings=openings)
