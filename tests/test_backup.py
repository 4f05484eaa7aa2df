import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from tests.processes import command
from tests.samples import TOO_LOW

DUMP = ("dumpdata", "accounts", "jobs", "corpora", "review")
FIRST_SCHEMA = Path(__file__).with_name("first-schema.sql")  # never changes: every migration is held to it


def first_data_folder(folder):
    folder.mkdir()
    with closing(sqlite3.connect(folder / "vtbreview.sqlite3")) as database:
        database.executescript(FIRST_SCHEMA.read_text(encoding="utf-8"))
    return folder


def test_a_data_folder_of_the_first_release_opens_whole(tmp_path):
    data = first_data_folder(tmp_path / "data")
    with closing(sqlite3.connect(data / "vtbreview.sqlite3")) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        ours = [name for (name,) in names if name.startswith(DUMP[1:]) and "_user_" not in name]
        before = {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ours}
    assert command("export", "Tin tức", tmp_path / "out", data=data).returncode == 0
    assert (tmp_path / "out/a.prd").read_text(
        encoding="utf-8"
    ) == "(S (NP (N-H mưa)))\n(S (VP (V-H rơi)))\n(S (N-H gió\n"
    rows = json.loads(command(*DUMP, data=data).stdout)
    assert {name: sum(row["model"] == name.replace("_", ".", 1) for row in rows) for name in ours} == before
    assert [row["fields"]["kind"] for row in rows if row["model"] == "review.verdict"] == ["error", "unsure", "error"]


def test_the_migrations_match_the_models(tmp_path):
    assert command("makemigrations", "--check", "--dry-run", data=tmp_path).returncode == 0


def test_everything_comes_back_from_sqlite_and_goes_on(server, tmp_path):
    source = first_data_folder(tmp_path / "source")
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
    changes, revisions = (sum(row["model"] == f"corpora.{name}" for row in rows) for name in ("changeset", "revision"))
    assert (
        changes == revisions == max(row["fields"]["version"] for row in rows if row["model"] == "corpora.sentence") > 0
    )


def test_an_empty_database_is_private_and_is_not_backed_up(tmp_path):
    assert "nothing to back up" in command("backup", tmp_path / "backup", data=tmp_path).stderr
    assert (tmp_path / "vtbreview.sqlite3").stat().st_mode & 0o077 == 0
