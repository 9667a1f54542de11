"""Who pays for a call, as the scheduler enters it in the ledger."""

import asyncio

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.domain.run import Manifest, Options, StoredCase
from bakeoff.errors import HaltedError
from bakeoff.scheduler.dispatch import Scheduler
from bakeoff.scheduler.model_state import TrialState
from bakeoff.store.reader import Run
from support.cli import ROOT

MODEL = ModelSpec(name="a", model="a")


def scheduler(ledger):
    known = {"id": "r", "created": "", "bakeoff_version": "", "cases": (StoredCase(id="one"),)}
    manifest = Manifest(**known, candidates=(MODEL,), options=Options(budget=1))
    return Scheduler(manifest, list(ledger), ledger.append, lambda model: None)


async def pay(scheduler, payer, usd):
    model = scheduler.state_of(MODEL, payer)
    limiter = scheduler.limiter(model, TrialState(model))
    await limiter.admit(100)
    await limiter.release("replied", usd)


def test_a_candidate_that_becomes_the_judge_pays_apart_and_inside_the_budget():
    ledger = []
    asyncio.run(pay(scheduler(ledger), "judge", 0.6))
    resumed = scheduler(ledger)
    with pytest.raises(HaltedError, match="budget"):
        asyncio.run(pay(resumed, "judge", 0.6))
    asyncio.run(pay(resumed, "candidate", 0.1))
    assert [(charge.model, charge.payer) for charge in ledger] == [("a", "judge"), ("a", "candidate")]


def test_the_ledger_of_format_1_names_its_payers():
    charges = list(Run(ROOT / "tests/fixtures/format-1/run").charges())
    assert {charge.model for charge in charges if charge.payer == "judge"} == {"scripted-judge"}
    assert "scripted-right" in {charge.model for charge in charges if charge.payer == "candidate"}
