"""What the first release stored opens whole, as a database and as a backup, on SQLite and on PostgreSQL."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import requests
from django.core.management import call_command

from detection.findings import Kind
from detection.treebank.edits import Edit
from tests.helpers import unzip
from tests.planted import DETECTOR, Planted, plant
from tests.processes import SERVICES, Deployment, command, wait_for

RELEASED = Path(__file__).with_name("released")  # never changes: every migration is held to it
TOLD = json.loads((RELEASED / "team.json").read_text(encoding="utf-8"))  # what that release's API answered
APPS = ("accounts", "jobs", "corpora", "review")


def released_folder(folder, dump="team.sql"):
    folder.mkdir()
    with closing(sqlite3.connect(folder / "vtbreview.sqlite3")) as database:
        database.executescript((RELEASED / dump).read_text(encoding="utf-8"))
    return folder


def fill_postgres(site, file):
    """Give PostgreSQL the first release's schema, and the rows that the release wrote."""
    for app in APPS:
        assert site.command("migrate", app, "0001").returncode == 0
    with closing(sqlite3.connect(file)) as source, psycopg.connect(site.variables["DATABASE_URL"]) as target:
        target.execute("SET TIME ZONE 'UTC'")
        for (table,) in source.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if table.startswith(APPS):
                rows = source.execute(f"SELECT * FROM {table}")
                names = [column[0] for column in rows.description]
                columns = ", ".join(f'"{name}"' for name in names)
                with target.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
                if "id" in names:
                    target.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


class Member:
    """Somebody who calls the upgraded server with the token that they had."""

    def __init__(self, site, name):
        self.site, self.session = site, requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Token {TOLD['tokens'][name]}"

    def get(self, path, **query):
        return self.site.call("get", path, self.session, **query)

    def rows(self, name, **query):
        return self.get(f"{name}/", page_size=1000, **query)["results"]

    def post(self, path, **data):
        return self.site.call("post", path, self.session, **data)

    def export(self):
        files = unzip(self.site.request("get", "export/", self.session).content)
        return {name: content.decode() for name, content in files.items()}


@pytest.fixture(params=["database", "backup"])
def upgraded(request, tmp_path, transactional_db):
    with closing(Deployment(tmp_path, VTBREVIEW_TIME_ZONE="UTC")) as site:
        file = released_folder(tmp_path / ("data" if request.param == "database" else "old")) / "vtbreview.sqlite3"
        if SERVICES:
            site.start_postgres()
        if request.param == "backup":  # a backup is an SQLite database of its release's schema
            assert site.command("restore", file).returncode == 0
        elif SERVICES:
            fill_postgres(site, file)
        site.start_web()
        site.corpus = 1
        wait_for(lambda: all(job["finished"] for job in Member(site, "lead").rows("jobs")))
        yield site


def without_new_fields(new, old):
    return {name: new[name] for name in old} if isinstance(old, dict) else new


def assert_kept(old_rows, new_rows, ignore=()):
    """Every row is there with every field that it had. Fields may have been added."""
    by_id = {row["id"]: row for row in new_rows}
    for old in old_rows:
        kept = {name: without_new_fields(by_id[old["id"]][name], old[name]) for name in old if name not in ignore}
        assert kept == {name: value for name, value in old.items() if name not in ignore}


def test_everything_is_there_and_the_work_goes_on(upgraded):
    lead, an, binh = (Member(upgraded, name) for name in ("lead", "an", "binh"))
    assert lead.export() == TOLD["export"]
    for name in ("notes", "changes", "sentences", "files", "checks", "members", "invitations", "conflicts", "scans"):
        assert len(lead.rows(name)) == len(TOLD[name]) > 0
        assert_kept(TOLD[name], lead.rows(name))
    assert len(lead.rows("verdicts")) == len(TOLD["verdicts"])
    assert_kept([each for each in TOLD["verdicts"] if each["proposal"]], lead.rows("verdicts"))
    assert_kept(TOLD["verdicts"], lead.rows("verdicts"), ignore=["proposal"])
    assert [(each["value"], each["exact"]) for each in lead.rows("assignments")] == [("báo/a.prd", True), ("YP", False)]
    assert_kept([flag for flag in TOLD["flags"] if "removed" not in flag["rule"]], lead.rows("flags"))
    assert "bí mật" not in str(binh.rows("notes"))

    occurrences = lead.rows("occurrences", state="any")
    assert_kept(TOLD["occurrences"], occurrences, ignore=["state"])
    kinds = {(each["detector"], each["kind"]) for each in occurrences if each["state"] != "withdrawn"}
    assert kinds == {("form", "mistyped_label"), ("published", "structure"), ("check", None), ("sample", None)}
    judged = {verdict["occurrence"] for verdict in TOLD["verdicts"]}
    assert_kept([each for each in TOLD["occurrences"] if each["id"] in judged], occurrences)
    assert len(lead.rows("occurrences", rule="removed")) == 1  # the one that was judged
    report = lead.get("report/")
    assert report["agreement"] == TOLD["report"]["agreement"]
    assert report["samples"][0].items() >= TOLD["report"]["samples"][0].items()

    flags = sorted(lead.rows("occurrences", detector="form", file="a.prd"), key=lambda flag: flag["line"])

    def label(number):
        return lead.get(f"sentences/{flags[number]['sentence']}/")["text"].split("(E-H")[0].split("(")[-1].strip()

    binh.post("verdicts/", occurrence=flags[4]["id"], kind="error")  # a proposal that waited
    binh.post("verdicts/", occurrence=flags[10]["id"], kind="error")  # one that had been applied and taken back
    an.post("verdicts/", occurrence=flags[1]["id"], kind="error")  # one that the lead undid
    an.post("verdicts/", occurrence=flags[2]["id"], kind="error")  # one that its author undid
    an.post("verdicts/", occurrence=flags[8]["id"], kind="error")  # a ruling against it
    binh.post("verdicts/", occurrence=flags[9]["id"], kind="error")  # a ruling for one
    for number in (0, 5):
        lead.post("verdicts/adjudicate/", occurrence=flags[number]["id"], kind="false_alarm")
    disputed = lead.get(f"occurrences/{flags[7]['id']}/")["verdicts"]
    lead.post("verdicts/adjudicate/", occurrence=flags[7]["id"], kind="error", verdict=disputed[1]["id"])
    mended = {4: "PP-LOC", 6: "PP-LOC", 7: "PP-DIR", 9: "PP-DIR", 10: "PP-LOC"}
    assert {number: label(number) for number in range(12) if label(number) != "PPLOC"} == mended
    lead.post("changes/approve/", up_to=2**40)
    assert all(sentence["text"] in "".join(lead.export().values()) for sentence in lead.rows("sentences"))
    scan = lead.post("scans/", detector="published")
    assert wait_for(lambda: (job := lead.get(f"jobs/{scan['id']}/"))["finished"] and job)["state"] == "done"


def test_a_command_upgrades_a_data_folder(tmp_path):
    data = released_folder(tmp_path / "data", "small.sql")
    assert command("export", "Tin tức", tmp_path / "out", data=data).returncode == 0
    exported = (tmp_path / "out/a.prd").read_text(encoding="utf-8")
    assert exported == "(S (NP (N-H mưa)))\n(S (VP (V-H rơi)))\n(S (N-H gió\n"
    rows = json.loads(command("dumpdata", "review.verdict", data=data).stdout)
    assert [row["fields"]["kind"] for row in rows] == ["error", "unsure", "error"]


def relabelling(kind, label, words, *suggested):
    return Planted(kind, label, words, tuple(Edit("relabel", text=each) for each in suggested))


def store_without_kinds_and_upgrade():
    call_command("migrate", "scans", "0001", verbosity=0)
    call_command("migrate", verbosity=0)


def test_stored_findings_get_their_kinds(lead, monkeypatch):
    planted = [
        relabelling(Kind.TAG, "V", "đạp", "N", "V-H"),
        relabelling(Kind.HEAD_MARK, "A", "mới", "A-H"),
        relabelling(Kind.CATEGORY, "AP", "mới", "VP"),
        relabelling(Kind.FUNCTION_TAG, "PP", "ở chợ lớn", "PP-LOC"),
        Planted(Kind.STRUCTURE, "NP", "chợ lớn", (Edit("unwrap"), Edit("relabel", text="VP"))),
        Planted(Kind.STRUCTURE, "NP-SUB", "Ðào"),
    ]
    flags = plant(lead, monkeypatch, *planted)
    store_without_kinds_and_upgrade()
    assert lead.occurrences() == flags
    assert all(lead.item(flag)["fixes"] for flag in flags[:-1])


@pytest.mark.parametrize("tagset", ["vtb", "own"])
def test_stored_suggestions_that_would_lose_text_are_gone_until_the_next_scan(lead, monkeypatch, tagset):
    tree = "(S (NPSUB (Np bà)) (VP (VH mua) (NP-DOBB (M7 triệu) (N-Hbánh mì) (Nxe đạp))) (. .))"
    glued = [("M7", "triệu", "M"), ("N-Hbánh", "mì", "N-H", "N"), ("Nxe", "đạp", "N")]
    harmless = [
        ("NPSUB", "bà", "NP-SUB"),
        ("VH", "mua", "V-H"),
        ("NP-DOBB", "triệu mì đạp", "NP-DOB"),
        ("Np", "bà", "N"),
    ]
    planted = [relabelling(Kind.MISTYPED_LABEL, *each) for each in glued + harmless]
    flags = plant(lead, monkeypatch, *planted, tree=tree, tagset=tagset)
    store_without_kinds_and_upgrade()
    assert [len(lead.item(flag)["fixes"]) for flag in flags] == [0] * len(glued) + [1] * len(harmless)
    lead.scan(detector=DETECTOR, tagset=tagset)
    assert all(lead.item(flag)["fixes"] for flag in flags)


def test_the_migrations_match_the_models(tmp_path):
    assert command("makemigrations", "--check", "--dry-run", data=tmp_path).returncode == 0
