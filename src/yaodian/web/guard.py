"""Who may call the server.

Without a token it answers only to loopback names, so a page whose own name has been pointed at
this machine (DNS rebinding) gets nothing. With one, any name will do, and /api needs the token.
Either way, a browser may call /api only from the server's own page.
"""

import hmac
import ipaddress
import re
from functools import lru_cache

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from yaodian.web.replies import json_reply

# These hold no data. The page must load before it can ask for the token.
OPEN_PATHS = frozenset(("/", "/docs", "/openapi.json", "/health"))
_PORT = re.compile(r":\d+$")
_SAFETY_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token and token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFETY_HEADERS]
            await send(message)

        answer = self._app
        if scope["type"] == "http" and (objection := self._objection(scope)):
            status, reason = objection
            challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            answer = json_reply({"detail": reason}, status, challenge)
        await answer(scope, receive, send_safely)

    def _objection(self, scope: Scope) -> tuple[int, str] | None:
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"").lower()
        if not self._token and not is_loopback(_PORT.sub("", host.decode("latin-1"))):
            return 403, "the Host is not localhost; to use another name, start with --token"
        origin = headers.get(b"origin")
        if origin is not None and origin.lower() not in (b"http://" + host, b"https://" + host):
            return 403, "the Origin is another site; call the API from a program or the app's page"
        if scope["path"] in OPEN_PATHS:
            return None
        # A picture or a link on another site sends no Origin.
        if headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site"):
            return 403, "another site's page made this request; call the API from a program"
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        if self._token and not (
            scheme.lower() == b"bearer" and hmac.compare_digest(token.strip(), self._token)
        ):
            return 401, "the token is missing or wrong; send it as `Authorization: Bearer TOKEN`"
        return None
