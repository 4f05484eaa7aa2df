"""Matches in one sentence: one that a bulk fix lists as unchanged really is, and the ticks decide the clashes."""

import random

import pytest
from nltk import Tree

from tests.fixing import apply, counted, previewed, skipped
from tests.samples import framed

HEAD = {"query": "/^N(-H)?$/ > /^NP/", "op": "head"}
SETTING = [
    HEAD,
    {"query": "N", "op": "head"},
    {"query": "/^[NV]$/", "op": "head"},
    {"query": "*", "op": "head"},
    {"query": "V $ N-H", "op": "head"},
    {"kind": "word", "query": "a", "op": "head"},
    {"query": "/^N/", "op": "remove_head"},
    {"query": "/^[NV]P/", "op": "function", "text": "TMP-LOC"},
    {"query": "*", "op": "remove_function", "text": "TMP-LOC"},
    {"query": "/^NP/", "op": "relabel", "text": "NP-TMP"},
    {"query": "/^[NV]P/", "op": "category", "text": "NP"},
]
RESHAPING = [
    *({"query": "/^NP/", "op": op} for op in ("raise", "raise_last", "lower_left", "lower_right", "unwrap")),
    {"query": "/^N/", "op": "raise"},
    {"query": "/^NP/", "op": "wrap", "text": "S"},
    {"query": "/^NP/", "op": "rewrite", "text": "(XP (@ 0.0))"},
    {"kind": "word", "query": "a", "op": "join", "text": "_"},
]


def random_phrase(rng, depth):
    if not depth or rng.random() < 0.4:
        return f"({rng.choice(['N', 'N', 'N-H', 'V', 'V-H', 'C'])} {rng.choice('ab')})"
    daughters = " ".join(random_phrase(rng, depth - 1) for _ in range(rng.randint(1, 3)))
    return f"({rng.choice(['NP', 'NP', 'NP-TMP', 'VP', 'VP-H', 'VP-LOC-TMP'])} {daughters})"


def random_corpus(lead, rng):
    lead.new_corpus({"a.prd": framed([f"(S {random_phrase(rng, 3)} {random_phrase(rng, 3)})" for _ in range(40)])})


def brackets(lead):
    """For each sentence, its nodes in reading order: each a label, the letters before it, and its words."""

    def below(node, start):
        letters = "".join(node.leaves())
        yield node.label(), start, letters.replace("_", "") if node.height() > 2 else letters
        for daughter in node if node.height() > 2 else ():
            yield from below(daughter, start)
            start += len("".join(daughter.leaves()).replace("_", ""))

    sentences = lead.get("sentences/", page_size=100)["results"]
    return {each["id"]: list(below(Tree.fromstring(f"( {each['text']})"), 0)) for each in sentences}


def match_ids(lead, search):
    return [[each["sentence"]["id"], each["node"]] for each in lead.get("search/", **search, limit=500)["results"]]


@pytest.mark.parametrize(("seed", "search"), list(enumerate(SETTING + RESHAPING)))
def test_a_match_that_is_listed_as_unchanged_is_unchanged(lead, seed, search):
    rng = random.Random(seed)
    random_corpus(lead, rng)
    before, matches, fix = brackets(lead), match_ids(lead, search), previewed(lead, **search)
    counted(lead, fix, rng.sample(matches, len(matches) // 3))  # earlier ticks leave no trace
    unticked = rng.sample(matches, len(matches) // 5)
    changing, _skipped = counted(lead, fix, unticked)
    total = lead.get("search/", **search, limit=0)["count"]
    done = apply(lead, fix, excluded=unticked)

    assert changing == total - done["skipped"] > 0
    listed, after = lead.get(f"previews/{fix['preview']}/skipped/", page_size=1000)["results"], brackets(lead)
    assert all(match in [[each["sentence"], each["node"]] for each in listed] for match in unticked)
    assert [each for each in listed if before[each["sentence"]][each["node"]] not in after[each["sentence"]]] == []


@pytest.mark.parametrize(("seed", "search"), list(enumerate(SETTING)))
def test_a_second_run_of_a_fix_that_sets_or_removes_changes_nothing(lead, seed, search):
    random_corpus(lead, random.Random(seed))
    apply(lead, previewed(lead, **search), 201)
    assert "changes none" in apply(lead, previewed(lead, **search), 400)["detail"]


@pytest.mark.parametrize("query", [HEAD["query"], "N"])
@pytest.mark.parametrize("phrase", ["(NP (N-H nhà) (N cửa))", "(NP (N-H ba) (C và) (N-H má) (N tôi))"])
def test_a_head_that_fits_the_search_keeps_its_mark(lead, phrase, query):
    lead.new_corpus({"a.prd": f"(S {phrase} (NP (A-H mới) (N xe)))"})
    fix = previewed(lead, query=query, op="head")
    apply(lead, fix)
    assert lead.exported() == f"(S {phrase} (NP (A mới) (N-H xe)))"
    assert skipped(lead, fix)[-1][1] == "It would take the mark from a head that fits this search too."


def test_unticking_a_match_holds_back_the_edit_that_would_change_it(lead):
    lead.new_corpus({"a.prd": "(S (VP (V a) (VP (V b) (VP (V c)))))"})
    search = {"query": "VP > VP", "op": "raise"}
    fix, (middle, inner) = previewed(lead, **search), match_ids(lead, search)
    assert counted(lead, fix, [inner]) == (1, 0)
    assert counted(lead, fix, [middle]) == (0, 1)
    assert "which is to stay as it is" in apply(lead, fix, 400, excluded=[middle])["detail"]


@pytest.mark.parametrize("copies", [1, 101])
def test_unticking_a_match_frees_the_one_that_it_clashed_with(lead, copies):
    lead.new_corpus({"a.prd": framed([f"(S (NP (N nhà) (N cửa)) (M {n}))" for n in range(copies)])})
    fix, (_first, second, *_others) = previewed(lead, **HEAD), match_ids(lead, HEAD)
    assert counted(lead, fix) == (copies, copies)
    assert counted(lead, fix, [second]) == (copies, copies - 1)
    assert counted(lead, fix) == (copies, copies)
    apply(lead, fix, excluded=[second])
    assert lead.exported().count("(N-H nhà) (N cửa)") == 1
    assert lead.exported().count("(N nhà) (N-H cửa)") == copies - 1
