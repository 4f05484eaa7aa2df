"""Past each limit comes a quick, clear refusal, under a cap on memory and time."""

import gzip
import io
import resource
import subprocess
import tarfile
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from detection import limits
from tests.processes import COMMAND, command, environment

TREE = b"(S (N a))\n"


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def linked():
    stream, link = io.BytesIO(), tarfile.TarInfo("a.prd")
    link.type, link.linkname = tarfile.SYMTYPE, "../secret"
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(link)
    return stream.getvalue()


BEYOND = {
    "larger than the limit": ("a.prd.gz", lambda: gzip.compress(b" " * 2**24) * 4000),
    "more than 50,000 files": ("a.zip", lambda: zipped({f"{i}.prd": b"" for i in range(limits.FILES + 1)})),
    "more than 2,000,000 sentences": ("a.prd.gz", lambda: gzip.compress(TREE * 2**20) * 40),
    "archives within archives": ("a.zip", lambda: zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})})),
    "outside its folder": ("a.zip", lambda: zipped({"../a.prd": TREE})),
    "holds a link": ("a.tar", linked),
    "150 levels": ("a.prd", lambda: b"(S " * 20_000 + b"a" + b")" * 20_000),
    "5,000 nodes": ("a.prd", lambda: b"(S " + b"(N a)" * 6000 + b")"),
    "200,000 characters": ("a.prd", lambda: b"(S (N " + b"a" * 50_000_000 + b"))"),
}


@pytest.mark.parametrize("cause", BEYOND)
def test_a_file_beyond_a_limit(tmp_path, cause):
    name, make = BEYOND[cause]
    (tmp_path / name).write_bytes(make())

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 1024**3,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    words = [*COMMAND, "detect", "--detector", "ec", tmp_path / name]
    done = subprocess.run(words, capture_output=True, text=True, env=environment(), preexec_fn=cap)
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_an_upload_beyond_the_limit(lead, corpus, settings):
    settings.UPLOAD_BYTES = 1024**2
    files = {"files": [SimpleUploadedFile("a.prd", TREE * 200_000)]}
    assert "limit of 1 MB" in lead.call("post", "uploads/", files, 400, "multipart")["detail"]


def test_too_many_requests(lead):
    statuses = [lead.client.get("/api/tokens/").status_code for _ in range(1010)]
    assert (statuses[999], statuses[-1]) == (200, 429)


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    done = command(
        "check", "--deploy", "--fail-level", "WARNING", data=tmp_path, VTBREVIEW_URL="https://treebank.example"
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "postgres://a@127.0.0.1:1/a"),
        ("DATABASE_URL", "what"),
        ("REDIS_URL", "what"),
        ("VTBREVIEW_URL", "treebank.example"),
        ("VTBREVIEW_TIME_ZONE", "Hanoi"),
        ("VTBREVIEW_STALE_SECONDS", "soon"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    done = command("backup", tmp_path / "backup", data=tmp_path, **{name: value})
    assert name in done.stderr
    assert "Traceback" not in done.stderr


def test_another_host_name_is_told_what_to_set(client, db):
    response = client.get("/", headers={"Host": "other.example"})
    assert (response.status_code, "VTBREVIEW_URL" in response.text) == (400, True)
