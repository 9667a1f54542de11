"""Searches with a user's regular expression, within a time limit.

`re` can be interrupted only on a process's main thread, and holds up every other thread meanwhile. So the search
runs in a small process of its own, which is this file.
"""

import atexit
import json
import re
import signal
import subprocess
import sys
import threading
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

SECONDS = 1.0  # of CPU, for one trial's texts
_SECONDS_WHEN_SLOW = 0.02  # for a pattern that has proved slow, so that a thousand trials don't take a thousand seconds
_MOST_TIME_OUTS = 3

_lock = threading.Lock()
_time_outs: Counter[str] = Counter()


def is_found(pattern: str, texts: Sequence[str]) -> bool | None:
    """None if it ran out of time."""
    with _lock:
        worker = _worker()
        assert worker.stdin and worker.stdout
        seconds = SECONDS if _time_outs[pattern] < _MOST_TIME_OUTS else _SECONDS_WHEN_SLOW
        try:
            print(json.dumps([pattern, texts, seconds]), file=worker.stdin, flush=True)
            found: bool | None = json.loads(worker.stdout.readline())
        except BaseException:  # Ctrl-C, say: its late reply must not be taken for the next search's
            _worker.cache_clear()
            worker.kill()
            raise
        _time_outs[pattern] += found is None
        return found


@cache
def _worker() -> "subprocess.Popen[str]":
    command = [sys.executable, "-I", "-S", "-W", "ignore", __file__]
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True)
    atexit.register(worker.communicate)
    return worker


def _serve() -> None:
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    for line in sys.stdin:
        pattern, texts, seconds = json.loads(line)
        pattern, *texts = (unicodedata.normalize("NFC", text) for text in (pattern, *texts))  # é, however it is typed
        found: bool | None
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            found = any(re.search(pattern, text) for text in texts)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except KeyboardInterrupt:
            found = None
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    _serve()
