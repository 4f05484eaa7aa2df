"""Notes and questions, and whom blindness hides them from."""

from tests.helpers import Person
from tests.samples import SOUND_TREES, framed


def thread(person, flag):
    return [note["text"] for note in person.item(flag)["notes"]]


def write(person, flag, text, **more):
    person.post("notes/", occurrence=flag["id"], text=text, **more)


def test_a_question_and_its_answer_reach_the_lead_and_the_asker_only(lead, an, binh, doubled):
    write(an, doubled, "LOC hay DIR?", question=True)
    an.judge(doubled, "error")
    assert "LOC hay DIR?" in lead.page("questions/")
    write(lead, doubled, "DIR, theo mục 4")
    assert thread(lead, doubled) == thread(an, doubled) == ["LOC hay DIR?", "DIR, theo mục 4"]
    assert "theo mục 4" in an.page("questions/")
    write(binh, doubled, "Tôi cũng hỏi", question=True)
    write(lead, doubled, "Xem hướng dẫn")
    assert thread(binh, doubled) == ["Tôi cũng hỏi", "Xem hướng dẫn"]
    assert "Tôi cũng hỏi" not in thread(an, doubled)
    assert len(thread(Person("viewer", lead.corpus, "viewer"), doubled)) == 4


def test_what_has_been_shown_is_never_taken_away(lead, an, binh, odd):
    write(an, odd, "trước")
    lead.configure(double_share=100)
    an.judge(odd, "error", note="sau")
    assert (thread(binh, odd), binh.item(odd)["verdicts"]) == (["trước"], [])
    binh.judge(odd, "false_alarm")
    binh.undo()
    assert thread(binh, odd) == ["trước", "sau"]
    assert [(each["author"], each["kind"]) for each in binh.item(odd)["verdicts"]] == [("an", "error")]


def test_unsure_does_not_show_the_thread_to_the_second_reviewer(an, binh, doubled):
    an.judge(doubled, "unsure", note="có lẽ sai")
    assert thread(binh, doubled) == []


def test_questions_say_whether_they_are_answered_and_can_be_searched(lead, an, odd):
    other = lead.occurrences(rule="AP^NP")[0]
    write(an, odd, "Hoà bình là gì?", question=True)
    write(an, odd, "Ai biết không?")
    write(an, other, "Gắn ở đâu?", question=True)
    write(lead, other, "Dưới VP")
    assert [an.page("questions/").count(badge) for badge in (">Answered<", ">No answer yet<")] == [1, 1]
    for query in ("unanswered", "search=HÒA+BÌNH", "search=pploc"):
        page = an.page(f"questions/?{query}")
        assert ("Hoà bình là gì?" in page, "Gắn ở đâu?" in page) == (True, False)


def test_a_question_outlives_its_flag_and_its_sentence(lead, an, odd):
    write(an, odd, "LOC hay DIR?", question=True)
    lead.upload({"a.prd": framed(SOUND_TREES)}, detector="published")
    lead.scan()
    write(lead, odd, "DIR, theo mục 4")
    assert "theo mục 4" in an.page("questions/")
    (item,) = an.post("queue/", state="any", occurrence=odd["id"])
    assert (item["occurrence"]["rule"], item["mark"], len(item["notes"])) == (odd["rule"], "withdrawn", 2)
