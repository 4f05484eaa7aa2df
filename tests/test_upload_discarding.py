"""An upload that is refused, cancelled or cut off leaves a message and nothing else."""

import json
import signal
import socket
import sqlite3
import subprocess
import time
import uuid
from contextlib import closing
from types import SimpleNamespace

import pytest
import requests
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.helpers import Person, run_jobs
from tests.processes import COMMAND, SERVICES, as_bytes, command, environment, wait_for
from tests.samples import SOUND_TREES, TOO_LOW, framed
from vtbreview.corpora import importing
from vtbreview.corpora.models import Corpus, File, Member, Original, Sentence, Upload
from vtbreview.jobs.models import Job

BAD = {"a.prd": TOO_LOW, "b.prd": b"(S (N \xff))"}
OTHER = {"b.prd": framed(SOUND_TREES)}


def send(person, path, files, status=202, **more):
    uploads = [SimpleUploadedFile("file", as_bytes(content)) for content in files.values()]
    data = {"files": uploads, "paths": list(files), "detector": "published", "name": "Mới", **more}
    return person.call("post", path, data, status, "multipart")


def rows():
    return [model.objects.count() for model in (Corpus, Member, Upload, File, Original, Sentence)]


@pytest.fixture
def midway(monkeypatch):
    """Give a function that sets what happens once an import has stored its first sentences."""

    def then(happen):
        def between_batches(_seconds):
            monkeypatch.setattr(importing, "time", time)
            assert Sentence.objects.filter(file__state="arriving").exists()
            happen()

        monkeypatch.setattr(importing, "BATCH", 10)
        monkeypatch.setattr(importing, "time", SimpleNamespace(sleep=between_batches))

    return then


def test_a_new_corpus_appears_only_with_its_files(lead):
    imported, scanned = send(lead, "/api/imports/", {"a.prd": TOO_LOW})
    assert lead.get("/api/corpora/")["count"] == 0
    run_jobs()
    assert [lead.get(f"/api/imports/{job['id']}/")["state"] for job in (imported, scanned)] == ["done", "done"]
    (listed,) = lead.get("/api/corpora/")["results"]
    assert (listed["id"], listed["name"], Upload.objects.count()) == (imported["corpus"], "Mới", 0)


@pytest.mark.parametrize(("files", "more"), [({"../a.prd": TOO_LOW}, {}), (OTHER, {"name": " "}), ({}, {})])
def test_a_refused_request_makes_no_corpus(lead, files, more):
    send(lead, "/api/imports/", files, 400, **more)
    assert (rows(), Job.objects.count()) == ([0] * 6, 0)


def test_a_refused_import_makes_no_corpus(lead):
    imported, _scanned = send(lead, "/api/imports/", BAD)
    run_jobs()
    job = lead.get(f"/api/imports/{imported['id']}/")
    assert (job["state"], job["corpus"], rows()) == ("failed", None, [0] * 6)
    assert job["outcome"].startswith("b.prd, line 1")


def test_a_refused_import_leaves_a_corpus_as_it_was(lead, corpus, an):
    before = rows()
    imported, _scanned = lead.upload(BAD)
    assert rows() == before
    assert "Upload them again" in lead.post(f"jobs/{imported['id']}/retry/", 400)["detail"]
    assert lead.get(f"jobs/{imported['id']}/") == imported
    page, form = lead.page("").split('id="upload"')
    assert ("b.prd, line 1" in form, "b.prd" in page, "Try again" in page) == (True, False, False)
    assert "b.prd" not in an.page("")


@pytest.mark.parametrize("path", ["/api/imports/", "uploads/"])
@pytest.mark.parametrize("running", [False, True])
def test_a_cancelled_import_leaves_nothing(lead, corpus, midway, path, running):
    before = rows()
    imported, _scanned = send(lead, path, OTHER)

    def cancel():
        lead.post(f"/api/imports/{imported['id']}/cancel/")

    midway(cancel) if running else cancel()
    run_jobs()
    assert (lead.get(f"/api/imports/{imported['id']}/")["state"], rows()) == ("cancelled", before)


def test_cancelling_one_import_spares_another_and_one_that_is_done(lead, corpus, midway):
    first, second = (send(lead, "uploads/", files)[0] for files in (OTHER, {"c.prd": TOO_LOW}))
    midway(lambda: lead.post(f"jobs/{second['id']}/cancel/"))
    run_jobs()
    assert lead.post(f"jobs/{first['id']}/cancel/")["state"] == "done"
    assert list(lead.export()) == ["a.prd", "b.prd"]
    assert lead.get("sentences/")["count"] == TOO_LOW.count("<s>") + len(SOUND_TREES)


def crash():
    raise MemoryError


def test_a_failure_of_the_server_makes_no_corpus(lead, midway):
    imported, _scanned = send(lead, "/api/imports/", OTHER)
    midway(crash)
    run_jobs()
    assert "MemoryError" in lead.get(f"/api/imports/{imported['id']}/")["outcome"]
    assert rows() == [0] * 6


@pytest.mark.parametrize("then", ["retry", "cancel", "upload"])
def test_after_a_failure_of_the_server_the_files_wait_for_the_leads_next_step(lead, corpus, midway, then):
    midway(crash)
    imported, _scanned = lead.upload(OTHER, detector="published")
    assert "Discard the upload" in lead.page("")
    if then == "upload":
        lead.upload({"a.prd": TOO_LOW}, detector="published")
    else:
        lead.post(f"jobs/{imported['id']}/{then}/")
        run_jobs()
    names = ["a.prd", "b.prd"] if then == "retry" else ["a.prd"]
    assert ([file.name for file in File.objects.all()], Upload.objects.count()) == (names, 0)
    assert "Discard the upload" not in lead.page("")


def test_an_upload_that_is_sent_twice_counts_once(lead):
    batch = str(uuid.uuid4())
    first, second = ([job["id"] for job in send(lead, "/api/imports/", OTHER, batch=batch)] for _ in range(2))
    assert (first, Corpus.objects.count()) == (second, 1)


def test_an_upload_is_followed_only_by_its_sender_while_they_lead(lead, corpus):
    other = Person("other", corpus, "lead")
    path = f"/api/imports/{send(other, 'uploads/', OTHER)[0]['id']}/"
    lead.get(path, 404)
    lead.post(f"{path}cancel/", 404)
    assert other.get(path)["state"] == "queued"
    corpus.members.filter(user=other.user).update(role="viewer")
    other.post(f"{path}cancel/", 404)


def test_a_refused_upload_leaves_a_demo_a_demo(lead):
    lead.corpus = Corpus.objects.get(pk=lead.post("/api/demo/")["id"])
    lead.post(f"jobs/{lead.corpus.jobs.get(kind='scan').pk}/cancel/")
    lead.upload(BAD)
    assert Corpus.objects.get().demo


def test_a_cut_connection_leaves_nothing(server):
    url = f"http://127.0.0.1:{server.ports['8000']}/api/imports/"
    files = [("files", (name, TOO_LOW)) for name in ("a.prd", "b.prd")]
    request = server.session.prepare_request(requests.Request("POST", url, data={"name": "Mới"}, files=files))
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    whole = f"POST /api/imports/ HTTP/1.1\r\nHost: localhost\r\n{head}\r\n".encode() + request.body
    with socket.create_connection(("127.0.0.1", server.ports["8000"])) as connection:
        connection.sendall(whole[:-500])
    assert json.loads(server.command("dumpdata", "corpora", "jobs").stdout) == []
    with socket.create_connection(("127.0.0.1", server.ports["8000"])) as connection:
        connection.sendall(whole)
        assert connection.recv(100).startswith(b"HTTP/1.1 202")


def signalled_import(folder, sent, prefix=()):
    """Send a signal to a command that has stored its first sentences, and return its exit code."""
    (folder / "a.prd").write_text(TOO_LOW * 4000, encoding="utf-8")
    data = folder / "data"
    assert command("migrate", data=data).returncode == 0

    def stored():
        with closing(sqlite3.connect(data / "vtbreview.sqlite3")) as database:
            return database.execute("SELECT count(*) FROM corpora_sentence").fetchone()[0]

    words = [*prefix, *COMMAND, "import", "c", folder / "a.prd", "--detector", "ec"]

    def heed():
        """Tests that run in the background would pass on the signals that they ignore."""
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(each, signal.SIG_DFL)

    with subprocess.Popen(words, env=environment(VTBREVIEW_DATA_DIR=str(data)), preexec_fn=heed) as process:
        wait_for(stored)
        process.send_signal(sent)
    return process.returncode


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_command_leaves_nothing(tmp_path, name):
    assert signalled_import(tmp_path, signal.Signals[name]) == 1
    assert json.loads(command("dumpdata", "corpora", data=tmp_path / "data").stdout) == []


def test_a_command_under_nohup_outlives_its_terminal(tmp_path):
    assert signalled_import(tmp_path, signal.SIGHUP, prefix=["nohup"]) == 0


def test_commands_do_not_see_the_corpus_of_a_killed_import(tmp_path):
    signalled_import(tmp_path, signal.SIGKILL)
    data, out = tmp_path / "data", tmp_path / "out"
    for name in ("c", "id:1"):
        assert "There is no corpus named" in command("export", name, out, data=data).stderr
    assert "nothing to back up" in command("backup", tmp_path / "backup", data=data).stderr
    (tmp_path / "b.prd").write_text(TOO_LOW, encoding="utf-8")
    command("import", "c", tmp_path / "b.prd", "--detector", "ec", data=data)
    command("export", "c", out, data=data)
    assert [path.name for path in out.iterdir()] == ["b.prd"]
    assert "Corpora: 1." in command("backup", tmp_path / "backup", data=data).stdout


def test_a_backup_holds_what_an_upload_said_and_one_that_waits(server, tmp_path):
    def start(name, content):
        data = {"name": name, "detector": "ec"}
        return server.request("post", "/api/imports/", data=data, files={"files": ("a.prd", content)}).json()[0]

    def finished(job):
        return wait_for(lambda: (now := server.call("get", f"/api/imports/{job['id']}/"))["finished"] and now)

    done, refused = finished(start("good", TOO_LOW)), finished(start("bad", b"\xff"))
    waiting = start("large", TOO_LOW * 2000)
    server.kill(server.web)
    while server.workers:
        server.kill(server.workers.pop())
    assert server.command("backup", tmp_path / "backup").returncode == 0
    assert server.command("restore", tmp_path / "backup", "--overwrite").returncode == 0
    server.start_web()
    if SERVICES:
        server.start_worker()
    assert (finished(done), finished(refused), finished(waiting)["state"]) == (done, refused, "done")
    assert [each["name"] for each in server.call("get", "/api/corpora/")["results"]] == ["good", "large"]
