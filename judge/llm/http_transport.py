"""Chat completions over plain HTTP, for endpoints that speak OpenAI's protocol.

The openai SDK takes several times more CPU, as benchmarks/throughput.py shows.
"""

import asyncio
from urllib.parse import urlsplit

import aiohttp

from judge.llm.models import Model
from judge.llm.network import proxy_for, trusted_certificates, untrusted
from judge.llm.responses import Fault, Response
from judge.messages import _

_LARGEST_RESPONSE = 32 * 2**20
_CONNECT_SECONDS = 20


class HttpTransport:
    def __init__(self, model: Model, concurrency: int) -> None:
        address = urlsplit(model.url or "")
        self._url = address._replace(path=f"{address.path}/chat/completions").geturl()
        self._seconds = model.settings.timeout
        self._concurrency = concurrency
        self._answers = 0
        self._last_answer = 0.0
        self._endpoint = model.endpoint
        # aiohttp's own `trust_env` would look the proxy up in a thread for every call.
        self._proxy = proxy_for(model.url)
        headers = {"content-type": "application/json"}
        if model.api_key and not address.username:
            headers["authorization"] = f"Bearer {model.api_key}"
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=trusted_certificates() if address.scheme == "https" else True),
            headers=headers | model.headers,
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=min(_CONNECT_SECONDS, self._seconds / 2)),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def send(self, key: str, body: bytes) -> Response:
        try:
            async with asyncio.timeout(None) as deadline:
                return await self._post(body, deadline)
        except aiohttp.ClientConnectorCertificateError:
            raise untrusted(self._endpoint) from None
        except aiohttp.ClientConnectorError as error:
            raise Fault(
                "unreachable", _("cannot connect: {value}", value=error.os_error.strerror or error.os_error)
            ) from None
        except (aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError, aiohttp.InvalidURL) as error:
            raise Fault("unreachable", _("cannot connect ({name})", name=type(error).__name__)) from None
        except TimeoutError:
            raise Fault("late", _("no answer in {seconds:g} s", seconds=self._seconds)) from None
        except (aiohttp.ClientError, OSError) as error:
            raise Fault("lost", _("the connection was dropped ({name})", name=type(error).__name__)) from None

    async def _post(self, body: bytes, deadline: asyncio.Timeout) -> Response:
        loop, answers_before = asyncio.get_running_loop(), self._answers
        timer: asyncio.TimerHandle

        def time_is_up() -> None:
            """A local server takes calls in turn, so waiting behind our own earlier calls is not counted."""
            nonlocal timer
            later = self._last_answer + self._seconds
            if self._answers - answers_before < self._concurrency and later > loop.time():
                timer = loop.call_at(later, time_is_up)
            else:
                deadline.reschedule(loop.time())

        timer = loop.call_later(self._seconds, time_is_up)
        try:
            async with self._session.post(self._url, data=body, proxy=self._proxy, allow_redirects=False) as response:
                data = bytearray()
                async for chunk in response.content.iter_any():
                    data += chunk
                    if len(data) > _LARGEST_RESPONSE:
                        raise Fault(
                            "lost",
                            _(
                                "the response is longer than {largest_response} MB",
                                largest_response=_LARGEST_RESPONSE // 2**20,
                            ),
                        )
        finally:
            timer.cancel()
        self._answers, self._last_answer = self._answers + 1, loop.time()
        return Response(response.status, data.decode(errors="replace"), response.headers)

    async def close(self) -> None:
        await self._session.close()
