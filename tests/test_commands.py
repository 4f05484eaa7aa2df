import json
import subprocess
import sys
import tarfile

import pytest

from tests.processes import command
from tests.samples import TOO_LOW


@pytest.fixture
def sample(tmp_path):
    (tmp_path / "=a.prd").write_text(TOO_LOW, encoding="utf-8")
    return tmp_path / "=a.prd"


def test_detect_prints_clean_lines_in_a_pipe(sample):
    done = command("detect", sample, "--detector", "ec", "--format", "jsonl")
    low = next(line for line in map(json.loads, done.stdout.splitlines()) if line["rule"] == "AP^NP → A PP")
    assert (low["tree"], low["path"], low["file"]) == (48, [0, 1, 1, 1], "=a.prd")
    assert TOO_LOW.splitlines()[low["line"]].startswith("(S (NP-SUB (N-H cậu")
    assert "Tag set: vtb" in done.stderr
    assert "text without a tree" in done.stderr
    assert ",'=a.prd," in command("detect", sample, "--detector", "ec", "--format", "csv").stdout


def test_file_commands_do_not_load_django(sample):
    script = "import sys, atexit; atexit.register(lambda: print('django' in sys.modules)); import vtbreview.__main__"
    done = subprocess.run([sys.executable, "-c", script, "detect", sample], capture_output=True, text=True)
    assert done.stdout.endswith("False\n")


def test_a_failed_import_leaves_nothing(tmp_path, sample):
    (tmp_path / "bad.prd").write_bytes(b"(S (N caf\xe9))")
    failed = command("import", "c", sample, tmp_path / "bad.prd", data=tmp_path / "data")
    assert failed.returncode == 1
    assert "bad.prd, line 1" in failed.stderr
    assert "no corpus named c" in command("export", "c", tmp_path / "out", data=tmp_path / "data").stderr


def test_real_corpora_are_exported_as_the_same_bytes(tmp_path, shared):
    archives = sorted((shared / "corpora/native").glob("*.tar.gz"))
    assert command("import", "all", *archives, "--detector", "bgs", data=tmp_path / "data").returncode == 0
    assert command("export", "all", tmp_path / "out", data=tmp_path / "data").returncode == 0
    for path in archives:
        with tarfile.open(path) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                assert (tmp_path / "out" / member.name).read_bytes() == archive.extractfile(member).read()
