"""Retries a transient error, with exponential back-off or after the wait that the server asks for."""

import random
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeVar, cast

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential

from bakeoff.errors import OutageError
from bakeoff.gateway.faults import TransientError

MAX_RETRY_AFTER = 120
_RETRIES = 6
_RATE_LIMIT_RETRIES = 10  # their back-off outlasts a limit per minute
_RETRY_AFTER_RETRIES = 20  # for a rate limit that says when to come back
_BACK_OFF = wait_exponential(multiplier=0.5, max=20)

T = TypeVar("T")


async def with_retries(attempt: Callable[[], Awaitable[T]], sleep: Callable[[float], Awaitable[None]]) -> T:
    try:
        return await attempt()  # most calls end here, and are spared the CPU of setting tenacity up
    except TransientError as fault:
        first_fault = fault
    transient = retry_if_exception_type(TransientError)
    async for current in AsyncRetrying(
        sleep=sleep, retry=transient, wait=_wait, stop=_stop, retry_error_callback=_give_up
    ):
        with current:
            if current.retry_state.attempt_number == 1:
                raise first_fault
            return await attempt()
    raise AssertionError("tenacity raises when it stops")


def _fault(state: RetryCallState) -> TransientError:
    return cast(TransientError, state.outcome and state.outcome.exception())


def _wait(state: RetryCallState) -> float:
    asked = _fault(state).retry_after
    # Jitter keeps calls that failed together from coming back together, and never shortens a stated wait.
    return _BACK_OFF(state) * random.uniform(0.5, 1) if asked is None else asked * random.uniform(1, 1.1)


def _stop(state: RetryCallState) -> bool:
    fault = _fault(state)
    if (fault.retry_after or 0) > MAX_RETRY_AFTER:
        return True
    if not fault.rate_limited:
        return state.attempt_number > _RETRIES
    return state.attempt_number > (_RATE_LIMIT_RETRIES if fault.retry_after is None else _RETRY_AFTER_RETRIES)


def _give_up(state: RetryCallState) -> NoReturn:
    fault = _fault(state)
    if (asked := fault.retry_after or 0) > MAX_RETRY_AFTER:
        raise OutageError(f"{fault} (it asks for a wait of {asked:,.0f} s, and the limit is {MAX_RETRY_AFTER} s)")
    raise OutageError(f"{fault} (tried {state.attempt_number} times)")
