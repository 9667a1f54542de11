"""An HTTP service: the request by POST, the reply in the body."""

from collections.abc import Callable, Mapping

from yarl import URL

from bakeoff.candidates.pipelines.pipeline import Ended
from bakeoff.domain.candidate import ServiceSpec
from bakeoff.errors import ContextOverflowError, OutOfTimeError
from bakeoff.gateway.faults import PassingError, failure_of
from bakeoff.gateway.wire import NoResponseError, Wire
from bakeoff.tools.launching import read_headers


class Service:
    def __init__(self, spec: ServiceSpec, env: Mapping[str, str], wire: Wire, redact: Callable[[str], str]) -> None:
        self._url, self._wire, self._redact = URL(spec.url), wire, redact
        self._headers = {"Content-Type": "application/json", **read_headers(spec.headers_env, env, spec.name)}

    async def __call__(self, request: bytes, timeout: float) -> Ended:
        try:
            exchange = await self._wire.post(self._url, self._headers, request, timeout)
        except NoResponseError as error:
            raise PassingError(self._redact(str(error))) from None
        except OutOfTimeError:
            return Ended(timeout)
        if exchange.status < 300:
            return Ended(exchange.seconds, exchange.content.decode("utf-8-sig", "replace"))
        failure = failure_of(exchange, (), self._redact)
        if isinstance(failure, ContextOverflowError):  # from a model inside it, which the service failed to handle
            return Ended(0, crash=str(failure))
        raise failure
