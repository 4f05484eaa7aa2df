"""Things break in the middle of the work. What was confirmed stays, nothing shows in part, and jobs end."""

import os
import resource
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests
from celery import Celery

from tests.helpers import Person, unzip
from tests.processes import SERVICES, wait_for
from tests.samples import ODD, SOUND_TREES, TOO_LOW, framed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these faults need /proc and prlimit")
MISTYPED = 1500
LARGE = framed([*SOUND_TREES * 1500, *(ODD.format(i) for i in range(MISTYPED))])
BLOCKS = TOO_LOW.count("<s>")


def kill_the_web_server(server):
    server.web.kill()  # alone: its runner must end by itself
    server.web.wait()
    server.start_web()


def kill_what_runs_jobs(server):
    if not SERVICES:
        return os.kill(server.runner(), signal.SIGKILL)
    while server.workers:
        server.kill(server.workers.pop())
    return server.start_worker()


def restart_redis_empty(server):
    server.kill(server.redis)
    server.start_redis()


def restart_the_database(server):
    server.stop_postgres()
    assert not server.healthy("web")
    server.start_postgres()


def assert_done(server, job, fault):
    wait_for(lambda: server.job(job)["state"] != "queued")
    assert server.job(job)["state"] == "running"
    fault(server)
    assert server.call("get", "sentences/")["count"] in (BLOCKS, BLOCKS + LARGE.count("<s>"))
    assert server.finished(job)["state"] == "done"


@pytest.mark.parametrize(
    "fault", [kill_the_web_server, kill_what_runs_jobs] + [restart_redis_empty, restart_the_database] * SERVICES
)
def test_a_fault_during_import_scan_bulk_fix_and_export(server, fault):
    server.finished(server.upload({"a.prd": TOO_LOW})[1])
    (low,) = server.call("get", "occurrences/", rule="AP^NP")["results"]
    server.call("post", "verdicts/", occurrence=low["id"], kind="error")

    imported, scanned = server.upload({"b.prd": LARGE}, new=False)
    server.call("post", f"jobs/{scanned['id']}/cancel/")
    assert_done(server, imported, fault)
    assert_done(server, server.call("post", "scans/", detector="ec", max_score=MISTYPED + 1), fault)
    assert server.call("get", "occurrences/", rule="PPLOC^VP")["count"] == MISTYPED + 1
    assert_done(server, server.call("post", "fixes/", query="PPLOC", op="relabel", text="PP-LOC", as_of=0), fault)
    assert [change["size"] for change in server.call("get", "changes/")["results"]] == [MISTYPED + 1]

    whole = {
        name: text.replace("PPLOC", "PP-LOC").encode() for name, text in {"a.prd": TOO_LOW, "b.prd": LARGE}.items()
    }
    with ThreadPoolExecutor() as pool:
        download = pool.submit(server.request, "get", "export/")
        time.sleep(0.05)
        fault(server)
        with suppress(requests.RequestException):
            assert not download.result().ok or unzip(download.result().content) == whole
    assert unzip(server.request("get", "export/").content) == whole
    assert [each["id"] for each in server.call("get", "occurrences/", state="error")["results"]] == [low["id"]]


def test_a_job_that_keeps_killing_its_worker_fails_with_a_retry_button(server):
    imported, _scanned = server.upload({"b.prd": LARGE * 3})
    for _ in range(3):
        wait_for(lambda: server.job(imported)["stage"] == "Storing the sentences")
        kill_what_runs_jobs(server)
        wait_for(lambda: server.job(imported)["stage"] != "Storing the sentences" or server.job(imported)["finished"])
    assert "cut short 3 times" in server.finished(imported)["outcome"]
    assert server.call("get", "sentences/")["count"] == 0
    assert "Try again" in server.request("get", f"/corpora/{server.corpus}/").text
    assert server.finished(server.call("post", f"jobs/{imported['id']}/retry/"))["state"] == "done"
    assert server.call("get", "sentences/")["count"] == 3 * LARGE.count("<s>")


def test_a_task_delivered_twice_runs_once(server):
    if not SERVICES:
        pytest.skip("only Redis delivers tasks")
    imported, scanned = server.upload({"b.prd": LARGE})
    with Celery(broker=server.variables["REDIS_URL"], set_as_current=False) as app:
        while not server.job(scanned)["finished"]:
            for job in (imported, scanned):
                app.send_task(job["kind"], [job["id"]])
            time.sleep(0.1)
    assert [server.call("get", path)["count"] for path in ("sentences/", "scans/")] == [LARGE.count("<s>"), 1]


def test_a_full_disk(server):
    if SERVICES:
        pytest.skip("PostgreSQL's disk is its own")

    def limit_files(process, size):
        resource.prlimit(process, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    server.finished(server.upload({"a.prd": TOO_LOW})[1])
    first, second, *_ = server.call("get", "occurrences/")["results"]
    server.call("post", "verdicts/", occurrence=first["id"], kind="error")
    limit_files(server.web.pid, 4096)
    refused = server.request("post", "verdicts/", json={"occurrence": second["id"], "kind": "error"})
    assert (refused.status_code, "disk is full" in refused.text) == (503, True)
    limit_files(server.web.pid, resource.RLIM_INFINITY)

    limit_files(server.runner(), 4 * 1024**2)
    imported, _scanned = server.upload({"b.prd": LARGE}, new=False)
    wait_for(lambda: (job := server.job(imported))["finished"] or job["unattended"])
    assert server.call("get", "sentences/")["count"] == BLOCKS
    limit_files(server.runner(), resource.RLIM_INFINITY)
    if (ended := server.finished(imported))["state"] == "failed":
        assert "disk" in ended["outcome"]
        server.finished(server.call("post", f"jobs/{imported['id']}/retry/"))
    assert server.call("get", "sentences/")["count"] == BLOCKS + LARGE.count("<s>")
    assert [each["occurrence"] for each in server.call("get", "verdicts/")["results"]] == [first["id"]]


def test_twenty_annotators_work_for_a_minute_while_imports_run(server):
    trees = [ODD.format(i).replace("PPLOC", f"X{i}P") for i in range(4000)]
    server.finished(server.upload({"a.prd": framed(trees)})[1])
    start, confirmed, corrected = threading.Barrier(21), [], []

    def annotate(name):
        session = requests.Session()
        session.trust_env = False
        link = server.call("post", "invitations/", role="annotator")["link"]
        form = {"username": name, "password1": Person.PASSWORD, "password2": Person.PASSWORD}
        session.post(link, form, headers={"X-CSRFToken": session.get(link).cookies["csrftoken"]}).raise_for_status()
        session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
        start.wait(120)
        deadline = time.time() + 60
        while time.time() < deadline:
            for number, item in enumerate(server.call("post", "queue/", session, count=4, rule="P^VP → E NP")):
                flag, sentence = item["occurrence"], item["sentence"]
                if number:
                    server.call("post", "verdicts/", session, occurrence=flag["id"], kind="false_alarm")
                else:
                    draft = {"text": sentence["text"].replace(flag["label"], "PP"), "version": sentence["version"]}
                    server.call("post", f"sentences/{sentence['id']}/correct/", session, occurrence=flag["id"], **draft)
                    corrected.append(sentence["id"])
                confirmed.append((flag["id"], name))
            time.sleep(0.1)

    with ThreadPoolExecutor(20) as pool:
        people = [pool.submit(annotate, f"person{i}") for i in range(20)]
        start.wait(120)
        for number in range(4):
            assert server.finished(server.upload({f"{number}.prd": LARGE}, new=False)[1])["state"] == "done"
        for person in people:
            person.result()
    pages = range(1, len(confirmed) // 1000 + 2 - (len(confirmed) % 1000 == 0))
    stored = [each for page in pages for each in server.call("get", "verdicts/", page=page, page_size=1000)["results"]]
    assert sorted((each["occurrence"], each["author"]) for each in stored) == sorted(confirmed)
    assert len({flag for flag, _name in confirmed}) == len(confirmed) > 100
    assert server.call("get", "changes/")["count"] == len(corrected)
