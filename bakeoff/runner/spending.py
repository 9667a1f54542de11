"""Ties a scheduler to a run's ledger and to whoever is watching."""

from bakeoff.domain.trial import Charge
from bakeoff.runner.request import Observer
from bakeoff.scheduler.lane import Lane
from bakeoff.scheduler.trials import Scheduler
from bakeoff.store.writer import RunWriter


def scheduler_for(writer: RunWriter, observer: Observer) -> Scheduler:
    def record(charge: Charge) -> None:
        writer.append(charge)
        if charge.cost_usd:
            observer.spent(scheduler.spent)

    def announce(lane: Lane) -> None:
        observer.warn(f"Stopped {'the judge ' if lane.by_judge else ''}{lane.name}: {lane.halted}")

    scheduler = Scheduler(writer.manifest, writer.run().charges(), record, announce)
    if scheduler.spent:
        observer.spent(scheduler.spent)
    return scheduler
