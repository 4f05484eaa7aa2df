"""Filters find the same flags on every database, however their text is typed."""

from unicodedata import normalize

import pytest

from detection.detectors.published import METHODS
from tests.helpers import Person
from tests.samples import DEMO, ODD, SOUND_TREES, framed
from vtbreview.scans.models import Finding

TAG, LABEL, WORD = "hoà bình: Np ⇒ N /NP", "NP ⇒ NP-SUB → *e* /S", "ubnd | tỉnh ⇒ ubnd tỉnh"
ENGLISH, MISTYPED, GLUED = "apple: NN ⇒ JJ /VP", "np ⇒ NP", normalize("NFD", "N-Hbánh ⇒ N-H bánh…")
RULES = {TAG: "tag", LABEL: "label", WORD: "word", ENGLISH: "tag", MISTYPED: "form", GLUED: "form"}
FILES = ["Đời sống/1.prd", normalize("NFD", "Việt/bài (2).prd"), "Viê\u0323t/3.prd", "Vie/4.prd", "a/1.prd", "a/11.prd"]


@pytest.fixture
def corpus(lead):
    """A flag in each file, under the names above."""
    files = {name: framed([ODD.format(number)]) for number, name in enumerate(FILES)}
    corpus = lead.new_corpus(files | {"a.prd": framed(SOUND_TREES * 3)}, detector="form")
    for occurrence, (rule, detector) in zip(lead.occurrences(), RULES.items(), strict=True):
        flag = corpus.flags.create(rule=rule, detector=detector, usual=[])
        Finding.objects.filter(pk=occurrence["finding"]).update(flag=flag, detector=detector)
    return corpus


def test_rules_are_matched_across_arrows_and_the_case_and_spelling_of_words(lead, corpus):
    expected = {
        "Np => N": {TAG},
        "=> NP-SUB -> *E*": {LABEL},
        "Hòa_Bình": {TAG},
        "HÒA BÌ": {TAG},
        normalize("NFD", "Hòa bình: Np =>"): {TAG},
        "Hòa bình: NP": set(),
        "UBND": {WORD},
        "UBND | Tỉnh => UBND": {WORD},
        "Apple": {ENGLISH},
        "bánh": {GLUED},
        "Np": {TAG},
        "np": {MISTYPED},
        "PP": set(),
    }
    assert {typed: {each["rule"] for each in lead.occurrences(rule=typed)} for typed in expected} == expected


def test_file_names_are_matched_across_case_and_composition(lead, corpus):
    expected = {
        "đỜI SỐNG": FILES[:1],
        normalize("NFD", "đời"): FILES[:1],
        "VIỆT": FILES[1:3],
        "viê\u0323t/BÀI (2)": FILES[1:2],
        "vie": FILES[3:4],
        "viê": [],
        ".*": [],
        "%": [],
        "\\[": [],
        "ệ" * 500: [],
    }
    found = {typed: sorted(each["file"] for each in lead.occurrences(file=typed)) for typed in expected}
    assert found == {typed: sorted(names) for typed, names in expected.items()}


@pytest.mark.parametrize(
    ("scope", "typed", "named"),
    [("file", "A/1.PRD", "a/1.prd"), ("file", "BÀI (2).prd", FILES[1]), ("rule", "Hòa bình: Np => N /NP", TAG)],
)
def test_an_assignment_names_one_part_however_it_is_typed(lead, an, binh, scope, typed, named):
    assert named in [each["value"] for each in lead.get("assignments/choices/", scope=scope, search=typed)]
    assignment = lead.assign(an, scope, typed)
    assert (assignment["value"], assignment["exact"]) == (named, True)
    assert len(binh.draw()) == len(FILES) - 1


@pytest.mark.parametrize(("scope", "typed", "count"), [("file", "VIỆT", 2), ("rule", "Hòa", 1)])
def test_a_part_of_a_name_is_assigned_as_it_is_filtered(lead, an, binh, scope, typed, count):
    lead.assign(an, scope, typed)
    assert (len(binh.draw()), len(an.draw())) == (len(FILES) - count, count)


def ids(occurrences):
    return {each["id"] for each in occurrences}


def test_each_published_method_has_its_flags_after_the_default_scan(lead):
    corpus = lead.new_corpus({"a.prd": DEMO}, detector="all")
    flagged = ids(lead.occurrences())
    found = {method: ids(lead.occurrences(detector=method)) for method in METHODS}
    assert all(found.values())

    an, binh = Person("an", corpus, "annotator"), Person("binh", corpus, "annotator")
    lead.assign(an, "detector", "bgs")
    choices = {each["value"]: each for each in lead.get("assignments/choices/", scope="detector")}
    assert [choices[method]["waiting"] for method in METHODS] == [len(found[method]) for method in METHODS]
    assert choices["bgs"]["assigned_to"] == ["an"]
    assert binh.draw(detector="bgs") == []
    assert ids(an.draw(count=1)) <= found["bgs"]

    for method in METHODS:
        lead.scan(detector=method)
        assert ids(lead.occurrences(detector=method)) & flagged == found[method]


def test_the_dashboard_links_to_the_flags_that_it_counts_for_a_method(lead):
    lead.new_corpus({"a.prd": DEMO}, detector="ec")
    judged = lead.occurrences()[0]
    lead.judge(judged, "error")
    lead.scan(detector="published")
    assert 'detector=ec_only">1</a>' in lead.page("dashboard/")
    assert ids(lead.occurrences(detector="ec_only")) == {judged["id"]}
