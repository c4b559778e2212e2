import io
import tempfile
import threading
import time

from yaodian import formats
from yaodian.web import jobs, upload, uploads

TABLE = "编号,正文,备注\n001,新一代芯片今天量产,=1+1\n002,球队夺得联赛冠军,甲\n"


def send(client, content, name="posts.csv", **options):
    return client.post("/api/uploads", content=content, params={"name": name, **options})


def finished(client, reply):
    for _ in range(3000):
        status = client.get(f"/api/uploads/{reply.json()['id']}").json()
        if status["stage"] in ("done", "failed"):
            return status
        time.sleep(0.02)
    raise AssertionError(status)


def test_a_file_becomes_a_workbook_and_leaves_nothing_behind(client, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    status = finished(client, send(client, TABLE.encode("gbk")))
    [table] = status["tables"]
    assert (table["fields"], table["others"]) == ({"id": "编号", "text": "正文"}, ["备注"])
    path = f"/api/uploads/{status['id']}"
    first, second = formats.read(io.BytesIO(client.get(f"{path}/results.xlsx").content))
    assert list(first.row.values())[:3] == ["001", "新一代芯片今天量产", "=1+1"]
    assert second.label == "体育"
    assert "球队夺得联赛冠军" in client.get(f"{path}/report.html").text
    assert list(tmp_path.iterdir()) == []
    assert client.delete(path).status_code == 204
    assert client.get(f"{path}/results.xlsx").status_code == 404


def test_the_name_is_only_a_label(client, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("text\nkept from callers\n")
    status = finished(client, send(client, TABLE, name=str(secret)))
    assert status["documents"] == 2 and secret.read_text() == "text\nkept from callers\n"
    assert finished(client, send(client, "", name=str(secret)))["stage"] == "failed"


def test_bad_rows_are_named_and_the_rest_goes_on(client):
    status = finished(client, send(client, '{"text": "芯片量产"}\n{broken\n', name="a.jsonl"))
    assert (status["stage"], status["documents"], status["skipped"]) == ("done", 1, 1)
    assert "line 2" in status["notes"][0]


def test_files_that_cannot_be_used_say_why(client, monkeypatch):
    monkeypatch.setattr(upload, "MOST_DOCUMENTS", 1)
    for content, cause in (
        (b"%PDF-1.7", "PDF"),
        ("甲,乙\n1,2\n", "no text column"),
        (TABLE, "split"),
    ):
        status = finished(client, send(client, content))
        assert cause in status["error"]
        assert client.get(f"/api/uploads/{status['id']}/report.json").status_code == 409
    assert send(client, TABLE, column="colour=甲").status_code == 422
    monkeypatch.setattr(uploads, "MOST_UPLOAD_BYTES", 10)
    assert send(client, TABLE).status_code == 413


def test_waiting_and_kept_uploads_are_bounded(client, monkeypatch):
    release, run = threading.Event(), upload.Upload.run
    monkeypatch.setattr(upload.Upload, "run", lambda *given: release.wait(30) and run(*given))
    monkeypatch.setattr(uploads, "MOST_KEPT", 1)
    replies = [send(client, TABLE) for _ in range(uploads.UPLOAD_PLACES + 1)]
    release.set()
    assert [reply.status_code for reply in replies] == [202] * uploads.UPLOAD_PLACES + [429]
    assert finished(client, replies[-2])["stage"] == "done"
    send(client, TABLE)
    assert client.get(f"/api/uploads/{replies[0].json()['id']}").status_code == 404


def test_running_out_of_memory_is_a_refusal_with_a_remedy(client, monkeypatch):
    def exhaust(*_, **__):
        raise MemoryError

    monkeypatch.setattr(upload, "Report", exhaust)
    monkeypatch.setattr(jobs, "find_events", exhaust)
    reply = client.post("/api/events", json={"documents": ["芯片量产"]})
    assert (reply.status_code, "out of memory; send" in reply.json()["detail"]) == (413, True)
    assert finished(client, send(client, TABLE))["error"] == reply.json()["detail"]
