"""An HTTP service: the request by POST, the reply in the body."""

from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack

from yarl import URL

from bakeoff.candidates.pipelines.reply import ProgramResult
from bakeoff.domain.candidate import ServiceSpec
from bakeoff.errors import ContextOverflowError, OutOfTimeError
from bakeoff.gateway.faults import TransientError, failure_of
from bakeoff.gateway.http_client import HttpClient, NoResponseError
from bakeoff.tools.launching import read_headers

_PROXY_STATUSES = (429, 502, 503, 504)  # these come from a load balancer or proxy, not from the service


class Service:
    def __init__(
        self, spec: ServiceSpec, env: Mapping[str, str], redact: Callable[[str], str], stack: AsyncExitStack
    ) -> None:
        self._url, self._redact = URL(spec.url), redact
        self._headers = {"Content-Type": "application/json", **read_headers(spec.headers_env, env, spec.name)}
        self._http = HttpClient(env)
        stack.push_async_callback(self._http.close)

    async def __call__(
        self, request: bytes, timeout: float, has_called: Callable[[], bool] = lambda: False
    ) -> ProgramResult:
        """Once an agent `has_called` a model for this request, its own HTTP error is a crash, and is not retried."""
        try:
            exchange = await self._http.post(self._url, self._headers, request, timeout)
        except NoResponseError as error:
            raise TransientError(self._redact(str(error))) from None
        except OutOfTimeError:
            return ProgramResult(timeout)
        if exchange.status < 300:
            return ProgramResult(exchange.seconds, exchange.content.decode("utf-8-sig", "replace"))
        failure = failure_of(exchange, (), self._redact)
        # An overflow comes from a model inside it, which the service failed to handle.
        if isinstance(failure, ContextOverflowError) or (has_called() and exchange.status not in _PROXY_STATUSES):
            return ProgramResult(0, crash=str(failure))
        raise failure
