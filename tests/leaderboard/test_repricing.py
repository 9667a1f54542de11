"""Today's prices on a stored run, effort levels by name, and which models to try next."""

import json
import shlex
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import Request, urlopen

import pytest

import bakeoff
from bakeoff.errors import InputError
from bakeoff.loading.config import resolve_models
from support.answers import boxes, count_box
from support.cli import by_model
from support.server import Server, query, say


@pytest.fixture
def here(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)
    return cli


def priced(cli, **prices):
    rates = {name: rate if isinstance(rate, dict) else {"input": rate, "output": rate} for name, rate in prices.items()}
    cli.write("bakeoff.yaml", {"models": {name: {"price": price} for name, price in rates.items()}})


def run_of(cli, models, script=lambda request: count_box(cost=None, tokens=(900, 100)), cases=3, **options):
    with Server(script) as server:
        task = cli.write("task.yaml", boxes(cases))
        return bakeoff.run(task, models=models, base_url=server.url, no_judge=True, margin=50, **options)


def costs(board):
    return pytest.approx({row.model: row.cost_usd for row in board.rows})


def test_new_prices_change_the_costs_and_the_default_but_not_the_spend(here):
    priced(here, small=2, big=10)
    run = run_of(here, ["small", "big"])
    assert not run.leaderboard().out_of_date and costs(run.leaderboard(reprice=True)) == {"small": 0.002, "big": 0.01}
    priced(here, small=2, big=5)
    assert not run.leaderboard().out_of_date
    priced(here, small=2, big=1)
    today = here.json("leaderboard", "--reprice")
    assert (today["default"], today["repriced"], today["spend_usd"]) == ("big", True, pytest.approx(0.036))
    assert by_model(today)["big"]["cost_usd"] == pytest.approx(0.001)
    stored = run.leaderboard(current="big")
    assert (stored.default, stored.out_of_date, stored.decision.firm) == ("small", True, False)
    assert stored.decision.headline.startswith("At today's prices the default would be big.")
    assert "--reprice" in stored.fixes[0]
    assert "Default: big" in here("report", "--format", "markdown", "--reprice").stdout


def test_each_call_is_priced_on_its_own_with_its_cached_tokens(here):
    def script(request):
        reply = count_box(tokens=(3000, 0)) if request.step else say(calls=[query("SELECT 1")], tokens=(1000, 0))
        reply.body["usage"]["prompt_tokens_details"] = {"cached_tokens": 500 * (not request.step)}
        return reply

    run = run_of(here, ["m", "unlisted"], script)
    long = {"from_tokens": 2000, "input": 10, "output": 0}
    priced(here, m={"input": 2, "output": 0, "cached_input": 1, "long_context": long})
    board = run.leaderboard(reprice=True)
    assert costs(board) == {"m": (500 * 2 + 500 * 1 + 3000 * 10) / 1e6, "unlisted": 0.002}
    assert "the stored cost stands in 3 trials of unlisted" in board.limits[1]


def test_an_agents_other_models_are_repriced_at_their_own_prices(here):
    def agent(request):
        for model in ("helper", "main"):
            body = json.dumps({"model": model, "messages": request["messages"]}).encode()
            headers = {"Authorization": f"Bearer {request['api_key']}", "Content-Type": "application/json"}
            with urlopen(Request(f"{request['base_url']}/chat/completions", body, headers)) as reply:
                text = json.load(reply)["choices"][0]["message"]["content"]
        return text

    priced(here, m=10, helper=2)
    run = run_of(here, ["m"], agent=agent, swap="main")
    priced(here, m=5, helper=1)
    assert (costs(run.leaderboard()), costs(run.leaderboard(reprice=True))) == ({"m": 0.012}, {"m": 0.006})


def test_a_run_opens_without_its_config_or_with_a_broken_one(here):
    priced(here, small=2, big=10)
    run = run_of(here, ["small@low", "big"])
    (here.folder / "bakeoff.yaml").unlink()
    assert costs(run.leaderboard(reprice=True)) == {"small@low": 0.002, "big": 0.01}
    here.write("bakeoff.yaml", "models: [")
    assert run.leaderboard().default == "small@low"
    with pytest.raises(InputError, match=r"bakeoff\.yaml"):
        run.leaderboard(reprice=True)


def test_a_races_pick_does_not_stand_at_other_prices(here):
    priced(here, small=1, big=50)
    run = run_of(here, ["small", "big"], cases=60, race=True)
    assert [row.status for row in run.leaderboard(reprice=True).rows] == ["complete", "stopped"]
    assert not run.leaderboard(reprice=True).provisional
    priced(here, small=50, big=1)
    assert run.leaderboard(reprice=True).provisional and run.leaderboard().out_of_date


def test_an_import_has_nothing_to_reprice(cli):
    cli("import", cli.write("r.csv", "model,case,score\na,x,100\n"))
    assert "no tokens" in cli("leaderboard", "--reprice", exit=2).stderr


def test_a_level_after_the_name_is_the_reasoning_effort(here):
    fast = {"model": "m", "params": {"temperature": 0, "reasoning_effort": "low"}}
    here.write("bakeoff.yaml", {"models": {"quickest": fast, "own@max": "n", "tool": {"command": "true"}}})
    names = ["m@low", "m@2026", "v/m@2026@none", "quickest@high", "own@max", "@high"]
    assert [(spec.name, spec.model, spec.params) for spec in resolve_models(names, None, None)] == [
        ("m@low", "m", {"reasoning_effort": "low"}),
        ("m@2026", "m@2026", {}),
        ("v/m@2026@none", "v/m@2026", {"reasoning_effort": "none"}),
        ("quickest@high", "m", {"temperature": 0, "reasoning_effort": "high"}),
        ("own@max", "n", {}),
        ("@high", "@high", {}),
    ]
    for name, message in (("tool@low", "is a command"), ("quickst@low", "Did you mean 'quickest'")):
        with pytest.raises(InputError, match=message):
            resolve_models([name], None, None)


@contextmanager
def gateway(entries, status=200):
    """Lists these models, and answers every question rightly for a cent."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.path, self.headers["Authorization"]))
            self.reply(status, {"data": entries})

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.reply(200, count_box(cost=0.01, tokens=(900, 100)).body)

        def reply(self, code, body):
            self.send_response(code)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_): ...

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def entry(name, rate, parameters=("tools",)):
    return {"id": name, "pricing": {"prompt": rate, "completion": rate}, "supported_parameters": parameters}


def test_models_prices_a_gateways_models_on_the_runs_tokens_and_its_command_works(cli):
    entries = [entry("ours", "0.00001"), entry("cheap", "0.000001"), entry("dear", "0.0001"), entry("router", "-1")]
    cli.env["BAKEOFF_API_KEY"] = "sk-for-the-gateway"
    with gateway([*entries, entry("chat-only", "0", ()), {"id": "bare"}, "junk"]) as server:
        cli.run(server, cli.write("task.yaml", boxes(3)), ["ours"], "--no-judge")
        rows = {row["model"]: row for row in cli.json("models")}
        assert list(rows) == ["cheap", "ours", "dear", "router", "bare"]
        assert (rows["cheap"]["cost_usd"], rows["cheap"]["run_usd"]) == pytest.approx((0.001, 0.003))
        assert rows["ours"]["in_run"] and rows["router"]["cost_usd"] is None and rows["bare"]["calls_tools"] is None
        assert server.asked == [("/v1/models", "Bearer sk-for-the-gateway")]
        command = shlex.split(cli("models").stdout.partition("To add them: bakeoff ")[2])
        assert set(by_model(cli.json(*command))) == {"ours", "cheap"}


def test_models_lists_only_the_providers_that_have_a_key(cli):
    assert "OPENAI_API_KEY" in cli("models", exit=2).stderr
    cli.env["ANTHROPIC_API_KEY"] = "unused"
    rows = cli.json("models")
    assert all(row["model"].startswith("anthropic/") and row["cost_usd"] is None for row in rows)
    assert 0 < sum(row["worth_adding"] for row in rows) <= 5


def test_models_names_the_key_that_a_gateway_refuses(cli):
    with gateway([], 401) as server:
        assert "Check BAKEOFF_API_KEY" in cli("models", "--base-url", server.url, exit=2).stderr
