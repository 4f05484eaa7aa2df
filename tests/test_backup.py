import json
import threading

from tests.processes import command
from tests.samples import TOO_LOW
from tests.test_upgrade import released_folder

DUMP = ("dumpdata", "accounts", "jobs", "corpora", "corrections", "scans", "review")


def test_everything_comes_back_from_sqlite_and_goes_on(server, tmp_path):
    source = released_folder(tmp_path / "source", "small.sql")
    assert command("backup", tmp_path / "backup", data=source).returncode == 0
    assert "exists already" in command("backup", tmp_path / "backup", data=source).stderr
    server.finished(server.upload({"a.prd": TOO_LOW})[1])
    server.kill(server.web)
    assert "--overwrite" in server.command("restore", tmp_path / "backup").stderr
    (tmp_path / "cut").write_bytes((tmp_path / "backup").read_bytes()[:-9000])
    assert "damaged" in server.command("restore", tmp_path / "cut", "--overwrite").stderr

    assert server.command("restore", tmp_path / "backup", "--overwrite").returncode == 0
    assert json.loads(server.command(*DUMP).stdout) == json.loads(command(*DUMP, data=source).stdout)
    server.start_web()
    assert server.finished(server.upload({"b.prd": TOO_LOW})[1])["state"] == "done"


def test_a_backup_is_one_moment_while_people_work(server, tmp_path):
    server.finished(server.upload({"a.prd": TOO_LOW * 600})[1])  # its sentences take a while to copy
    sentence, stop = server.call("get", "sentences/")["results"][0], threading.Event()

    def correct():
        version = 0
        while not stop.wait(0.06):
            text = sentence["text"].replace("NP-SUB", f"NP-SUB-{version + 1}")
            server.call("post", f"sentences/{sentence['id']}/correct/", text=text, version=version)
            version += 1

    (worker := threading.Thread(target=correct)).start()
    done = server.command("backup", tmp_path / "backup")
    stop.set()
    worker.join()
    assert done.returncode == 0, done.stderr
    assert command("restore", tmp_path / "backup", data=tmp_path / "new").returncode == 0
    rows = json.loads(command(*DUMP, data=tmp_path / "new").stdout)
    changes, revisions = (
        sum(row["model"] == f"corrections.{name}" for row in rows) for name in ("changeset", "revision")
    )
    assert (
        changes == revisions == max(row["fields"]["version"] for row in rows if row["model"] == "corpora.sentence") > 0
    )


def test_an_empty_database_is_private_and_is_not_backed_up(tmp_path):
    assert "nothing to back up" in command("backup", tmp_path / "backup", data=tmp_path).stderr
    assert (tmp_path / "vtbreview.sqlite3").stat().st_mode & 0o077 == 0
