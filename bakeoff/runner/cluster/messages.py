"""What the driver and a cluster's workers say to each other, in batches and in order."""

import asyncio
from typing import Any, Literal, NamedTuple

# To a worker: start (an Assignment), go (None, or the HaltedError to raise).
# To the driver: the Pacer's and the Journal's calls, end (a Trial, or the error to raise). lost is the driver's own.
Verb = Literal["start", "go", "admit", "release", "back_off", "record", "end", "lost"]


class Envelope(NamedTuple):
    ticket: int  # of one trial on one worker
    verb: Verb
    content: Any = None


class Outbox:
    """A Ray call costs about as much as a whole step, so one call carries all that has gathered since the last."""

    def __init__(self) -> None:
        self._envelopes: list[Envelope] = []
        self._filled = asyncio.Event()

    def put(self, envelope: Envelope) -> None:
        self._envelopes.append(envelope)
        self._filled.set()

    async def take_all(self) -> list[Envelope]:
        await self._filled.wait()
        self._filled.clear()
        envelopes, self._envelopes = self._envelopes, []
        return envelopes
