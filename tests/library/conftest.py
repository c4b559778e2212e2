import random
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from yaodian import Document, Library

WORDS = (
    "芯片 电池 球队 比赛 银行 利率 学校 考试 医院 疫苗 电影 导演 铁路 车站 农田 水稻 卫星 火箭 "
    "市场 价格 工厂 订单 游客 景区 法院 判决 气温 降雨 软件 用户 港口 货轮 乐队 演出 社区 居民"
).split()


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "news.db", create=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def prose():
    """Sentences of random words. No two seeds give reprints of each other."""

    def write(seed, sentences=12):
        draw = random.Random(seed)
        return "".join(
            f"{'，'.join(''.join(draw.sample(WORDS, 3)) for _ in 'ab')}。" for _ in range(sentences)
        )

    return write


@pytest.fixture(scope="session")
def articles(prose):
    return [Document(id=f"a{n}", title=f"第{n}号", text=prose(n)) for n in range(300)]


class Request(NamedTuple):
    path: str
    headers: dict
    time: float


class Site(ThreadingHTTPServer):
    """A news site on loopback. A page is a body, a (status, headers, body), or a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.pages, self.requests, self.over = {}, [], threading.Event()
        # Addresses that a connection was asked for, and denied, because they are not this site's.
        self.strays = []

    def asked(self):
        """The paths since the last call, robots.txt aside."""
        requests, self.requests = self.requests, []
        return [request.path for request in requests if request.path != "/robots.txt"]

    def article(self, path, title, text, encoding="utf-8"):
        paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n"))
        self.pages[path] = (
            f'<html><head><meta charset="{encoding}"><title>{title}_澜川新闻网</title></head><body>'
            f'<a href="/">首页</a><h1>{title}</h1><div>2026-03-04 09:30</div>'
            f"<article>{paragraphs}</article></body></html>"
        ).encode(encoding)
        return self.url + path

    def feed(self, path, links):
        items = "".join(f"<item><link>{link}</link></item>" for link in links)
        self.pages[path] = (
            f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'
        )
        return self.url + path

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.requests.append(Request(self.path, dict(self.headers), time.monotonic()))
        page = self.server.pages.get(self.path, (404, {}, ""))
        page = page(self) if callable(page) else page
        if page is None:
            self.close_connection = True
            return
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        """As a proxy. A tunnel that is granted leads back to this site."""
        self.server.requests.append(Request(f"CONNECT {self.path}", dict(self.headers), 0))
        self.send_response(self.server.pages.get(f"CONNECT {self.path}", 403))
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    """The site, and a fence: no name is looked up, and no other address is connected to."""
    server = Site()
    connect, look_up = socket.create_connection, socket.getaddrinfo

    def fenced_connect(address, *arguments, **options):
        if address != server.server_address:
            server.strays.append(address)
            raise ConnectionRefusedError("outside the test site")
        return connect(address, *arguments, **options)

    def numeric_look_up(host, port, family=0, type=0, proto=0, flags=0):
        return look_up(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(socket, "create_connection", fenced_connect)
    monkeypatch.setattr(socket, "getaddrinfo", numeric_look_up)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()
