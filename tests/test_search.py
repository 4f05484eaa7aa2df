import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import ParentedTree, tgrep

from detection import limits
from detection.messages import Located, Refusal
from detection.scan import Settings, scan
from detection.treebank import tagset
from detection.treebank.search.index import Index
from detection.treebank.trees import forest_of
from tests.helpers import read
from tests.processes import command
from tests.samples import TOO_LOW, trees

RELATIONS = "< > <, >, <1 <2 >2 <' >' <- <-2 >-2 <: >: << >> <<, >>, <<' >>' <<: >>: . , .. ,, $ % $. $, $.. $,,"
names = st.sampled_from(["NP", "S", "VP|AP", "/^N/", "/-H$/", '"N-H"', 'i@"np"', "A", '","', "/^[A-Z,]/"])


def with_relations(nodes):
    relation = st.builds("{}{} ({})".format, st.sampled_from(["", "", "!"]), st.sampled_from(RELATIONS.split()), nodes)
    relation |= st.sampled_from(["< mưa", "<< gió", "!<< /a$/", ". mưa"])
    frames = st.sampled_from(["{} {}", "{} {}", "{} {} {}", "{} [{} | {}]", "{} ![{} & {}]"])
    return st.builds(str.format, frames, names, relation, relation)


def search(text, query, kind="pattern"):
    return len(Index(read(text), tagset.load("vtb")).search(kind, query))


@settings(max_examples=500)
@given(st.lists(trees(("mưa", "gió")), min_size=1, max_size=3), with_relations(names | with_relations(names)))
def test_patterns_agree_with_nltk(sample, pattern):
    forest = forest_of(sample)
    nodes = Index(forest, tagset.load("vtb")).search("pattern", pattern)
    theirs = tgrep.tgrep_positions(pattern, [ParentedTree.convert(tree) for tree in sample])
    ours = list(zip(forest.sentence[nodes].tolist(), forest.paths(nodes), strict=True))
    assert ours == [(i, path) for i, paths in enumerate(theirs) for path in paths]


@settings(max_examples=500)
@given(st.text('NP<>,.$!()[]|&/"\\*=@;:{1} ', max_size=15))
def test_any_pattern_is_answered_or_refused(pattern):
    try:
        assert search("(NP (N P))", pattern) <= 4
    except Located as error:
        assert 0 <= error.offset <= len(pattern)


@pytest.mark.parametrize(("pattern", "offset"), [("NP < (PP", 8), ("NP <<< PP", 3), ("NP < /(/", 5), ("NP PP", 3)])
def test_a_bad_pattern_is_located(pattern, offset):
    with pytest.raises(Located) as caught:
        search("(NP (N a))", pattern)
    assert caught.value.offset == offset


def test_a_runaway_regular_expression_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_SECONDS", 0.2)
    with pytest.raises(Refusal, match="too long"):
        search(f"(NP (N {'a' * 60}b))", "/(a|a)*$^/")


def test_words_match_across_spellings():
    text = "(NP (N hòa bình) (N hoà_bình) (N ho\u0300a bi\u0300nh) (N Hoà bình) (N hoa))"
    assert (search(text, 'N < "hoà bình"'), search(text, "hòa_bình", "word")) == (3, 4)


@pytest.mark.parametrize("detector", ["published", "bgs"])
def test_each_count_in_a_reason_is_the_count_of_its_search(detector):
    study, findings = scan(read(TOO_LOW), Settings(detector))
    for reason in [finding.reason for finding in findings]:
        for name, link in reason.links.items():
            assert len(Index(study.forest, study.tagset).search(*link)) == reason.values[name]


def test_the_command(tmp_path):
    (tmp_path / "a.prd").write_text(TOO_LOW, encoding="utf-8")
    assert command("search", "NP-SUB < PP", tmp_path, "--count").stdout == "12\n"
    assert command("search", "PPLOC", tmp_path).stdout.endswith("\t(PPLOC (E-H tới) (NP (N-H chợ)))\n")
