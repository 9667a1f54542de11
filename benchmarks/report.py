"""The size of a large run's report, and the time to write it and to open it.

    python benchmarks/report.py [--models 25] [--cases 500] [--keep FOLDER]

The run is scripted, with a seed. Each trial has 4 to 8 steps, with its own SQL and results, a chart of 6 to 24 rows,
and an answer of 60 to 160 words in random order, which compresses worse than real prose does.
"""

import argparse
import json
import random
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.rubric import Rubric, Rule, Truth
from bakeoff.domain.run import StoredCase, TaskEntry
from bakeoff.domain.task import Case, Message, Task
from bakeoff.domain.transcript import Transcript
from bakeoff.domain.trial import Answer, Canvas, Reply, Step, ToolCall, ToolResult, Trial, Usage
from bakeoff.grading.trial_grading import TrialGrader
from bakeoff.reports.content.report_data import build_report
from bakeoff.reports.html.page import render_page
from bakeoff.store.reader import Run
from bakeoff.store.writer import RunWriter, new_manifest

WORDS = """the of and in to a was is for with by from that on at than as orders revenue month sales total average which
    rose fell highest lowest customers compared while after before quarter growth steady peak decline trend volume
    refunds excluded included region store product category share about nearly roughly most fewer more year period
    between during following previous strongest weakest recovered remained stable sharp modest seasonal likely driven
    suggests worth checking data rows table chart shows attached below figures cancelled completed pending discount
    margin value basket repeat new returning online retail spring summer autumn winter holiday campaign however overall
    notably although because missing gaps recorded calculated grouped filtered percent increase drop since until each
    every across within only also both these those second third half early late small large typical unusual""".split()  # noqa: SIM905
FIELDS = ["region", "store_id", "channel", "status", "category", "customer_id", "discount", "quantity", "unit_price"]


def make_case(number: int, rng: random.Random) -> Case:
    months = [f"{2024 + month // 12}-{month % 12 + 1:02}" for month in range(rng.randint(6, 24))]
    truth = Truth(
        columns=("month", "orders", "revenue"),
        kinds=("text", "integer", "number"),
        rows=tuple((month, rng.randint(200, 900), round(rng.uniform(9e3, 6e4), 2)) for month in months),
        key=("month",),
        sql=make_sql(rng),
    )
    rubric = Rubric(truth={"monthly": truth}, tiers=(Rule(name="Monthly trend", points=100, matches="monthly"),))
    prompt = (Message(role="user", content=make_prose(rng, 14)),)
    return Case(id=f"orders-trend-{number:03}", prompt=prompt, tags=(f"theme:{rng.choice(FIELDS)}",), rubric=rubric)


def make_prose(rng: random.Random, length: int) -> str:
    words = rng.choices(WORDS, [1 / (rank + 3) for rank in range(len(WORDS))], k=length)
    return " ".join(f"{rng.uniform(1, 999):.1f}" if rng.random() < 0.06 else word for word in words).capitalize() + "."


def make_sql(rng: random.Random) -> str:
    first, second, third = rng.sample(FIELDS, 3)
    total = f"{rng.choice(['sum', 'avg', 'max'])}(o.{second}) AS {rng.choice(WORDS)}_{second}"
    join = rng.choice(["", "JOIN stores s ON s.id = o.store_id\n", "LEFT JOIN customers c ON c.id = o.customer_id\n"])
    sql = (
        f"SELECT strftime(o.ordered_at, '%Y-%m') AS month, o.{first}, count(*) AS orders,\n  {total}\n"
        f"FROM orders o\n{join}WHERE o.{third} > {rng.randint(1, 99)} "
        f"AND o.ordered_at >= DATE '2024-{rng.randint(1, 12):02}-01'\n"
        f"GROUP BY 1, 2\nORDER BY {rng.choice(['1', '3 DESC', 'month'])} LIMIT {rng.choice([10, 20, 50, 200])}"
    )
    return sql.lower() if rng.random() < 0.2 else sql


def write_trial(writer: RunWriter, model: str, case: Case, traits: tuple[float, ...], rng: random.Random) -> None:
    skill, price, pace = traits
    key = {"model": model, "case": case.id, "repeat": 0}
    slip, digits = rng.random() > skill, rng.choice([0, 1, 2, 2])
    rows = tuple(
        (month, str(orders - rng.randint(1, 40) * (slip and rng.random() < 0.5)), f"{revenue:.{digits}f}")
        for month, orders, revenue in case.rubric.truth["monthly"].rows
    )
    columns = ("Month", rng.choice(["Orders", "Order count"]), rng.choice(["Revenue", "Revenue ($)", "Total revenue"]))
    canvas = Canvas(title=make_prose(rng, 4), chart=rng.choice(["line", "bar"]), columns=columns, rows=rows)
    answer = Answer(text=make_prose(rng, rng.randint(60, 160)), canvases=(canvas,))
    calls = [("query", {"sql": make_sql(rng)}) for _ in range(rng.randint(2, 6))]
    calls.append(("attach_canvas", canvas.model_dump(mode="json")))
    replies = []
    for index, (name, arguments) in enumerate([*calls, (None, {})]):
        tokens = {"input_tokens": rng.randint(900, 9000), "output_tokens": rng.randint(60, 900)}
        usage = Usage(**tokens, cost_usd=price * rng.lognormvariate(0, 0.6), cost_source="billed")
        tool_calls = (ToolCall(id=f"call-{index}", name=name, arguments=arguments),) if name else ()
        text, seconds = "" if name else answer.text, pace * rng.lognormvariate(0, 0.5)
        replies.append(Reply(text=text, tool_calls=tool_calls, message={}, usage=usage, seconds=seconds))
        writer.append(Step(**key, index=index, reply=replies[-1]))
        if name:
            found = [[row[0], rng.randint(1, 900), round(rng.uniform(1, 6e4), 2)] for row in rows]
            content = json.dumps({"columns": columns, "rows": found}) if name == "query" else "Attached."
            writer.append(ToolResult(**key, step=index, call_id=f"call-{index}", content=content, seconds=0.01))
    usage = Usage(
        output_tokens=sum(reply.usage.output_tokens for reply in replies),
        cost_usd=sum(reply.usage.cost_usd for reply in replies),
        cost_source="billed",
    )
    seconds = sum(reply.seconds for reply in replies)
    trial = Trial(**key, outcome="answered", answer=answer, usage=usage, seconds=seconds, steps=len(replies))
    writer.append(trial)
    [task] = writer.run().tasks()
    writer.append(TrialGrader(task, case, Transcript(trial, case.prompt), (), None).grade(None))


def write_run(runs_dir: Path, models: int, cases: int) -> Run:
    rng = random.Random(0)
    task = Task(name="orders", source="", folder="", cases=tuple(make_case(number, rng) for number in range(cases)))
    names = [f"scripted/{rng.choice(WORDS[20:])}-{rng.choice(['mini', 'pro', 'flash'])}-{n}" for n in range(models)]
    with RunWriter.create(runs_dir) as writer:
        writer.write_tasks([task])
        manifest = new_manifest(
            writer,
            origin="demo",
            candidates=tuple(ModelSpec(name=name, model=name) for name in names),
            tasks=(TaskEntry(name=task.name, fingerprint="", data_fingerprint="", rubric_fingerprint=""),),
            cases=tuple(StoredCase(id=case.id, task=task.name, tags=case.tags) for case in task.cases),
        )
        writer.write_manifest(manifest)
        for name in names:
            size = rng.random()
            traits = (0.55 + 0.3 * size + rng.uniform(0, 0.12), 10 ** (2 * size - 3.5), rng.uniform(1, 9))
            for case in task.cases:
                write_trial(writer, name, case, traits, rng)
        return writer.run()


def time_in_chromium(file: Path) -> dict[str, float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_seconds() -> float:
            page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        page.goto(file.resolve().as_uri(), timeout=0)
        loaded = cpu_seconds()
        page.evaluate("document.querySelector('.grid a').click()")
        page.wait_for_selector(".trial.open")
        return {"open the page": loaded, "open a trial": cpu_seconds() - loaded}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", type=int, default=25)
    parser.add_argument("--cases", type=int, default=500)
    parser.add_argument("--keep", type=Path, help="leave the run and its page in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        run = write_run(folder / "runs", options.models, options.cases)
        started = time.process_time()
        file = folder / "report.html"
        file.write_text(render_page(build_report(run, run.manifest.policy)), encoding="utf-8")
        seconds = {"write the page": time.process_time() - started, **time_in_chromium(file)}
        stored = sum(log.stat().st_size for log in run.folder.glob("*.jsonl"))
        print(f"{options.models} models × {options.cases} cases")
        print(f"run {stored / 1e6:.1f} MB, page {file.stat().st_size / 1e6:.2f} MB")
        for what, spent in seconds.items():
            print(f"{what}: {spent:.2f} CPU seconds")


if __name__ == "__main__":
    main()
