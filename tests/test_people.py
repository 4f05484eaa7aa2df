from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.helpers import Person
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus

PASSWORDS = {"password1": "mùa xuân nho nhỏ", "password2": "mùa xuân nho nhỏ"}


def member_id(lead, name):
    return next(each["id"] for each in lead.get("members/")["results"] if each["name"] == name)


def test_an_invitation_works_once(lead, corpus):
    link = lead.post("invitations/", role="viewer")["link"]
    assert lead.client.get(link).status_code == 302  # the lead's own try does not use it up
    assert Client().post(link, {"username": "lead", **PASSWORDS}).status_code == 200  # nor does a taken name
    assert Client().post(link, {"username": "thảo", **PASSWORDS}).status_code == 302
    assert Client().post(link, {"username": "minh", **PASSWORDS}).status_code == 410
    assert [(each["name"], each["role"]) for each in lead.get("members/")["results"]][1:] == [("thảo", "viewer")]
    assert not User.objects.filter(username="minh").exists()


def test_an_invitation_expires(lead, corpus):
    link = lead.post("invitations/", role="annotator")["link"]
    corpus.invitations.update(expires=timezone.now() - timedelta(seconds=1))
    response = Client().get(link)
    assert response.status_code == 410
    assert corpus.name not in response.text


def test_a_removed_member_is_shut_out_and_their_work_stays(lead, corpus, an):
    flag = an.draw()[0]
    an.judge(flag, "error")
    lead.call("delete", f"members/{member_id(lead, 'an')}/")
    an.get("occurrences/", status=404)
    assert (lead.state(flag), lead.get("verdicts/")["results"][0]["author"]) == ("error", "an")


def test_a_removed_lead_cannot_return_by_their_own_links(lead, corpus):
    other = Person("other", corpus, "lead")
    link = other.post("invitations/", role="lead")["link"]
    password_link = other.post(f"members/{member_id(lead, 'lead')}/reset/")["link"]
    lead.call("delete", f"members/{member_id(lead, 'other')}/")
    assert "no longer works" in Client().get(password_link).text
    assert other.client.post(link).status_code == 410


def test_the_last_lead_stays(lead, corpus):
    lead.call("put", f"members/{member_id(lead, 'lead')}/", {"role": "viewer"}, status=400)


def test_a_password_link_works_once_and_opens_nobody_elses_corpus(lead, corpus, an):
    path, client = f"members/{member_id(lead, 'an')}/reset/", Client()
    link = lead.post(path)["link"]
    client.post(client.get(link).url, {f"new_{name}": value for name, value in PASSWORDS.items()})
    assert User.objects.get(username="an").check_password(PASSWORDS["password1"])
    assert "no longer works" in Client().get(link).text
    Person("other").new_corpus({"a.prd": "(S (N a))"}).members.create(user=an.user, role="viewer")
    lead.post(path, status=400)


def test_guessing_a_password_is_stopped(lead, client):
    for _ in range(10):
        client.post("/sign-in/", {"username": "lead", "password": "guess"})
    assert client.post("/sign-in/", {"username": "lead", "password": Person.PASSWORD}).status_code == 429


def test_trying_during_a_lock_out_does_not_prolong_it(lead, client, monkeypatch):
    start = timezone.now()

    def sign_in(minutes, password):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(minutes=minutes))
        monkeypatch.setattr("axes.handlers.proxy.now", timezone.now, raising=False)
        return client.post("/sign-in/", {"username": "lead", "password": password}).status_code

    for _ in range(10):
        sign_in(0, "guess")
    assert [sign_in(minutes, Person.PASSWORD) for minutes in (5, 9, 11)] == [429, 429, 302]


def test_a_new_password_ends_the_tokens(lead, corpus, an):
    header, client = {"Authorization": f"Token {an.post('/api/tokens/', name='script')['key']}"}, Client()
    link = lead.post(f"members/{member_id(lead, 'an')}/reset/")["link"]
    assert Client().get("/api/corpora/", headers=header).status_code == 200
    client.post(client.get(link).url, {f"new_{name}": value for name, value in PASSWORDS.items()})
    assert Client().get("/api/corpora/", headers=header).status_code == 401


def test_a_demo_is_no_work_until_its_owner_adds_files(lead, corpus, an):
    path = f"members/{member_id(lead, 'an')}/reset/"
    an.corpus = Corpus.objects.get(pk=an.post("/api/demo/")["id"])
    assert "/reset/" in lead.post(path)["link"]
    an.corpus.jobs.delete()
    an.upload({"riêng.prd": "(S (N a))"}, detector="published")
    lead.post(path, status=400)


@pytest.mark.parametrize("name", ["HÒA", "Hoà"])
def test_names_differ_by_more_than_case_and_spelling(lead, corpus, name):
    Person("hòa")
    link = lead.post("invitations/", role="viewer")["link"]
    assert "already exists" in Client().post(link, {"username": name, **PASSWORDS}).text


def test_an_invitation_can_be_labelled(lead, corpus):
    lead.post("invitations/", role="viewer", label="Thảo ở Huế")
    assert "Thảo ở Huế" in lead.page("team/")


def test_the_sign_in_page_names_the_command_whose_link_reaches_the_server(server):
    assert "reset-link" in server.request("get", "/sign-in/").text
    link = server.command("reset-link", "lead").stdout.strip()
    assert link.startswith(f"http://127.0.0.1:{server.ports['8000']}/reset/")
    assert "Choose a new password" in server.session.get(link).text
