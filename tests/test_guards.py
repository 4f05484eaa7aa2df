"""What a preview and a save refuse, and how they write new words."""

import pytest
from nltk import Tree

from tests.samples import PLAIN, SOUND_TREES, framed

PENN = "( (S (NP-SBJ (NN gene) (NN expression)) (VP (VBZ varies)) (. .)) )\n"
PSD = "( (CODE <P_1>) (IP-MAT (NP-SBJ (N hann)) (VBDI kom) (. .)) (ID SAGA,.1))\n"


def last_sentence(person):
    return person.get("sentences/", page_size=1000)["results"][-1]


def preview(person, sentence, draft=None, status=None, **edit):
    more = {"edit": edit} if edit else {}
    return person.post(f"sentences/{sentence['id']}/preview/", status, text=draft or sentence["text"], **more)


def save(person, sentence, text, status=None, **more):
    return person.post(f"sentences/{sentence['id']}/correct/", status, text=text, version=sentence["version"], **more)


def unreadable(lead, text):
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, text])})
    return last_sentence(lead)


@pytest.mark.parametrize(
    ("broken", "repaired", "is_guarded"),
    [
        ("Học sinh đọc sách .", "(S (N Học sinh) (V đọc) (. .))", True),
        ("Học sinh đọc sách .", "(S (N Học sinh) (V đọc) (N sách))", True),
        ("Học sinh đọc sách .", "(S (N Học sinh) (V đọc) (N sạch) (. .))", True),
        ("Học sinh đọc sách .", "(S (V đọc) (N Học sinh) (N sách) (. .))", True),
        ("Học sinh đọc sách .", "(S (NP *E*) (V Học) (N sinh) (V đọc_sách) (. .))", False),
        ("Mẹ (tôi) ngủ.", "(S (N Mẹ) (LBKT LBKT) (P tôi) (RBKT RBKT) (V ngủ) (. .))", False),
        ("Mẹ (tôi) ngủ.", "(S (N Mẹ) (P tôi) (V ngủ) (. .))", True),
        ("(S (NP (N mẹ) (VP (V ngủ) (NP *E*))", "(S (NP-SUB (Np mẹ)) (V ngủ))", False),
        ("(S (NP (N mẹ) (VP (V ngủ))", "(S (NP (N mẹ)))", True),
        ("(S (NP (N-Hmẹ)) (VP (V ngủ)))", "(S (NP (N mẹ)) (VP (V ngủ)))", False),
        ("(S (NP (N-Hmẹ)) (VP (V ngủ)))", "(S (VP (V ngủ)))", True),
        ("(S (NP (N mẹ) tôi) (VP (V ngủ)))", "(S (NP (N mẹ)) (VP (V ngủ)))", True),
        ("(S (NP (N mẹ)) (PP) (VP (V ngủ)))", "(S (NP (N mẹ)) (VP (V ngủ)))", False),
    ],
)
def test_a_repair_that_changes_words_must_be_confirmed(lead, broken, repaired, is_guarded):
    sentence = unreadable(lead, broken)
    assert preview(lead, sentence, repaired)["words_changed"] is is_guarded
    if is_guarded:
        assert "words have changed" in save(lead, sentence, repaired, 400)["detail"]
    assert save(lead, sentence, repaired, change_words=is_guarded)["change"]


def test_every_proposed_repair_saves_without_confirmation(lead):
    tree = PLAIN.format("mẹ")
    slips = [("(N-H mẹ", "(N-Hmẹ"), ("(N-H mẹ", "N-H mẹ"), ("báo)", "báo)`"), ("(V-H mua)", "mua"), (".))", ".)")]
    broken = [tree.replace(*slip) for slip in slips] + [f"{tree}\n{tree}", "Cô giáo (2,5 * 0) đọc TP.HCM_x…"]
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, *broken])})
    sentences = lead.get("sentences/", unreadable=True)["results"]
    assert len(sentences) == len(broken)
    for sentence in sentences:
        repairs = lead.get(f"sentences/{sentence['id']}/repairs/")["repairs"]
        assert {preview(lead, sentence, each["text"])["words_changed"] for each in repairs} == {False}
        assert save(lead, sentence, repairs[0]["text"])["change"]


@pytest.mark.parametrize("text", [PENN, PSD, framed([PLAIN.format("mẹ")])])
def test_no_edit_gives_a_tree_several_roots(lead, text):
    lead.new_corpus({"a.prd": text})
    sentence, top = last_sentence(lead), int(text == PSD)
    edits = [{"op": "raise", "path": [top, 2]}, {"op": "unwrap", "path": [top]}]
    for edit in [*edits, {"op": "move", "path": [top, 2], "target": []}]:
        assert "several roots" in preview(lead, sentence, status=400, **edit)["detail"]
    typed = "( (S (N a)) (. .))"
    assert "several roots" in preview(lead, sentence, typed, 400)["detail"]
    assert "several roots" in save(lead, sentence, typed, 400, change_words=True)["detail"]
    found = lead.get("search/", query='"." < "."', op="raise")
    assert "several roots" in found["results"][0]["refusal"]
    lead.post("fixes/", 400, query='"." < "."', op="raise", as_of=found["as_of"])
    assert preview(lead, sentence, op="wrap", path=[top], text="XP")["changed"]
    assert lead.exported() == text


def test_a_corpus_that_has_several_roots_may_get_more(lead):
    lead.new_corpus({"a.mrg": PENN})
    sentence = last_sentence(lead)
    preview(lead, sentence, status=400, op="raise", path=[0, 2])
    lead.upload({"b.mrg": "( (S (VP (VB go))) (. !) )\n"})
    save(lead, sentence, preview(lead, sentence, op="raise", path=[0, 2])["text"])
    assert len(Tree.fromstring(lead.exported("a.mrg"))) == 2


SPACED = "(S (NP (N học sinh) (N gene) (N expression)) (V đi))\n"
UNDERSCORED = SPACED.replace("học sinh", "học_sinh")


@pytest.mark.parametrize(
    ("text", "other", "word"),
    [
        (PENN, SPACED, "gene_expression"),
        (SPACED, UNDERSCORED * 3, "gene expression"),
        (UNDERSCORED, SPACED * 3, "gene_expression"),
        (SPACED.replace("học sinh", "mẹ"), UNDERSCORED, "gene_expression"),
        (SPACED.replace("học sinh", "mẹ"), SPACED, "gene expression"),
    ],
)
def test_words_are_joined_as_their_file_joins_them(lead, text, other, word):
    lead.new_corpus({"a.prd": other})
    lead.upload({"b.prd": text})
    sentence, path = last_sentence(lead), [0, 0, int(text != PENN)]
    joined = preview(lead, sentence, op="join", path=path)["text"]
    assert f" {word})" in joined
    assert f" {word})" in preview(lead, sentence, op="respell", path=path, text="gene expression")["text"]
    lead.undo(save(lead, sentence, joined.replace(word, "gene expression"), change_words=True)["change"])
    assert lead.get("changes/{id}/revisions/".format(**lead.changes()[-1]))["results"][0]["after"] == joined
    lead.post("fixes/", kind="word", query="gene", op="join", as_of=lead.changes()[0]["id"])
    assert lead.exported("b.prd") == joined + "\n"


@pytest.mark.parametrize(("own", "usual"), [(" ", "_"), ("_", " ")])
def test_suggestions_and_repairs_join_words_as_their_file_does(lead, own, usual):
    def trees(joiner, copies):
        return [PLAIN.format(f"học{joiner}sinh")] * copies

    apart = PLAIN.format("học) (N sinh")
    files = {"a.prd": framed(trees(usual, 60)), "b.prd": framed([*trees(own, 3), apart, "học sinh mua báo ."])}
    lead.new_corpus(files, detector="all")
    suggested = [
        fix["text"] for flag in lead.occurrences(kind="word", file="b.prd") for fix in lead.item(flag)["fixes"]
    ]
    assert f"( {PLAIN.format(f'học{own}sinh')})" in suggested
    (repair,) = lead.get(f"sentences/{last_sentence(lead)['id']}/repairs/")["repairs"]
    assert f" học{own}sinh)" in repair["text"]
