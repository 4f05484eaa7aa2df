from datetime import timedelta

from django.test import Client
from django.utils import timezone

from tests.helpers import Person
from vtbreview.accounts.models import User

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
