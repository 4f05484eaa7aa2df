"""Every route, as every kind of person. A route that is not listed here fails the test."""

import re

import pytest
from django.urls import URLResolver, get_resolver

from tests.helpers import Person
from tests.samples import TOO_LOW
from vtbreview.corpora.models import Role

PUBLIC = "sign-in sign-out welcome join reset language healthz schema"
PERSONAL = "corpora account translations api-docs token-list token-detail demo-list corpus-list"
PERSONAL += " import-list import-detail import-cancel"
READ = {  # the least role that may GET
    "viewer": """overview triage files file sentence history change search questions dashboard corpus-detail
        conflicts conflicts-list preview previews-skipped
        jobs-list jobs-detail files-list sentences-list sentences-detail sentences-context sentences-repairs
        changes-list changes-detail changes-revisions changes-spreadsheet
        search-list checks-list export-list scans-list flags-list
        flags-spreadsheet occurrences-list occurrences-detail queue-recent queue-again verdicts-list
        queue-withheld verdicts-last notes-list notes-questions assignments-list assignments-choices members-list
        report-list report-spreadsheet tagset tagset-list tagset-file""",
    "lead": "adjudication team invitations-list",
}
WRITE = {  # the least role that may use any other method
    "viewer": "sentences-preview sentences-rebase queue-list",
    "annotator": "sentences-correct changes-undo fixes-list previews-count verdicts-list verdicts-undo notes-list",
    "lead": """corpus-detail uploads-list jobs-cancel jobs-retry changes-approve checks-list checks-detail scans-list
        verdicts-adjudicate assignments-list assignments-detail samples-list members-detail members-reset
        invitations-list invitations-detail conflicts-detail
        files-detail changes-approve-all corpus-trash corpus-restore corpus-purge
        tagset-list tagset-file tagset-answer""",
}


def routes(patterns=None, prefix="/"):
    """Yield the name, method and path of every route."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            methods = set(getattr(each.callback, "actions", ["get"])) - {"head"}
            yield from ((each.name, method, prefix + str(each.pattern)) for method in sorted(methods))


def least_role(name, method):
    roles = [role for role, names in (READ if method == "get" else WRITE).items() if name in names.split()]
    assert roles, f"say who may {method} {name}"
    return roles[0]


@pytest.fixture
def things(lead, corpus, an):
    """The id of one thing of each kind, by the start of its routes' names."""
    flag = lead.occurrences(rule="PPLOC^VP")[0]
    lead.upload({"b.prd": "(S (ZP (N a)))"}, detector="published")
    lead.correct(lead.occurrences(rule="ZP^")[0], "ZP", "NP")
    lead.upload({"b.prd": "(S (N b))"}, detector="published", losses="replace")
    member = lead.get("members/")["results"][1]["id"]
    return {
        "occurrence": flag["id"],
        "sentence": flag["sentence"],
        "change": an.correct(flag, "PPLOC", "PP")["id"],
        "conflict": lead.get("conflicts/")["results"][0]["id"],
        "preview": an.get("search/", query="NP", op="unwrap")["preview"],
        "file": corpus.files[0].pk,
        "job": corpus.jobs[0].pk,
        "check": lead.post("checks/", name="x", query="NP")["id"],
        "assignment": lead.post("assignments/", member=member, scope="rule", value="P")["id"],
        "invitation": lead.post("invitations/", role="viewer")["id"],
        "member": Person("spare", corpus, "viewer").user.memberships.get().pk,
    }


def visit(client, route, corpus_id, things):
    name, method, path = route
    pk = things.get(name.partition("-")[0].removesuffix("s"), 1)
    return getattr(client, method)(re.sub("<.*?>", str(pk), path.replace("<int:corpus_id>", str(corpus_id))))


GUARDED = [route for route in routes() if route[0] not in f"{PUBLIC} {PERSONAL}".split()]


def test_a_stranger_is_only_asked_to_sign_in(client, corpus, things):
    for route in routes():
        response = visit(client, route, corpus.pk, things)
        assert corpus.name not in response.text
        if route[0] not in PUBLIC.split():
            assert response.status_code == 401 or response.url.startswith("/sign-in/"), route


def test_to_an_outsider_a_corpus_is_like_one_that_does_not_exist(corpus, things):
    outsider = Person("outsider")
    outsider.user.is_superuser = True
    outsider.user.save()
    for route in GUARDED:
        real, absent = (visit(outsider.client, route, pk, things) for pk in (corpus.pk, 999_999))
        assert (real.status_code, absent.status_code) == (404, 404), route
        assert corpus.name not in real.text
        assert real.text == absent.text or not route[2].startswith("/api/")
    for path in ("/", "/api/corpora/"):
        assert corpus.name not in outsider.client.get(path).text


def test_a_corpus_of_ones_own_opens_nothing_of_anothers(things):
    outsider = Person("outsider")
    own = outsider.new_corpus({"b.prd": TOO_LOW}, name="mine")
    for route in (route for route in GUARDED if "<int:pk>" in route[2]):
        assert visit(outsider.client, route, own.pk, things).status_code in (400, 404), route
    for path in ("verdicts/", "verdicts/adjudicate/", "notes/"):
        outsider.post(path, status=404, occurrence=things["occurrence"], kind="error", text="x")
    outsider.post("assignments/", status=404, member=things["member"], scope="rule", value="P")
    assert outsider.draw(occurrence=things["occurrence"], state="detected") == []


@pytest.mark.parametrize("role", Role.values)
def test_each_role_may_do_its_own_work_and_no_more(corpus, things, an, role):
    corpus.members.filter(user=an.user).update(role=role)
    for route in sorted(GUARDED, key=lambda route: route[1] == "delete"):
        status = visit(an.client, route, corpus.pk, things).status_code
        allowed = Role.values.index(role) >= Role.values.index(least_role(*route[:2]))
        if route[0] in ("corpus-restore", "corpus-purge"):  # these reach only a deleted corpus
            assert status == 404
        else:
            assert status in (200, 201, 202, 204, 400) if allowed else status == 403, route
