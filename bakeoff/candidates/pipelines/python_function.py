"""A Python callable: the request as a dict, the reply as a string or a dict."""

import asyncio
import json
import time
import traceback
from collections.abc import Callable
from typing import Any

from pydantic_core import to_jsonable_python

from bakeoff.candidates.pipelines.reply import ProgramResult
from bakeoff.gateway.http_client import MAX_REPLY_BYTES
from bakeoff.tools.calling import call_function


async def ask_function(function: Callable[..., Any], request: bytes, timeout: float) -> ProgramResult:
    started = time.perf_counter()
    try:
        async with asyncio.timeout(timeout) as limit:
            reply = await call_function(function, json.loads(request))
        seconds = time.perf_counter() - started
        output = _as_json(reply)
    except Exception:
        if limit.expired():
            return ProgramResult(timeout)
        return ProgramResult(0, crash="The function failed.", stderr=traceback.format_exc())
    return ProgramResult(seconds, output) if seconds <= timeout else ProgramResult(timeout)


def _as_json(reply: object) -> str:
    if not isinstance(reply, str) and not (isinstance(reply, dict) and "text" in reply):
        raise TypeError(f'It must return a string or a dict with "text", and returned {reply!r:.100}')
    output = reply if isinstance(reply, str) else json.dumps(reply, default=_plain)
    if len(output) > MAX_REPLY_BYTES:
        raise ValueError(f"Its reply is over {MAX_REPLY_BYTES // 2**20} MB.")
    return output


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else to_jsonable_python(value)  # tolist is for NumPy
