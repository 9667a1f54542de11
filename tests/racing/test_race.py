import asyncio
import random
import re
from collections import Counter, deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bakeoff.domain.candidate import ImportedSpec
from bakeoff.domain.grade import CheckResult
from bakeoff.domain.policy import Policy
from bakeoff.domain.result import Result, Spend
from bakeoff.domain.run import Manifest, Options, StoredCase
from bakeoff.domain.trial import TrialKey
from bakeoff.leaderboard.board import build_leaderboard
from bakeoff.leaderboard.racing.simulation import Replay
from bakeoff.leaderboard.scored_run import ScoredRun
from bakeoff.runner.race_plan import RacePlan
from support.boards import graded
from support.cli import by_model
from support.server import Server, fail, say

# Share of cases right, dollars and seconds a trial.
FIELD = {"dear": (0.9, 0.02, 1), "value": (0.9, 0.002, 5), "weak": (0.4, 0.001, 2), "dear-and-weak": (0.5, 0.03, 2)}
CASES = 200


def manifest_of(models, cases=CASES, repeats=1, seed=0, **policy):
    return Manifest(
        id="r",
        created="",
        bakeoff_version="",
        options=Options(race=True, repeats=repeats, seed=seed),
        policy=Policy(**policy),
        candidates=tuple(ImportedSpec(name=model) for model in models),
        cases=tuple(StoredCase(id=str(case)) for case in range(cases)),
    )


def answers(field):
    def answer(key):
        rate, cost, seconds = field[key.model]
        case = int(key.case)
        return Result(*key, 100 * (case * 37 % 100 < rate * 100), cost and cost * (0.5 + case % 7 / 6), seconds)

    return answer


def every_result(manifest, answer):
    repeats = range(manifest.options.repeats)
    return [answer(TrialKey(m, case.id, r)) for m in manifest.models for case in manifest.cases for r in repeats]


class Driver:
    """Runs a plan as the scheduler does, with trials ending in the order that they began."""

    def __init__(self, manifest, answer, earlier=(), started=(), guarded=(), concurrency=1, most=None):
        self.plan = RacePlan(manifest, earlier, started, guarded)
        self.asked, self.results, self.in_flight = [], list(earlier), []
        asyncio.run(self._drive(answer, concurrency, most))
        self.outcome = self.plan.outcome()
        self.trials = Counter(key.model for key in self.asked)
        assert len({*self.asked, *(result.key for result in earlier)}) == len(self.asked) + len(earlier)

    async def _drive(self, answer, concurrency, most):
        running = deque()
        while True:
            while len(running) < concurrency and (key := await self.plan.next(lambda _: len(self.asked) != most)):
                running.append(key)
                self.asked.append(key)
            if not running:
                return
            self.in_flight.append(len(running))
            result = answer(key := running.popleft())
            self.results += [result] if result else []
            self.plan.finished(key, result)


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_live_race_and_its_replay_agree(repeats):
    manifest, answer = manifest_of(FIELD, repeats=repeats, seed=3), answers(FIELD)
    live = Driver(manifest, answer)
    race = Replay(ScoredRun(manifest, every_result(manifest, answer)), manifest.policy).race(3)
    assert (live.outcome.pick, live.trials) == (race.default, race.trials)
    assert (race.default, race.borne_out) == ("value", True)
    assert race.spend_fraction < 0.4 / repeats**0.5
    assert {"dear-and-weak", "weak"} <= set(live.outcome.stopped)


@pytest.mark.parametrize(
    ("changes", "policy", "pick"),
    [
        ({}, {"prefer": "speed"}, "dear"),
        ({}, {"max_seconds": 3}, "dear"),
        ({}, {"max_cost": 0.0015}, "weak"),
        ({}, {"margin": 70}, "weak"),
        ({}, {"min_task": 99}, None),
        ({"value": (0.9, None, 5)}, {}, "dear"),
        ({"dear": (0.9, 0, 1)}, {}, "dear"),
        ({model: (rate, None, seconds) for model, (rate, _, seconds) in FIELD.items()}, {}, "dear"),
        ({"weak": (1, 0.1, 2)}, {}, "weak"),
    ],
)
def test_the_race_follows_the_policy_and_stops_early(changes, policy, pick):
    field = FIELD | changes
    manifest = manifest_of(field, **policy)
    race = Driver(manifest, answers(field), concurrency=8)
    assert race.outcome.pick == pick
    assert len(race.asked) < 0.7 * len(field) * CASES
    board = build_leaderboard(
        manifest.model_copy(update={"race": race.outcome}), race.results, Spend(0), manifest.policy
    )
    assert (board.default, board.complete) == (pick, True)


def test_one_early_unpriced_trial_does_not_rule_a_model_out():
    unpriced = []

    def answer(key):
        result = answers(FIELD)(key)
        if key.model == "value" and not unpriced:
            unpriced.append(key)
            return result._replace(cost_usd=None)
        return result

    assert Driver(manifest_of(FIELD), answer).outcome.pick == "value"


def test_the_pick_has_passed_every_blocking_check():
    guarded = ["17", "60", "133"]

    def answer(key):
        check = CheckResult(name="No dose", blocking=True, passed=(key.model, key.case) != ("value", "133"))
        return graded(answers(FIELD)(key), checks=(check,) if key.case in guarded else ())

    race = Driver(manifest_of(FIELD), answer, guarded=guarded)
    assert race.outcome.pick == "dear"
    assert {TrialKey("dear", case, 0) for case in guarded} <= set(race.asked)


def test_a_race_cut_short_is_undecided_and_goes_on_where_it_was():
    manifest, answer = manifest_of(FIELD), answers(FIELD)
    first = Driver(manifest, answer, most=50)
    assert first.outcome is None
    started = first.asked[-1]
    second = Driver(manifest, answer, earlier=first.results[:-1], started={started})
    assert (second.asked[0], second.outcome.pick) == (started, "value")
    again = Driver(manifest, answer, earlier=second.results)
    assert (again.asked, again.outcome) == ([], second.outcome)


def test_a_model_added_later_can_win():
    field = FIELD | {"late": (0.95, 0.0005, 1)}
    earlier = Driver(manifest_of(FIELD), answers(FIELD)).results
    assert Driver(manifest_of(field), answers(field), earlier=earlier).outcome.pick == "late"


def test_the_others_race_on_past_a_broken_model_and_unfinished_trials():
    def answer(key):
        return None if key.model == "weak" or int(key.case) % 50 == 0 else answers(FIELD)(key)

    race = Driver(manifest_of(FIELD), answer, concurrency=4)
    assert race.outcome.pick == "value"
    assert "weak" not in race.outcome.stopped
    assert race.trials["weak"] < 20


def test_the_concurrency_is_kept_busy():
    race = Driver(manifest_of(FIELD), answers(FIELD), concurrency=16)
    assert sum(race.in_flight) / len(race.in_flight) > 0.8 * 16


amounts = st.sampled_from([None, 0, 0.1, 0.2, 0.3])
trials = st.tuples(st.sampled_from([-50, 0, 0.1, 97, 98.5, 100]), amounts, amounts)
policies = st.fixed_dictionaries(
    {
        "margin": st.sampled_from([0, 2, 50]),
        "prefer": st.sampled_from(["cost", "speed"]),
        "min_task": st.sampled_from([None, 50]),
        "max_cost": st.sampled_from([None, 0.2]),
        "max_seconds": st.sampled_from([None, 0.15]),
    }
)


@settings(max_examples=200)
@given(st.integers(1, 4), st.integers(1, 2), st.integers(1, 2), policies, st.data())
def test_with_every_trial_run_the_pick_is_the_leaderboards_default(models, cases, repeats, policy, data):
    manifest = manifest_of("dcba"[:models], cases, repeats, **policy)
    results = every_result(manifest, lambda key: Result(*key, *data.draw(trials)))
    race = Replay(ScoredRun(manifest, results), manifest.policy).race(0)
    assert race.default == build_leaderboard(manifest, results, Spend(0), manifest.policy).default
    assert race.spend_fraction == 1


def test_the_promise_holds_on_graded_scores_that_go_below_zero():
    races = []
    for seed in range(30):
        draw = random.Random(seed)
        ease = [draw.gauss(0, 30) for _ in range(120)]
        field = {model: (draw.gauss(45, 6), draw.lognormvariate(-4, 1)) for model in "abcd"}

        def answer(key, draw=draw, ease=ease, field=field):
            ability, price = field[key.model]
            score = min(100, ability + ease[int(key.case)] + draw.gauss(0, 20))
            return Result(*key, score, price * draw.lognormvariate(0, 0.7))

        manifest = manifest_of(field, cases=120)
        races.append(Replay(ScoredRun(manifest, every_result(manifest, answer)), manifest.policy).race(seed))
    assert sum(race.borne_out for race in races) >= 28
    assert sum(race.spend_fraction for race in races) / len(races) < 0.6


@pytest.mark.parametrize("policy", [{}, {"prefer": "speed"}, {"max_cost": 0.008}])
def test_a_pick_is_run_while_runaway_trials_could_overturn_it(policy):
    def answer(key):
        case = int(key.case)
        amount = 0.007 if key.model == "steady" else 0.004 * (60 if case < 4 else 1)
        return Result(*key, 100 * (case % 20 != 19), amount * (1 + case % 7 / 30), 1000 * amount)

    manifest = manifest_of(["loopy", "steady"], **policy)
    replay = Replay(ScoredRun(manifest, every_result(manifest, answer)), manifest.policy)
    assert sum(replay.race(seed).default == "steady" for seed in range(20)) >= 18


def test_simulate_prints_what_races_would_have_done(cli):
    results = every_result(manifest_of(FIELD), answers(FIELD))
    lines = [f"{result.model},{result.case},{result.task},{result.cost_usd}" for result in results]
    cli("import", cli.write("results.csv", "\n".join(["model,case,score,cost_usd", *lines, "partial,1,100,0"])))
    simulation = cli.json("simulate", "--seeds", 4)
    spends = [race["spend_fraction"] for race in simulation["races"]]
    assert (simulation["full_default"], simulation["agreement"]) == ("value", 1)
    assert simulation["spend_fraction"] == pytest.approx(sum(spends) / 4)
    assert len(set(spends)) == 4
    table = cli("simulate", "--seeds", 2, "--margin", 70).stdout
    assert "The full run gives weak at --margin 70." in table
    assert "left out of the races and the spend: partial." in table


def test_a_real_race_spends_less_and_resumes_after_a_budget_and_a_refused_key(cli):
    cases = [{"id": f"c{c}", "prompt": f"How many are in box <{c}>?", "expect": "SELECT 42 AS n"} for c in range(100)]
    refused = {"value"}

    def script(request):
        rate, cost, _ = FIELD[request.model]
        right = int(re.search(r"<(\d+)>", request.text)[1]) * 37 % 100 < rate * 100
        return fail(401) if request.model in refused else say(f"There are {42 if right else 17}.", cost=cost)

    with Server(script) as server:
        cut = cli.run(server, cli.write("task.yaml", {"cases": cases}), FIELD, "--race", "--budget", 0.2, exit=3)
        assert (cut["complete"], server.billed <= 0.23) == (False, True)
        assert cli.json("resume", "--budget", 100, exit=3)["default"] == "dear"
        refused.clear()
        board = cli.json("resume")
    assert (board["default"], board["complete"]) == ("value", True)
    assert by_model(board)["dear-and-weak"]["status"] == "stopped"
    assert board["spend_usd"] == pytest.approx(server.billed)
    assert server.billed < 0.7 * 100 * sum(cost for _, cost, _ in FIELD.values())
    assert "was raced" in cli("simulate", exit=2).stderr
