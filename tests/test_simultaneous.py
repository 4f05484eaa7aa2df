"""Requests that arrive at the same moment. `make test-services` runs these on PostgreSQL."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection
from rest_framework.test import APIClient

from tests.samples import ODD, SOUND_TREES, framed

ROUNDS = 12


@pytest.fixture
def corpus(lead):
    trees = [ODD.format(number) for number in range(ROUNDS)]
    corpus = lead.new_corpus({"a.prd": framed(SOUND_TREES + trees)}, detector="form")
    lead.configure(double_share=100)
    return corpus


def at_once(*requests):
    """Send requests, each a person, a path and data, on connections of their own. Return their statuses."""
    start = threading.Barrier(len(requests))

    def send(person, path, data):
        client = APIClient()
        client.force_authenticate(person.user)
        post = partial(client.post, f"/api/corpora/{person.corpus.pk}/{path}", data, format="json")
        start.wait(30)
        try:
            return post().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(lambda request: send(*request), requests))


def proposal(person, flag, label):
    text = person.get(f"sentences/{flag['sentence']}/")["text"].replace("PPLOC", label)
    return person, f"sentences/{flag['sentence']}/correct/", {"occurrence": flag["id"], "text": text, "version": 0}


def verdict(person, flag, kind, path="verdicts/", **more):
    return person, path, {"occurrence": flag["id"], "kind": kind, **more}


def is_exported(lead, flag):
    return "PPLOC" not in lead.exported().split("\n")[flag["line"]]


def test_two_reviewers_at_once_agree_once(lead, an, binh):
    for flag in lead.occurrences():
        assert at_once(proposal(an, flag, "PP-LOC"), proposal(binh, flag, "PP-LOC")) == [201, 201]
        assert (lead.state(flag), is_exported(lead, flag)) == ("corrected", True)
    assert lead.get("changes/")["count"] == lead.get("report/")["days"][0]["corrected"] == ROUNDS


def test_a_ruling_holds_against_an_agreement_of_the_same_moment(lead, an, binh):
    for flag in lead.occurrences():
        an.correct(flag, "PPLOC", "PP-LOC")
        ruling = verdict(lead, flag, "false_alarm", "verdicts/adjudicate/")
        assert at_once(verdict(binh, flag, "error"), ruling) == [201, 201]
        assert lead.state(flag) in ("false_alarm", "disputed")
        assert not is_exported(lead, flag)


def test_of_two_rulings_at_once_the_state_and_the_export_follow_the_same(lead, an, binh):
    for flag in lead.occurrences():
        an.correct(flag, "PPLOC", "PP-LOC")
        binh.judge(flag, "false_alarm")
        rule = partial(verdict, lead, flag, path="verdicts/adjudicate/")
        at_once(rule("error", verdict=lead.item(flag)["verdicts"][0]["id"]), rule("false_alarm"))
        assert (lead.state(flag), is_exported(lead, flag)) in [("corrected", True), ("false_alarm", False)]


def test_a_request_sent_twice_at_once_is_one_decision(lead, an):
    for flag in lead.occurrences():
        an.judge(flag, "unsure")
        request = verdict(an, flag, "error", batch=str(uuid.uuid4()))
        undo = an, "verdicts/undo/", {"batch": str(uuid.uuid4())}
        assert at_once(request, request) + at_once(undo, undo) == [201] * 4
        assert lead.state(flag) == "unsure"


def test_a_rejection_holds_against_an_approval_of_the_same_moment(lead, an):
    lead.configure(double_share=0, needs_approval=True)
    for flag in lead.occurrences():
        path = f"changes/{an.correct(flag, 'PPLOC', 'PP-LOC')['id']}"
        assert at_once((lead, f"{path}/approve/", {}), (lead, f"{path}/undo/", {})) == [200, 201]
        assert not is_exported(lead, flag)
    assert not any(change["pending"] for change in lead.changes())
