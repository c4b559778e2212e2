"""The way to each URL: direct, or through the user's proxy, and past the address guard in both.

A proxy looks names up for itself, and may get another answer than the guard did. So it is given a
name only if the user named that host, or if a certificate will have to vouch for it. For plain
http it is asked for a tunnel to the very address that the guard checked.
"""

from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from yaodian.errors import OptionError
from yaodian.library.addresses import Guard


class Routes:
    """Connection pools, by the proxy settings of the environment or the system."""

    def __init__(self, guard: Guard, connections: int) -> None:
        self._guard, self._settings = guard, getproxies()
        self._options: dict[str, Any] = {
            "ssl_context": httpx.create_ssl_context(),
            "max_connections": connections,
        }
        self._direct = httpcore.ConnectionPool(network_backend=guard, **self._options)
        self._proxied: dict[tuple[str, bool], httpcore.ConnectionPool] = {}

    def pool_for(self, url: httpx.URL) -> httpcore.ConnectionPool:
        setting = self._settings.get(url.scheme) or self._settings.get("all")
        if not setting or proxy_bypass(url.netloc.decode()):
            return self._direct
        host, is_secure = url.raw_host.decode(), url.scheme == "https"
        port = url.port or (443 if is_secure else 80)
        if not (is_named := self._guard.is_named(host, port)):
            self._check(host, port)
        key = setting, is_named or is_secure
        return self._proxied.get(key) or self._proxied.setdefault(key, self._through(*key))

    def close(self) -> None:
        for pool in self._direct, *self._proxied.values():
            pool.close()

    def _check(self, host: str, port: int) -> None:
        try:
            self._guard.checked(host, port)
        except OSError:
            raise httpcore.ProxyError(
                f"it is not asked for {host}, whose address cannot be looked up here to check it; "
                "if you trust that host, give it with --allow-host"
            ) from None

    def _through(self, setting: str, by_name: bool) -> httpcore.ConnectionPool:
        proxy = _proxy(setting)
        backend = _ToProxy(self._guard) if by_name else _Tunnel(self._guard, proxy)
        return httpcore.ConnectionPool(
            proxy=proxy if by_name else None, network_backend=backend, **self._options
        )


def _proxy(setting: str) -> httpcore.Proxy:
    try:
        given = httpx.Proxy(setting if "://" in setting else f"http://{setting}")
        if given.url.scheme in ("http", "https") and 0 < (given.url.port or 80) < 2**16:
            return httpcore.Proxy(str(given.url), given.raw_auth)
    except (httpx.InvalidURL, ValueError):
        pass
    raise OptionError(
        "the proxy setting is not an http or https address; "
        "set HTTP_PROXY and HTTPS_PROXY like http://127.0.0.1:7890"
    )


class _ToProxy(httpcore.NetworkBackend):
    """The proxy may be private, but that gives no link the right to lead to it."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *_: Any, **__: Any
    ) -> httpcore.NetworkStream:
        try:
            return self._guard.dial(self._guard.addresses(host), port, timeout)
        except (httpcore.ConnectError, httpcore.ConnectTimeout, OSError):
            raise httpcore.ProxyError(
                f"{host}:{port} does not answer; check HTTP_PROXY and HTTPS_PROXY"
            ) from None


class _Tunnel(httpcore.NetworkBackend):
    def __init__(self, guard: Guard, proxy: httpcore.Proxy) -> None:
        self._guard, self._proxy = guard, proxy

    def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *_: Any, **__: Any
    ) -> httpcore.NetworkStream:
        # IPv4 first, since this machine's routes say nothing of the proxy's.
        address = min(self._guard.checked(host, port), key=lambda address: ":" in address)
        target = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"
        url = self._proxy.url
        connection = httpcore.HTTPConnection(url.origin, network_backend=_ToProxy(self._guard))
        reply = connection.handle_request(
            httpcore.Request(
                "CONNECT",
                httpcore.URL(scheme=url.scheme, host=url.host, port=url.port, target=target),
                headers=[(b"Host", target.encode()), *self._proxy.headers],
                extensions={"timeout": dict.fromkeys(("connect", "read", "write"), timeout)},
            )
        )
        if not 200 <= reply.status < 300:
            connection.close()
            raise httpcore.ProxyError(
                f"it answered {reply.status} when asked for a tunnel to {host}; "
                "if you trust that host, give it with --allow-host"
            )
        return reply.extensions["network_stream"]
