"""Real servers and workers on loopback, which a test can kill. Their commands are those of docker-compose.yml."""

import os
import re
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from glob import glob
from pathlib import Path

import requests
import yaml

COMMAND = [sys.executable, "-m", "vtbreview"]
COMPOSE = (Path(__file__).parents[1] / "docker-compose.yml").read_text()
SERVICES = bool(os.environ.get("TEST_SERVICES"))  # PostgreSQL, Redis and workers, in place of SQLite and the runner
PROGRAMS = os.pathsep.join([os.path.dirname(sys.executable), *glob("/usr/lib/postgresql/*/bin"), os.environ["PATH"]])


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def environment(**more):
    unset = dict.fromkeys(["DATABASE_URL", "REDIS_URL", "VTBREVIEW_URL", "DJANGO_ALLOW_ASYNC_UNSAFE"], "")
    return os.environ | unset | {"DJANGO_SETTINGS_MODULE": "vtbreview.settings", "PATH": PROGRAMS} | more


def command(*words, data="", **more):
    variables = environment(**{"VTBREVIEW_DATA_DIR": str(data)} | more) if data else environment(**more)
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", env=variables)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=180):
    deadline = time.time() + seconds
    while not (result := condition()):
        assert time.time() < deadline, "waited in vain"
        time.sleep(0.09)  # slowly enough for the rate limit
    return result


def on_loopback(ports):
    """Read the compose file with fresh secrets, and with every host and port moved to loopback."""
    keys = {name: secrets.token_hex() for name in ("POSTGRES_PASSWORD", "VTBREVIEW_SECRET_KEY")}
    text = re.sub(r"\b(?:0\.0\.0\.0|localhost|(?:postgres|redis)(?=:\d{4}))", "127.0.0.1", COMPOSE)
    text = re.sub(r"\b(8000|5432|6379)\b", lambda port: str(ports[port[0]]), text)
    return yaml.safe_load(re.sub(r"\$\{(\w+):[-?](.*?)\}", lambda each: keys.get(each[1], each[2]), text))["services"]


class Deployment:
    def __init__(self, folder, **variables):
        self.ports = {port: free_port() for port in ("8000", "5432", "6379")}
        self.folder, self.compose, self.processes, self.cluster = folder, on_loopback(self.ports), [], None
        self.variables = {"VTBREVIEW_DATA_DIR": str(folder / "data"), "VTBREVIEW_STALE_SECONDS": "3", **variables}
        self.session, self.corpus, self.workers = requests.Session(), None, []
        self.session.trust_env = False

    def start(self, service, **options):
        words = shlex.split(self.compose[service]["command"]) if isinstance(service, str) else service
        options = {"env": environment(**self.variables), "cwd": self.folder, "start_new_session": True, **options}
        self.processes.append(subprocess.Popen(words, **options))
        return self.processes[-1]

    def healthy(self, service):
        check = self.compose[service]["healthcheck"]["test"].replace("$$", "$")
        variables = environment(**self.variables, no_proxy="127.0.0.1")
        return not subprocess.run(check, shell=True, env=variables, capture_output=True).returncode

    def use(self, *names):
        self.variables = {name: str(self.compose["web"]["environment"][name]) for name in names} | self.variables

    def start_postgres(self):
        account = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses to run as root
        if not self.cluster:
            self.cluster, wanted = tempfile.mkdtemp(), self.compose["postgres"]["environment"]
            if account:
                shutil.chown(self.cluster, "nobody")
            Path(self.cluster, "password").write_text(wanted["POSTGRES_PASSWORD"])
            user = wanted["POSTGRES_USER"]
            made = f"initdb -D db -E UTF8 --locale=C -A scram-sha-256 --pwfile=password --no-sync -U {user}"
            made += f" && echo 'CREATE DATABASE {user}' | postgres --single -D db postgres"
            subprocess.run(
                made, shell=True, check=True, cwd=self.cluster, env=environment(), stdout=subprocess.DEVNULL, **account
            )
        words = ["postgres", "-D", "db", "-h", "127.0.0.1", "-p", str(self.ports["5432"]), "-k", ""]
        self.postgres = self.start(words, cwd=self.cluster, stderr=subprocess.DEVNULL, **account)
        wait_for(lambda: self.healthy("postgres"))
        self.use("DATABASE_URL")

    def stop_postgres(self):
        self.postgres.send_signal(signal.SIGQUIT)  # an immediate shutdown, which to the data is a crash
        self.postgres.wait()

    def start_redis(self):
        self.redis = self.start("redis", stdout=subprocess.DEVNULL)
        wait_for(lambda: self.healthy("redis"))
        self.use("REDIS_URL")

    def start_worker(self):
        self.workers.append(self.start("worker", stdout=subprocess.DEVNULL))

    def start_web(self, **options):
        """Start the server, and sign in by the link that it prints."""
        self.web = self.start("web", stdout=subprocess.PIPE, text=True, **options)
        self.session.get(self.web.stdout.readline().split()[-1]).raise_for_status()
        self.session.headers["X-CSRFToken"] = self.session.cookies["csrftoken"]

    def start_all(self, *, services=SERVICES, workers=2):
        if services:
            self.use(*self.compose["web"]["environment"])
            self.start_postgres()
            self.start_redis()
        self.start_web()
        for _ in range(workers if services else 0):
            self.start_worker()

    def command(self, *words):
        return command(*words, **self.variables)

    def request(self, method, path, session=None, **options):
        path = path if path.startswith("/") else f"/api/corpora/{self.corpus}/{path}"
        url = f"http://127.0.0.1:{self.ports['8000']}{path}"
        return (session or self.session).request(method, url, timeout=300, **options)

    def call(self, method, path, session=None, **data):
        response = self.request(method, path, session, **{"params" if method == "get" else "json": data})
        assert response.ok, response.text
        return response.json() if response.content else None

    def upload(self, files, *, new=True, detector="published"):
        if new:
            self.corpus = self.call("post", "/api/corpora/", name="Tin tức")["id"]
        parts = [("files", (name, as_bytes(content))) for name, content in files.items()]
        return self.request("post", "uploads/", files=parts, data={"detector": detector}).json()

    def job(self, job):
        response = self.request("get", f"jobs/{job['id']}/")
        return response.json() if response.ok else {"state": "unknown", "finished": None}

    def finished(self, job):
        return wait_for(lambda: (now := self.job(job))["finished"] and now, 1800)

    def runner(self):
        """Return the id of the web server's child, which runs the jobs."""
        children = f"/proc/{self.web.pid}/task/*/children"
        return int(wait_for(lambda: "".join(Path(each).read_text() for each in glob(children)).split())[0])

    def kill(self, process):
        """`kill -9` a process that this deployment started, with its children."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def close(self):
        if self.cluster:
            self.stop_postgres()
            shutil.rmtree(self.cluster)
        for process in self.processes:
            if process.returncode is None:
                self.kill(process)
