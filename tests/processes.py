"""Real servers and workers on loopback, which a test can kill."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import requests

COMMAND = [sys.executable, "-m", "vtbreview"]
WORKER = [sys.executable, "-m", "celery", "-A", "vtbreview", "worker", "--concurrency=1"]
WORKER += ["--without-mingle", "--without-gossip"]


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def environment(**more):
    return os.environ | {"DJANGO_SETTINGS_MODULE": "vtbreview.settings", "DATABASE_URL": ""} | more


def command(*words, data="", **more):
    variables = environment(VTBREVIEW_DATA_DIR=str(data), **more) if data else environment(**more)
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", env=variables)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.time() + seconds
    while not (result := condition()):
        assert time.time() < deadline, "waited in vain"
        time.sleep(0.03)
    return result


class Deployment:
    def __init__(self, folder, **variables):
        self.folder, self.port, self.processes = folder, free_port(), []
        self.variables = {"VTBREVIEW_DATA_DIR": str(folder / "data"), "VTBREVIEW_STALE_SECONDS": "2", **variables}
        self.session, self.corpus = requests.Session(), None
        self.session.trust_env = False

    def start(self, words, **options):
        options = {"env": environment(**self.variables), "cwd": self.folder, "start_new_session": True, **options}
        self.processes.append(subprocess.Popen(words, **options))
        return self.processes[-1]

    def start_redis(self):
        port = self.variables.setdefault("REDIS_URL", f"redis://127.0.0.1:{free_port()}").rpartition(":")[2]
        words = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        redis = self.start(words, stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in redis.stdout)
        return redis

    def start_worker(self):
        return self.start(WORKER, stdout=subprocess.DEVNULL)

    def start_web(self, words=(*COMMAND, "serve"), **options):
        """Start the server, and sign in by the link that it prints."""
        self.web = self.start([*words, "--port", str(self.port)], stdout=subprocess.PIPE, text=True, **options)
        self.session.get(self.web.stdout.readline().split()[-1]).raise_for_status()
        self.session.headers["X-CSRFToken"] = self.session.cookies["csrftoken"]
        return self.web

    def request(self, method, path, **options):
        path = path if path.startswith("/") else f"/api/corpora/{self.corpus}/{path}"
        return self.session.request(method, f"http://127.0.0.1:{self.port}{path}", timeout=90, **options)

    def call(self, method, path, **data):
        response = self.request(method, path, **{"params" if method == "get" else "json": data})
        assert response.ok, response.text
        return response.json()

    def upload(self, files, *, new=True):
        if new:
            self.corpus = self.call("post", "/api/corpora/", name="Tin tức")["id"]
        parts = [("files", (name, as_bytes(content))) for name, content in files.items()]
        return self.request("post", "uploads/", files=parts, data={"detector": "published"}).json()

    def job(self, job):
        return self.call("get", f"jobs/{job['id']}/")

    def finished(self, job):
        return wait_for(lambda: (now := self.job(job))["finished"] and now)

    def kill(self, process):
        """`kill -9` a process that this deployment started, with its children."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def close(self):
        for process in reversed(self.processes):
            self.kill(process)
