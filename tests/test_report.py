import html
import re
from urllib.parse import parse_qsl

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.helpers import cells
from tests.samples import DEMO, ODD, SOUND_TREES, framed


def test_the_papers_sets_are_counted_whole_whatever_the_detector(lead, shared):
    lead.new_corpus({"a.mrg.gz": (shared / "corpora/native/ud-vtb.mrg.gz").read_bytes()}, detector="form")
    detected = {
        row["name"]: row["detected"] for row in lead.get("report/")["published"] if "combined" not in row["name"]
    }
    plain = {"ec1": 1228, "ec2": 1646, "wds5": 538, "wds10": 799, "bgs1": 209, "bgs2": 347}
    assert detected == plain | {"ec1_markov": 1780, "wds5_markov": 1017, "bgs1_markov": 601}


def test_an_unjudged_flag_is_no_false_alarm(lead, corpus):
    odd, *others = lead.occurrences(published="ec1_markov", rule="PPLOC^VP") + lead.occurrences(rule="AP^NP")
    lead.correct(odd, "PPLOC", "PP-LOC")
    lead.judge(others[0], "unsure")
    row = next(row for row in lead.get("report/")["published"] if row["name"] == "ec1_markov")
    assert row["detected"] > 2
    assert row["precision"] == pytest.approx(100 * row["corrected"] / row["detected"])
    assert (row["decided"], row["share"], row["high"]) == (1, 100, 100)
    assert row["low"] == pytest.approx(100 * row["decided"] / (row["decided"] + 1.96**2), abs=0.01)


def test_every_number_links_to_as_many_items(lead, an):
    lead.upload({"demo.prd": DEMO}, detector="all")
    lead.post("samples/", size=4)
    for flag, kind in zip(an.draw(count=12), ["error", "false_alarm", "unsure"] * 4, strict=True):
        an.judge(flag, kind)
    lead.correct(lead.occurrences(rule="SABR")[0], "SABR", "SBAR")
    page = lead.get(f"/corpora/{lead.corpus.pk}/dashboard/?fresh").decode()
    links = re.findall(r'review/\?([^"]+)">(?:<b>)?([\d,]+)<', page)
    assert len(links) > 40
    for query, number in links:
        assert lead.get("occurrences/", **dict(parse_qsl(html.unescape(query))))["count"] == int(
            number.replace(",", "")
        )


def test_a_random_sample_estimates_the_errors_left(lead):
    lead.new_corpus({"a.prd": framed(SOUND_TREES[:40])})
    sample = lead.post("samples/", size=10)["sample"]
    lead.scan()
    first, *rest = lead.draw(count=10, sample=sample)
    lead.correct(first, "NP-SUB", "NP-TPC")
    for each in rest:
        lead.judge(each, "false_alarm")
    (row,) = lead.get("report/")["samples"]
    assert (row["corrected"], row["trees_share"], row["trees_low"], row["trees_high"]) == (1, 4, 1, 16)
    assert "NP-SUB ⇒ NP-TPC" in cells(lead.get("report/spreadsheet/"))


def test_no_page_asks_more_queries_of_a_larger_corpus(lead, corpus, an):
    def work(number):
        lead.upload(
            {
                f"{number}-{i}.prd": framed([ODD.format(i).replace("PPLOC", f"X{number}{i}"), "x"])
                for i in range(number)
            },
            detector="published",
        )
        for i in range(number):
            flag = lead.occurrences(rule=f"X{number}{i}^")[0]
            an.post("notes/", occurrence=flag["id"], text="?", question=True)
            lead.correct(flag, f"X{number}{i}", "PP")
            an.judge(flag, "error")
            an.judge(lead.occurrences(state="open")[0], "unsure")
        counts = {}
        for page in (
            "",
            "review/",
            "files/",
            "history/",
            "search/?query=PP",
            "adjudication/",
            "questions/",
            "team/",
            "dashboard/?fresh",
        ):
            lead.client.get(f"/corpora/{corpus.pk}/{page}")
            with CaptureQueriesContext(connection) as queries:
                assert lead.client.get(f"/corpora/{corpus.pk}/{page}").status_code == 200
            counts[page] = len(queries)
        return counts

    few, many = work(2), work(9)
    # A flag with examples takes one query more.
    assert {page: (few[page], many[page]) for page in few if many[page] > few[page] + 1} == {}


def test_an_undone_correction_leaves_no_true_errors_behind(lead, corpus):
    before = lead.get("report/")["progress"]
    change = lead.correct(lead.occurrences(rule="PPLOC^VP")[0], "PPLOC", "ZP")
    lead.scan()
    lead.post(f"changes/{change['id']}/undo/")
    lead.scan()
    assert lead.get("report/")["progress"] == before
