"""What is applied is what was previewed, and whatever is skipped is listed with its reason."""

import re
import uuid
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from tests.fixing import RELABEL, after_fix, apply, counted, odd_trees, previewed, skipped
from tests.helpers import Person, run_jobs
from tests.samples import SOUND_TREES, framed
from vtbreview.jobs.services import enqueue
from vtbreview.review.models import FixPreview


@pytest.mark.parametrize("copies", [5, 150])
@pytest.mark.parametrize("names_its_preview", [True, False])
def test_only_the_previewed_matches_change(lead, copies, names_its_preview):
    trees, removed = odd_trees(copies), framed(odd_trees(1, 900))
    lead.new_corpus({"a.prd": framed(trees), "gone.prd": removed, "back.prd": framed(odd_trees(1, 901))})
    files = {file["name"]: file["id"] for file in lead.get("files/")["results"]}
    lead.call("delete", f"files/{files['back.prd']}/")
    fix = previewed(lead, **RELABEL)
    first, _second, third = lead.get("search/", query="PPLOC")["results"][:3]
    assert counted(lead, fix, [[third["sentence"]["id"], third["node"]]]) == (copies, 0)

    lead.edit({"sentence": first["sentence"]["id"]}, "PPLOC", "PP")
    trees[1] = trees[1].replace("NP-SUB", "NP")
    lead.upload({"a.prd": framed(trees), "new.prd": framed(odd_trees(2, 800)), "back.prd": framed(odd_trees(1, 901))})
    lead.call("delete", f"files/{files['gone.prd']}/")
    request = fix if names_its_preview else {name: value for name, value in fix.items() if name != "preview"}
    apply(lead, request, 201 if copies == 5 else 202, excluded=[[third["sentence"]["id"], third["node"]]])

    left = {name: content.count(b"PPLOC") for name, content in lead.export().items()}
    assert left == {"a.prd": 2, "new.prd": 2, "back.prd": 1}
    replaced = "Its file was removed after the preview, or a newer version changed the sentence."
    assert skipped(lead, fix) == [
        ("a.prd:1", "The sentence was corrected after the preview."),
        ("a.prd:4", replaced),
        ("a.prd:7", "It was unticked."),
        ("gone.prd:1", replaced),
    ]
    change = lead.changes()[0]
    page = lead.page(f"fixes/{fix['preview']}/")
    assert f"Sentences corrected: {copies - 3}. Matches not changed: 4." in page
    assert f"history/{change['id']}/" in page
    assert page.count('<code>PPLOC</code> <span class="words">tới chợ</span>') == 4
    assert f"fixes/{fix['preview']}/" in lead.page(f"history/{change['id']}/")
    lead.undo()
    assert lead.exported().count("PPLOC") == copies - 1


def test_a_preview_is_applied_once_by_its_author_with_its_own_edit(lead, corpus, an):
    fix, batch = previewed(lead, **RELABEL), str(uuid.uuid4())
    apply(lead, fix, 409, text="PP")
    apply(an, fix, 409)
    an.get(f"previews/{fix['preview']}/skipped/", 404)
    assert apply(lead, fix, batch=batch) == apply(lead, fix, batch=batch)
    apply(lead, fix, 409)
    assert len(lead.changes()) == 1


def test_old_previews_expire_and_viewers_keep_none(lead, corpus):
    old = previewed(lead, **RELABEL)
    FixPreview.objects.update(created=timezone.now() - timedelta(days=8))
    found = Person("viewer", corpus, "viewer").get("search/", **RELABEL)
    assert (found["preview"], bool(found["results"][0]["after"])) == (None, True)
    fresh = previewed(lead, **RELABEL)
    assert lead.get("search/", **RELABEL, offset=50)["preview"] == fresh["preview"]
    assert "expired" in apply(lead, old, 409)["detail"]


@pytest.mark.parametrize("edit", [{}, {"op": "relabel", "text": "PP-LOC"}])
@pytest.mark.parametrize("limit", [0, 50])
def test_a_script_gets_what_its_search_counted_or_is_told_why_not(lead, edit, limit):
    lead.new_corpus({"a.prd": framed(odd_trees(1))})
    previewed(lead, **RELABEL)
    lead.upload({"b.prd": framed(odd_trees(5, 1))})
    found = lead.get("search/", query="PPLOC", limit=limit, **edit)
    assert found["count"] == apply(lead, RELABEL, as_of=found["as_of"])["size"] == 6

    found = lead.get("search/", query="PP-LOC", limit=0)
    lead.upload({"c.prd": "(S (PP-LOC (E ở)))"})
    refused = apply(lead, RELABEL, 409, query="PP-LOC", text="PP", as_of=found["as_of"])
    assert "have changed since that search" in refused["detail"]
    assert len(lead.changes()) == 1


def test_a_script_that_searches_again_with_another_tag_set_gets_its_new_count(lead):
    lead.new_corpus({"a.prd": "(S (NP (N a)) (NP (Np b)) (VP (V c)))"}, tagset="own")
    fix = {"kind": "rule", "query": "NP -> N", "op": "function", "text": "SUB"}
    assert lead.get("search/", **fix)["count"] == 1
    lead.scan(tagset="vtb")
    apply(lead, fix, as_of=lead.get("search/", **fix, limit=0)["as_of"])
    assert lead.exported().count("NP-SUB") == 2


def test_a_finished_count_follows_newer_files_and_corrections(lead):
    trees = odd_trees(5)
    lead.new_corpus({"a.prd": framed(trees)})
    fix = previewed(lead, **RELABEL)
    assert counted(lead, fix) == (5, 0)
    lead.upload({"a.prd": framed(trees[:3] + [tree.replace("NP-SUB", "NP") for tree in trees[3:]])})
    assert counted(lead, fix) == (3, 2)
    lead.edit({"sentence": lead.get("sentences/")["results"][0]["id"]}, "NP-SUB", "NP")
    assert counted(lead, fix) == (2, 3)
    assert apply(lead, fix)["size"] == 2


def test_the_result_is_grouped_by_reason_and_advises_no_selection(lead):
    crossing = [f"(S (VP (V a{n}) (PP (E b)) (R c)))" for n in range(7)]
    lead.new_corpus({"a.prd": framed([*crossing, "(S (VP (V a) (PP (E b))))", "(PP (E b))"])})
    fix = previewed(lead, query="PP", op="raise")
    apply(lead, fix)
    page = lead.page(f"fixes/{fix['preview']}/")
    reasons = re.findall(r'<h3>(.*) <span class="badge">(\d+)', page)
    assert reasons == [("Branches would cross.", "7"), ("This node is already at the top.", "1")]
    assert re.findall(r'title="(\w+)" aria-current', page) == ["Search"]
    assert page.count("<code>PP</code> <span") == 5 + 1
    (link,) = re.findall(r'href="(\?reason=\d+)"', page)
    assert lead.page(f"fixes/{fix['preview']}/{link}").count("<code>PP</code> <span") == 7

    route = f"sentences/{lead.get('sentences/')['results'][0]['id']}/preview/"
    assert "With Shift" in lead.post(route, 400, text=crossing[0], edit={"op": "raise", "path": [0, 0, 1]})["detail"]


@pytest.mark.parametrize(
    ("query", "notice"),
    [
        ("NP-SUB VP ⇒ [S NP-SUB VP] /VP", "This flag names several sisters"),
        ("xe | đạp => xe đạp", "This flag names several sisters"),
        ("NP -> N", "This rule is read as a class"),
        ("Một quy tắc: NP -> N", "This rule is read as a class"),
        ("VP ⇒ [S VP] /VP", None),
        ("NP -> N N", None),
    ],
)
def test_the_page_says_how_a_rule_was_read(lead, corpus, query, notice):
    page = lead.page(f"search/?{urlencode({'kind': 'rule', 'query': query})}")
    assert f'id="reading">{notice}' in page if notice else 'id="reading"' not in page


def test_a_rescan_with_another_tag_set_adds_no_matches(lead):
    lead.new_corpus({"a.prd": "(S (NP (N a)) (NP (Np b)) (VP (V c)))"}, tagset="own")
    fix = previewed(lead, kind="rule", query="NP -> N", op="function", text="SUB")
    lead.scan(tagset="vtb")
    assert lead.get("search/", kind="rule", query="NP -> N")["count"] == 2
    apply(lead, fix)
    assert lead.exported() == "(S (NP-SUB (N a)) (NP (Np b)) (VP (V c)))"


def test_the_page_and_the_fix_read_an_edit_alike(lead, corpus):
    assert "Fix this one" in lead.page("search/?query=PPLOC&op=relabel&text=PP-LOC+")
    assert "cannot be a label" in lead.page("search/?query=PPLOC&op=relabel&text=PP+LOC")
    assert "Search by word" in lead.page("search/?query=N-H&op=join")
    assert "not a valid choice" in lead.page("search/?query=N-H&op=nothing")
    fix = previewed(lead, **RELABEL | {"text": "PP LOC"})
    assert counted(lead, fix) == (0, 1)
    assert "cannot be a label" in apply(lead, fix, 400)["detail"]


@pytest.mark.parametrize(
    ("op", "text", "expected"),
    [
        ("head", "SUB", "(S (NP (N-H a) (A x)) (NP (A y) (N-TMP-H b)))"),
        ("remove_head", "TMP", "(S (NP (N a) (A x)) (NP (A-H y) (N-TMP b)))"),
        ("function", "TMP", "(S (NP (N-H-TMP a) (A x)) (NP (A-H y) (N-TMP b)))"),
        ("remove_function", "TMP", "(S (NP (N-H a) (A x)) (NP (A-H y) (N b)))"),
    ],
)
def test_a_bulk_edit_sets_or_removes_and_never_toggles(lead, op, text, expected):
    tree = "(S (NP (N-H a) (A x)) (NP (A-H y) (N-TMP b)))"
    done = after_fix(lead, tree, query="/^N($|-)/", op=op, text=text)
    assert done == (expected, 1, ["It is like that already."])


@pytest.mark.parametrize(
    ("op", "text", "expected"),
    [
        ("function", "TMP-LOC", "(S (VP-TMP-LOC (V a)) (VP-LOC-TMP (V b)) (VP-TMP-LOC-1 (V c)))"),
        ("remove_function", "-TMP-LOC", "(S (VP (V a)) (VP (V b)) (VP-1 (V c)))"),
    ],
)
def test_several_function_tags_are_set_or_removed_one_by_one(lead, op, text, expected):
    tree = "(S (VP (V a)) (VP-LOC (V b)) (VP-TMP-LOC-1 (V c)))"
    assert after_fix(lead, tree, query="/^VP/", op=op, text=text) == (expected, 2, ["It is like that already."])


def test_a_number_is_no_function_tag(lead, corpus):
    assert "is an index" in apply(lead, previewed(lead, query="PPLOC", op="function", text="LOC-1"), 400)["detail"]


@pytest.mark.parametrize("edit", [{"op": "head"}, {"op": "function", "text": "H"}])
def test_the_editor_toggles(lead, edit):
    lead.new_corpus({"a.prd": "(S (N-H a))"})
    route = f"sentences/{lead.get('sentences/')['results'][0]['id']}/preview/"
    assert lead.post(route, text="(S (N-H a))", edit=edit | {"path": [0, 0]})["text"] == "(S (N a))"
    assert lead.post(route, text="(S (N a))", edit=edit | {"path": [0, 0]})["text"] == "(S (N-H a))"


@pytest.mark.parametrize(
    ("tree", "query", "op", "expected", "clashes"),
    [
        ("(S (NP (N a) (N b)))", "N", "head", "(S (NP (N a) (N-H b)))", 1),
        ("(S (NP (NP (NP (N a)))))", "NP > NP", "unwrap", "(S (NP (N a)))", 0),
        (
            "(S (VP (V a) (VP (V b) (VP (V c)))))",
            "VP > VP",
            "raise",
            "(S (VP (V a)) (VP (V b) (VP (V c))))",
            1,
        ),
    ],
)
def test_matches_in_one_sentence_change_as_each_was_shown(lead, tree, query, op, expected, clashes):
    exported, changing, reasons = after_fix(lead, tree, query=query, op=op)
    assert (exported, changing) == (expected, 2 - clashes)
    assert ["clashes" in reason for reason in reasons] == [True] * clashes


def test_a_word_that_one_file_cannot_hold_skips_only_that_file(lead):
    lead.new_corpus({"a.mrg": "(S (N café))".encode("cp1252")}, encoding="windows-1252")
    lead.upload({"b.mrg": "(S (N café))"})
    fix = previewed(lead, kind="word", query="café", op="respell", text="Việt")
    assert counted(lead, fix) == (1, 1)
    apply(lead, fix)
    assert lead.exported("b.mrg") == "(S (N Việt))"
    assert "cannot hold" in skipped(lead, fix)[0][1]


def test_a_match_shown_as_somebody_elses_stays_alone(lead):
    corpus = lead.new_corpus({"a.prd": framed([*SOUND_TREES, *odd_trees(1)]), "b.prd": framed(odd_trees(1, 1))})
    an, binh = Person("an", corpus, "annotator"), Person("binh", corpus, "annotator")
    assignment = lead.assign(an, "file", "b.prd")
    lead.configure(needs_approval=True)
    fix = previewed(binh, **RELABEL)
    assert counted(binh, fix) == (1, 1)
    lead.call("delete", f"assignments/{assignment['id']}/")
    done = apply(binh, fix)
    assert (done["size"], done["passed_over"], done["pending"]) == (1, 1, True)
    assert skipped(lead, fix) == [("b.prd:1", "A flag on it is assigned to somebody else.")]


def test_an_edit_that_waits_for_a_second_review_is_listed_but_not_to_the_other_reviewer(lead, an, binh, doubled):
    fix = previewed(an, **RELABEL)
    notice = "Some edits may wait for a second reviewer or the lead"
    assert notice in an.page(f"search/?{urlencode(RELABEL)}")
    assert notice not in lead.page(f"search/?{urlencode(RELABEL)}")
    done = apply(an, fix)
    assert (done["held"], done["skipped"]) == (1, 0)
    assert done["notice"] == "Sentences corrected: 0. Waiting for a second reviewer or the lead: 1."
    assert "did not change" not in an.page(f"fixes/{fix['preview']}/")
    assert [reason for _place, reason in skipped(an, fix)] == ["The edit was sent to a second reviewer or the lead."]
    binh.get(f"/corpora/{binh.corpus.pk}/fixes/{fix['preview']}/", 404)


def test_a_job_that_the_first_release_queued_still_runs(lead, corpus):
    arguments = RELABEL | {"kind": "pattern", "as_of": 0, "excluded": [], "reason": "", "batch": str(uuid.uuid4())}
    enqueue("fix", subject=corpus.pk, owner=lead.user, **arguments)
    run_jobs()
    assert "PPLOC" not in lead.exported()


def test_a_cancelled_job_is_shown_and_can_be_tried_again(lead):
    lead.new_corpus({"a.prd": framed(odd_trees(101))})
    fix = previewed(lead, **RELABEL)
    job = lead.post("fixes/", 202, **fix)
    lead.post("fixes/", 409, **fix)
    lead.post(f"jobs/{job['id']}/cancel/")
    assert "Cancelled" in lead.page(f"fixes/{fix['preview']}/")
    lead.post(f"jobs/{job['id']}/retry/")
    run_jobs()
    assert "Sentences corrected: 101." in lead.page(f"fixes/{fix['preview']}/")


def test_the_same_fix_leaves_out_the_place_just_mended(lead):
    low = "(S (NP (N {0}) (NP (N b) (NP (N c) (PP (E d))))))"
    raised = "(S (NP (N {0}) (NP (N b) (NP (N c)) (PP (E d)))))"
    lead.new_corpus({"a.prd": framed([low.format("x"), low.format("y")])})
    sentence = {"sentence": lead.get("sentences/")["results"][0]["id"]}
    same = lead.edit(sentence, low.format("x"), raised.format("x"))["same_fix"]
    assert lead.get("search/", query=same["query"])["count"] == 2
    assert lead.get("search/", **same, limit=0)["count"] == 1
    assert "Matches: 1<" in lead.page(f"search/?{urlencode(same)}")
    apply(lead, previewed(lead, **same))
    assert lead.exported() == framed([raised.format("x"), raised.format("y")])


def test_every_match_of_a_real_corpus_is_changed_or_listed(lead, shared):
    lead.new_corpus({"ud-vtb.tar.gz": (shared / "corpora/native/ud-vtb.tar.gz").read_bytes()})
    fix = previewed(lead, query="VP > VP", op="raise")
    matches, (changing, left) = lead.get("search/", query="VP > VP", limit=0)["count"], counted(lead, fix)
    apply(lead, fix, 202)
    assert changing + left == matches
    assert lead.get(f"previews/{fix['preview']}/skipped/")["count"] == left > 0
