import pytest

from tests.helpers import Person
from tests.samples import ODD, SOUND_TREES, framed


@pytest.fixture
def corpus(lead):
    """One rule, with an example in each of three files."""
    files = {f"báo/{name}.prd": framed([ODD.format(name)]) for name in ("1", "11", "21")}
    return lead.new_corpus(files | {"a.prd": framed(SOUND_TREES)}, detector="form")


@pytest.fixture
def flags(lead, corpus):
    return {each["file"].removeprefix("báo/"): each for each in lead.occurrences()}


def files(flags):
    return sorted(each["file"] for each in flags)


@pytest.mark.parametrize("name", ["1.prd", "báo/1.prd"])
def test_a_file_is_assigned_by_its_whole_name(lead, an, binh, name):
    assert lead.assign(an, "file", name)["value"] == "báo/1.prd"
    assert files(binh.draw()) == ["báo/11.prd", "báo/21.prd"]
    assert files(an.draw()) == ["báo/1.prd"]  # although the other holds its rule


def test_a_part_of_a_name_assigns_all_that_have_it(lead, an, binh):
    assert not lead.assign(an, "file", "báo/")["exact"]
    assert binh.draw() == []


def test_only_the_assignee_decides(lead, an, binh, flags):
    lead.assign(an, "file", "1.prd")
    theirs = flags["1.prd"]
    assert "assigned" in binh.post("verdicts/", 409, occurrence=theirs["id"], kind="error")["detail"]
    assert "assigned" in binh.edit(theirs, "PPLOC", "PP", 409, occurrence=theirs["id"])["detail"]
    assert "assigned" in binh.edit(theirs, "PPLOC", "PP", 409)["detail"]
    assert "assigned" in binh.item(theirs)["notices"][0]
    fixed = binh.fix("PPLOC", "PP-LOC")
    assert (fixed["size"], fixed["passed_over"]) == (2, 1)
    an.judge(theirs, "error")
    binh.post("verdicts/", 409, occurrence=theirs["id"], kind="false_alarm")


def test_a_valid_rule_does_not_silence_an_assigned_example(lead, an, binh, flags):
    assignment = lead.assign(an, "file", "1.prd")
    binh.judge(flags["11.prd"], "false_alarm", whole_rule=True)
    lead.scan(detector="form")
    assert files(an.draw()) == ["báo/1.prd"]
    lead.call("delete", f"assignments/{assignment['id']}/")
    assert lead.state(flags["1.prd"]) == "quiet"


def test_anybody_gives_the_second_review(lead, an, binh, flags):
    lead.configure(double_share=100)
    lead.assign(an, "file", "1.prd")
    an.judge(flags["1.prd"], "error")
    assert "báo/1.prd" in files(binh.draw())
    binh.judge(flags["1.prd"], "error")
    assert lead.state(flags["1.prd"]) == "error"


def test_overlaps_are_named_and_two_assignees_never_meet(lead, an, binh):
    lead.assign(an, "file", "1.prd")
    (rule,) = lead.get("assignments/choices/", scope="rule")
    assert (rule["value"], rule["waiting"], rule["assigned_to"]) == ("PPLOC ⇒ PP-LOC", 3, ["an"])
    assert lead.assign(binh, "rule", rule["value"])["overlaps"] == {"an": 1}
    assert "Shared with an: 1" in lead.page("team/")
    assert len(binh.draw()) == 3
    assert an.draw() == []


def test_the_assignee_sees_it_on_the_overview(lead, an, binh):
    lead.assign(an, "detector", "form")
    assert "Tag set and form" in an.page("").partition("Assigned to you")[2]
    assert "Assigned to you" not in binh.page("")


def test_rules_are_told_apart_by_case(lead):
    trees = [ODD.format("ta").replace("PPLOC", label) for label in ("NpX", "NPX")]
    corpus = lead.new_corpus({"a.prd": framed(SOUND_TREES + trees)})
    assert {"Np" in each["rule"] for each in lead.occurrences(rule="Np")} == {True}
    lead.assign(Person("an", corpus, "annotator"), "rule", "Np")
    drawn = Person("binh", corpus, "annotator").draw(count=50)
    assert [each["rule"] for each in drawn] == [each["rule"] for each in lead.occurrences() if "Np" not in each["rule"]]
