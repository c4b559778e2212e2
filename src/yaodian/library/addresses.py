"""Which addresses may be fetched, and connections that go only to those.

The check sits where the socket is opened, on the addresses that the name resolved to. So every
redirect passes it, an odd spelling such as 0x7f.1 is judged by what it means, and a name has no
second look-up in which to change its answer.
"""

import ipaddress
import socket
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import httpcore

Resolver = Callable[[str], Sequence[str]]

_WEB_PORTS = (80, 443)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


class PrivateAddressError(Exception):
    """A host that the user did not name lies outside the public internet."""


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        wrapped = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if inner := wrapped or ip.ipv4_mapped or ip.sixtofour:
            return is_public(str(inner))
        return ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast


class Guard(httpcore.NetworkBackend):
    """Opens connections for httpcore, and holds each thread's request to its deadline."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._named: set[tuple[str, int]] = set()
        self._addresses: dict[str, Sequence[str]] = {}
        self._request = threading.local()

    def allow(self, host: str, port: int | None) -> None:
        """The user named this host. That opens its web ports, not every service on it."""
        self._named |= {(host, number) for number in (*_WEB_PORTS, port) if number}

    def start_request(self, seconds: float) -> None:
        self._request.deadline = time.monotonic() + seconds

    def wait_at_most(self, timeout: float | None) -> float:
        """A server that sends a byte now and then never trips the time-out of a single read."""
        left: float = self._request.deadline - time.monotonic()
        if left <= 0:
            raise httpcore.ReadTimeout
        return min(left, timeout or left)

    def is_named(self, host: str, port: int) -> bool:
        return (host, port) in self._named

    def addresses(self, host: str) -> Sequence[str]:
        """They stay the same for as long as this guard lives."""
        if host not in self._addresses:
            self._addresses.setdefault(host, self._resolver(host))
        return self._addresses[host]

    def checked(self, host: str, port: int) -> Sequence[str]:
        addresses = self.addresses(host)
        if not self.is_named(host, port) and not (addresses and all(map(is_public, addresses))):
            raise PrivateAddressError
        return addresses

    def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *_: Any, **__: Any
    ) -> httpcore.NetworkStream:
        return self.dial(self.checked(host, port), port, timeout)

    def dial(
        self, addresses: Sequence[str], port: int, timeout: float | None
    ) -> httpcore.NetworkStream:
        """A connection to the first of these that answers. They are not checked."""
        failure: Exception = httpcore.ConnectError("the name has no address")
        for address in addresses:
            try:
                wait = self.wait_at_most(timeout)
                return _Bounded(httpcore.SyncBackend().connect_tcp(address, port, wait), self)
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure


class _Bounded(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, guard: Guard) -> None:
        self._stream, self._guard = stream, guard

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._guard.wait_at_most(timeout))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._guard.wait_at_most(timeout))

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        wait = self._guard.wait_at_most(timeout)
        return _Bounded(self._stream.start_tls(ssl_context, server_hostname, wait), self._guard)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
