import os
import shutil
import socket
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import uvicorn

from yaodian import formats
from yaodian.library import Library
from yaodian.pipeline import Pipeline
from yaodian.web import create_app

# Chromium would otherwise call its makers at every start.
CHROMIUM_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def serve():
    """Start a server on loopback, and get a client of it."""
    with ExitStack() as stack:

        def start(models=None, token=None):
            app = create_app(models or Pipeline(), token)
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            config = uvicorn.Config(app, ws="none", log_config=None, timeout_graceful_shutdown=1)
            server = uvicorn.Server(config)
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            client = httpx.Client(base_url=address, timeout=60, trust_env=False, verify=False)
            return stack.enter_context(client)

        yield start


@pytest.fixture
def client(serve):
    return serve()


@pytest.fixture
def library(tmp_path, examples):
    with Library(tmp_path / "news.db", create=True) as opened:
        opened.add(formats.read(examples / "news.jsonl"))
        yield opened


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("the browser tests need Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error, a breach of policy or an outside request."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("file:", "blob:", "data:", "http://127.0.0.1:")):
            faults.append(request.url)

    def check_message(message):
        # A refusal is logged too, and some tests ask for one.
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    with browser.new_context(locale="en-GB", timezone_id="America/New_York") as context:
        page = context.new_page()
        page.on("request", check_request)
        page.on("console", check_message)
        page.on("pageerror", lambda error: faults.append(error.message))
        yield page
    assert faults == []


@pytest.fixture(scope="session")
def markup():
    return '</script><!--<img src=x onerror="window.ran=1"><b id=made>{{7*7}}'
