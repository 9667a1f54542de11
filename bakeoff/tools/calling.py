"""Calls a user's Python function, sync or async, without holding up other trials."""

import asyncio
import concurrent.futures
import inspect
import threading
from collections.abc import Callable
from typing import Any


async def call_function(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    try:
        if inspect.iscoroutinefunction(function):
            return await function(*args, **kwargs)
        result = await _in_thread(lambda: function(*args, **kwargs))
        return await result if inspect.isawaitable(result) else result
    except SystemExit as error:
        raise RuntimeError(f"It called exit({error.code!r}).") from error
    except asyncio.CancelledError as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise RuntimeError("Something that it awaited was cancelled.") from error


def _in_thread(work: Callable[[], Any]) -> "asyncio.Future[Any]":
    """A thread of its own: a pool's queue would count as working time, and a pool waits at exit for a hung call."""
    future: concurrent.futures.Future[Any] = concurrent.futures.Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except (SystemExit, StopIteration, asyncio.CancelledError) as error:  # none can cross an asyncio future
            future.set_exception(RuntimeError(f"It raised {error!r}."))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)
