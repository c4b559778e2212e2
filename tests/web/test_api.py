import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from yaodian.pipeline import Pipeline, Settings
from yaodian.web import api, jobs

JOBS = ["keywords", "tech", "classify", "events"]
TEXT = "砚舟科技发布开源大模型，砚舟科技称大模型可以在笔记本电脑上运行。"


def keywords_of(client, **options):
    [result] = client.post("/api/keywords", json={"documents": [TEXT], **options}).json()["results"]
    return [keyword.get("canonical", keyword["text"]) for keyword in result["keywords"]]


def test_results_are_the_commands_records(client, cli, examples):
    path = examples / "news.jsonl"
    documents = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for job, options, flags in [
        *((job, {}, "") for job in JOBS),
        ("keywords", {"k": "auto", "explain": True}, "-k auto --explain"),
        ("keywords", {"method": "rake-mean", "k": 3}, "--method rake-mean -k 3"),
        ("keywords", {"method": "ltwpr", "window": 5}, "--method ltwpr --window 5"),
        ("tech", {"threshold": 0.99, "explain": True}, "--threshold 0.99 --explain"),
        ("events", {"by": "site", "min_posts": 2}, "--by site --min-posts 2"),
    ]:
        reply = client.post(f"/api/{job}", json={"documents": documents, **options})
        assert reply.json() == {"results": cli(job, path, *flags.split()).records}, (job, options)


def test_odd_documents_each_get_a_result(client):
    body = json.dumps(
        {"documents": ["", None, {"id": 7}, {"正文": "半个表情\ud83d", "id": "\ud83d"}]}
    )
    for job in JOBS[:3]:
        results = client.post(f"/api/{job}", content=body).json()["results"]
        assert [result["id"] for result in results] == ["1", "2", "7", "\ud83d"]
    for job in JOBS:
        assert client.post(f"/api/{job}", json={"documents": []}).json() == {"results": []}


def test_a_post_with_an_unreadable_time_is_kept_unless_no_time_can_be_read(client):
    posts = [{"text": "大桥通车", "time": "2026-05-30 09:00"}, {"text": "荔枝丰收", "time": "某天"}]
    events = client.post("/api/events", json={"documents": posts}).json()["results"]
    assert [(event["post_ids"], event["start"]) for event in events] == [
        (["1"], "2026-05-30T09:00:00+08:00"),
        (["2"], None),
    ]
    assert client.post("/api/events", json={"documents": posts[1:] * 2}).status_code == 422


def test_a_requests_lists_join_the_servers_for_that_request_alone(serve):
    client = serve(Pipeline(Settings.load(synonyms=["LLM,大模型"], words=["砚舟科技"])))
    before = keywords_of(client)
    assert {"LLM", "砚舟科技"} <= set(before)
    stopped = keywords_of(client, stop=["砚舟科技"])
    assert "LLM" in stopped and "砚舟科技" not in stopped
    assert keywords_of(client) == before


def test_a_request_may_bring_its_own_classes(client):
    body = {"documents": ["足球联赛今晚开赛"], "taxonomy": ["足球", "芯片"]}
    assert client.post("/api/classify", json=body).json()["results"][0]["label"] == "足球"


def test_bad_requests_name_their_cause(client):
    for body, status, cause in [
        ("", 422, "JSON object with documents"),
        ("{documents", 422, "not valid JSON"),
        (b'{"documents": ["\xff"]}', 422, "UTF-8"),
        ('{"documents": "text"}', 422, "documents"),
        ('{"documents": ["a", 5]}', 422, "item 2"),
        ('{"documents": [{"稿件": "a"}]}', 422, "稿件"),
        ('{"documents": [], "k": 0}', 422, "k"),
        ('{"documents": [], "method": "magic"}', 422, "ltwpr"),
        ('{"documents": [], "method": "rake", "window": 3}', 422, "no option window"),
        ('{"documents": ' + "[" * 5000 + "]" * 5000 + "}", 413, "nested"),
        (json.dumps({"documents": [""] * (jobs.MOST_DOCUMENTS + 1)}), 413, "100,000"),
    ]:
        reply = client.post("/api/keywords", content=body)
        assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text


def test_a_request_can_name_no_file(client, tmp_path):
    path = tmp_path / "secret.txt"
    path.write_text("大模型\n足球\n", "utf-8")
    for job in JOBS:
        for option in "model", "words", "stop", "taxonomy", "input", "documents":
            body = {"documents": [TEXT], option: str(path)}
            assert client.post(f"/api/{job}", json=body).status_code == 422
    assert keywords_of(client, stop=[str(path)]) == keywords_of(client)
    assert "大模型" not in client.post("/api/keywords", json={"documents": [str(path)]}).text


def test_a_large_body_is_refused_however_it_is_sent(client, monkeypatch):
    monkeypatch.setattr(api, "MOST_BODY_BYTES", 2**20)
    body = b" " * (2**20 + 1)
    for content in body, iter([body]):
        reply = client.post("/api/tech", content=content)
        assert reply.status_code == 413 and "1 MB" in reply.json()["detail"]


def test_long_jobs_fill_their_own_queue_and_short_ones_go_on(serve, monkeypatch):
    monkeypatch.setattr(api, "LONG_PLACES", 2)
    client, started, release = serve(), threading.Semaphore(0), threading.Event()

    def held(self, pipeline):
        started.release()
        release.wait(30)
        return []

    monkeypatch.setattr(jobs.EventsJob, "records", held)
    long = {"documents": ["a" * api.SHORT_BODY_BYTES]}
    with ThreadPoolExecutor(2) as pool:
        running = [pool.submit(client.post, "/api/events", json=long) for _ in range(2)]
        assert started.acquire(timeout=30) and started.acquire(timeout=30)
        refused = client.post("/api/events", json=long)
        assert keywords_of(client) and keywords_of(client, explain=True)
        assert not any(job.done() for job in running)
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
    assert [job.result().status_code for job in running] == [200, 200]
    assert client.post("/api/events", json=long).status_code == 200


def test_a_stalled_body_loses_its_place(client, monkeypatch):
    monkeypatch.setattr("yaodian.web.bodies.SECONDS_FOR_ANY_BODY", 0.05)
    with socket.create_connection(("127.0.0.1", client.base_url.port), 30) as line:
        line.sendall(b"POST /api/tech HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert line.recv(100).startswith(b"HTTP/1.1 408")


FIELDS = st.sampled_from("id title text time likes keywords url repost_of link_titles x".split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=4),
    max_leaves=6,
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(JOBS), st.lists(st.dictionaries(FIELDS, VALUES) | VALUES, max_size=3))
def test_no_document_breaks_the_server(client, job, documents):
    reply = client.post(f"/api/{job}", content=json.dumps({"documents": documents}))
    assert reply.status_code in (200, 422)


def test_the_description_covers_each_job_and_its_example_runs(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/health", "/api/search"} <= paths.keys()
    for job in JOBS:
        schema = paths[f"/api/{job}"]["post"]["requestBody"]["content"]["application/json"][
            "schema"
        ]
        body = {"documents": schema["properties"]["documents"]["examples"][0]}
        assert len(client.post(f"/api/{job}", json=body).json()["results"]) == 2


@pytest.mark.parametrize("path", ["/api/search?q=a", "/api/library"])
def test_a_server_without_a_library_says_so(client, path):
    reply = client.get(path)
    assert reply.status_code == 404 and "--library" in reply.json()["detail"]


def test_search_gives_the_commands_records(library, serve, cli):
    reply = serve(library).get("/api/search", params={"q": "大模型", "k": 3, "since": "2026-03-04"})
    wanted = cli("search", "大模型", "-k", 3, "--since", "2026-03-04", "--library", library.path)
    assert reply.json()["results"] == wanted.records != []


def test_a_correction_is_stored_and_teaches_the_servers_classifier(library, serve):
    client = serve(library)
    assert client.post("/api/label", json={"id": "n01", "label": "大模型"}).json()["corrected"]
    document = library.get("n01").document
    body = {"documents": [{"title": document.title, "text": document.text}]}
    assert client.post("/api/classify", json=body).json()["results"][0]["label"] == "大模型"
    assert client.post("/api/label", json={"id": "none", "label": "a"}).status_code == 422
