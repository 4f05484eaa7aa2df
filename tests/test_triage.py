import io
import uuid

import openpyxl

from tests.helpers import Person, run_jobs
from tests.samples import ODD, TOO_LOW, framed
from vtbreview.scans import scanning


def test_verdicts_outlive_rescans(lead, corpus):
    (low,) = lead.occurrences(rule="AP^NP")
    lead.judge(low, "error")
    lead.scan(markov=0)
    lead.scan(markov=2)
    assert lead.occurrences(state="error") == [low | {"state": "error"}]
    assert lead.occurrences(rule="AP^NP^VP") == []


def test_undo_restores_the_verdict_before(lead, corpus):
    low = lead.occurrences()[0]
    first = lead.judge(low, "unsure")
    second = lead.judge(low, "error")
    lead.post("verdicts/undo/", undone=second)
    assert lead.state(low) == "unsure"
    lead.post("verdicts/undo/", undone=first)
    assert lead.state(low) == "open"
    assert lead.get("verdicts/")["count"] == 4


def test_a_verdict_sent_twice_counts_once(lead, corpus):
    batch = str(uuid.uuid4())
    for _ in range(2):
        lead.judge(lead.occurrences()[0], "error", batch=batch)
    assert lead.get("verdicts/")["count"] == 1


def test_a_valid_rule_stays_quiet_until_that_is_undone(lead, corpus):
    batch = lead.judge(lead.occurrences(rule="PPLOC^VP")[0], "false_alarm", whole_rule=True)
    lead.upload({"b.prd": framed([ODD.format("ta")])}, detector="published")
    assert [len(lead.occurrences(rule="PPLOC^VP", state=state)) for state in ("open", "quiet")] == [0, 1]
    lead.post("verdicts/undo/", undone=batch)
    assert len(lead.occurrences(rule="PPLOC^VP", state="open")) == 2


def test_a_cancelled_scan_changes_nothing_and_can_be_repeated(lead, corpus):
    before = lead.occurrences()
    job = lead.post("scans/", detector="published", markov=0)
    lead.post(f"jobs/{job['id']}/cancel/")
    run_jobs()
    assert lead.occurrences() == before
    lead.post(f"jobs/{job['id']}/retry/")
    run_jobs()
    assert lead.occurrences(rule="AP^NP") == []


def test_an_unusable_file_leaves_nothing_half_imported(lead, corpus):
    imported, scanned = lead.upload({"b.prd": TOO_LOW, "c.prd": b"(S (N \xff))"})
    assert (imported["state"], scanned["state"]) == ("failed", "cancelled")
    assert "c.prd, line 1" in imported["outcome"]
    assert list(lead.export()) == ["a.prd"]


def test_unreadable_sentences_and_other_files_are_kept(lead, corpus):
    lead.upload({"a.prd": TOO_LOW, "x/ghi chú.raw": "Mưa rơi ."}, detector="published")
    (broken,) = lead.get("sentences/", unreadable=True)["results"]
    assert (broken["text"], broken["problem"]) == ("Câu này chưa có cây .", "This is text without a tree.")
    assert lead.export() == {"a.prd": TOO_LOW.encode(), "x/ghi chú.raw": "Mưa rơi .".encode()}


def test_the_spreadsheet_has_verdicts_and_notes(lead, corpus):
    lead.judge(lead.occurrences()[0], "error", note="=1+2")
    row = openpyxl.load_workbook(io.BytesIO(lead.get("flags/spreadsheet/"))).active[2]
    assert [(cell.value, cell.data_type) for cell in row[9:11]] == [("lead: True error", "s"), ("lead: =1+2", "s")]


def test_a_token_works_until_it_is_revoked(lead, corpus, client):
    token = lead.post("/api/tokens/", name="script")
    header = {"Authorization": f"Token {token['key']}"}
    assert client.get("/api/corpora/", headers=header).json()["count"] == 1
    Person("other").call("delete", f"/api/tokens/{token['id']}/", status=404)
    lead.call("delete", f"/api/tokens/{token['id']}/")
    assert client.get("/api/corpora/", headers=header).status_code == 401


def test_a_verdict_that_waited_behind_a_scan_is_kept(lead, corpus):
    (low,) = lead.draw(rule="AP^NP")
    lead.scan(markov=2)
    lead.judge(low, "error", finding=low["finding"])
    assert [(each["id"], each["rule"]) for each in lead.occurrences(state="error")] == [(low["id"], "AP^NP → A PP")]


def during_the_scan(monkeypatch, action):
    scan = scanning.scan
    monkeypatch.setattr(scanning, "scan", lambda *args, **options: (scan(*args, **options), action())[0])


def test_a_scan_that_is_cancelled_while_it_runs_shows_nothing(lead, corpus, monkeypatch):
    before, job = lead.occurrences(), lead.post("scans/", detector="published", markov=0)
    during_the_scan(monkeypatch, lambda: lead.post(f"jobs/{job['id']}/cancel/"))
    run_jobs()
    assert (lead.get(f"jobs/{job['id']}/")["state"], lead.occurrences()) == ("cancelled", before)


def test_a_tree_that_is_corrected_during_a_scan_is_not_flagged_again(lead, corpus, monkeypatch):
    (odd,) = lead.occurrences(rule="PPLOC^VP")
    during_the_scan(monkeypatch, lambda: lead.correct(odd, "PPLOC", "PP"))
    lead.scan()
    assert [each["state"] for each in lead.occurrences(rule="PPLOC^VP")] == ["corrected"]
