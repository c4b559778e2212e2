import re
import socket
import subprocess
import sys

import httpx
import pytest

BODY = {"documents": ["芯片"]}
TOKEN = "a-long-enough-token"


def status_with(client, headers):
    return client.post("/api/tech", json=BODY, headers=headers).status_code


def test_only_loopback_names_are_answered(client):
    for host in "localhost", "LOCALHOST:1", "127.0.0.1:8000", "[::1]:8000":
        assert status_with(client, {"Host": host}) == 200, host
    for host in "news.example", "127.0.0.1.example", "localhost.example:80", "a@localhost", "":
        assert status_with(client, {"Host": host}) == 403, host
    assert client.get("/", headers={"Host": "news.example"}).status_code == 403


def test_only_the_servers_own_page_may_call_it(client):
    own = str(client.base_url).rstrip("/")
    assert status_with(client, {"Origin": own, "Sec-Fetch-Site": "same-origin"}) == 200
    for origin in "http://news.example", "null", "http://127.0.0.1:1", f"{own}.example":
        assert status_with(client, {"Origin": origin}) == 403, origin
    linked = {"Sec-Fetch-Site": "cross-site"}
    assert client.get("/api/search", headers=linked).status_code == 403
    assert client.get("/", headers=linked).status_code == 200


def test_the_token_guards_every_route_that_has_data(serve):
    client = serve(token=TOKEN)
    paths = client.get("/openapi.json").json()["paths"]
    assert paths.pop("/health") and client.get("/health").json()["status"] == "ok"
    for path, operations in paths.items():
        for method, operation in operations.items():
            assert client.request(method, path).status_code == 401 and operation["security"]
    for wrong in TOKEN, f"Bearer {TOKEN}x", "Bearer", f"Basic {TOKEN}":
        assert status_with(client, {"Authorization": wrong}) == 401
    right = {"Authorization": f"Bearer {TOKEN}", "Host": "news.example"}
    assert status_with(client, right) == 200
    assert status_with(client, right | {"Origin": "http://other.example"}) == 403


def test_the_page_forbids_outside_content_and_framing(client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--host", ""], "needs a token"),
        (["--token", "short"], "8 or more"),
        (["--library", "absent.db"], "absent.db"),
    ],
)
def test_serve_refuses_before_it_listens(cli, monkeypatch, options, cause):
    monkeypatch.delenv("YAODIAN_TOKEN", raising=False)
    monkeypatch.setattr("yaodian.web.server._bound", lambda *_: pytest.fail("it went on to bind"))
    result = cli("serve", *options)
    assert result.status == 2 and cause in result.err


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.status == 2 and "--port" in result.err


def test_one_command_starts_the_server():
    command = [sys.executable, "-m", "yaodian", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[0] for line in server.stderr if (found := re.search(r"http\S+", line))
            )
            assert address.startswith("http://127.0.0.1:")
            assert httpx.get(f"{address}health", trust_env=False, timeout=60).status_code == 200
        finally:
            server.terminate()
