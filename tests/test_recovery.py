"""Proposed repairs for unreadable sentences."""

import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from detection.recovery.model import learn
from detection.recovery.repairs import is_plain, propose
from detection.treebank import tagset
from detection.treebank.brackets import parts
from detection.treebank.trees import node_at, one_line, parse
from tests.helpers import Person
from tests.samples import PLAIN, SOUND, SOUND_TREES, framed, lay_out, trees

MODEL, VTB = learn(SOUND_TREES), tagset.load("vtb")
WRAPPED_MODEL = learn([f"( {tree} )" for tree in SOUND_TREES])
INDENTED = SOUND.format("học sinh")
LINE = " ".join(INDENTED.split())
SLIPS = [  # what was meant, what was typed, and the title of the repair
    ("(. .))", "(. .)", "Add a closing bracket at the end"),
    ("(. .))", "(..)", "Put a space between “.” and “.”. Add a closing bracket at the end"),
    ("(. .))", "(. .))))", "Remove 2 closing brackets at the end"),
    ("mới)))", "mới))", "Add a closing bracket after word 4, “mới”"),
    ("nhà))))", "nhà))", "Add 2 closing brackets after word 6, “nhà”"),
    ("đọc)", "đọc", "Add a closing bracket after “đọc”"),
    ("đọc)", "đọc))", "Remove a closing bracket after word 2, “đọc”"),
    ("sinh))", "sinh)))", "Remove a closing bracket after word 1, “học sinh”"),
    ("học sinh", "học) sinh", "Remove a closing bracket after “học”"),
    ("(VP", "((VP", "Remove an opening bracket before “VP”"),
    ("(S", "((S", "Remove an opening bracket before “S”"),
    ("(VP", "VP", "Add an opening bracket before “VP”"),
    ("(S", "S", "Add an opening bracket before “S”"),
    ("(V-H", "V-H", "Add an opening bracket before “V-H đọc”"),
    ("N-H nhà", "N-Hnhà", "Put a space between “N-H” and “nhà”"),
    ("(. .)", "(..)", "Put a space between “.” and “.”"),
    ("đọc)", "đọc)\\", "Remove the stray character “\\”"),
    ("(E-H ở)", "(E-H ở)x", "Remove the stray character “x”"),
]


def first(text, model=MODEL, labels=VTB):
    return propose(text, model, labels)[0]


@pytest.mark.parametrize(
    ("tree", "model"),
    [(INDENTED, MODEL), (LINE, MODEL), (f"( {LINE} )", WRAPPED_MODEL)],
    ids=["indented", "line", "wrapped"],
)
@pytest.mark.parametrize(("meant", "typed", "title"), SLIPS)
def test_the_first_repair_undoes_the_slip(tree, model, meant, typed, title):
    repair = first(tree.replace(meant, typed, 1), model)
    assert parts(repair.text) == parts(tree)
    assert repair.title.text() == title


def test_a_tree_that_closes_too_early_is_not_taken_for_two():
    assert first(LINE.replace("sinh))", "sinh)))")[:-1]).text == LINE


def test_indentation_decides_what_the_grammar_leaves_open():
    model = learn(["(S (NP (N a) (PP (E b))))", "(S (NP (N a)) (PP (E b)))"])
    high, low = "(S (NP (N a))\n   (PP (E b))\n   (V c))", "(S (NP (N a)\n       (PP (E b)))\n   (V c))"
    assert first(high.replace("a))", "a)"), model).text == high
    assert first(low.replace("b)))", "b))"), model).text == low


def test_a_repair_says_where_it_changes_the_text_and_the_tree():
    broken = LINE.replace("V-H đọc", "V-Hđọc").replace("mới)))", "mới))")
    repair = first(broken)
    assert repair.offsets == [broken.index("đọc"), broken.index(" (PP-LOC")]
    assert node_at(parse(repair.text), repair.path).label() == "NP-DOB"


def test_two_trees_stay_one_sentence_and_the_title_says_so():
    repair = first(f"{LINE}\n{PLAIN.format('bà')}")
    assert repair.text == f"(S {LINE}\n   {PLAIN.format('bà')})"
    assert first(f"( {LINE} ) ( {LINE} )").text == f"( (S {LINE} {LINE}))"
    assert repair.title.text() == "Keep the 2 trees of this block as one sentence, under a new S"


def test_a_word_without_a_tag_is_kept():
    assert first(LINE.replace("(E-H ở)", "ở")).text == LINE.replace("E-H", "E")


@pytest.mark.parametrize(
    "text",
    ["", LINE, "(S (NP (N-H bà)) (VP", "(S (N-H bà) (VP))", "((((", "(Theo báo) (còn nữa)", "(S (N bà) (X () (V đi))"],
)
def test_nothing_is_proposed_where_nothing_is_likely(text):
    assert propose(text, MODEL, VTB) == []


def test_a_plain_sentence_is_segmented_and_tagged_as_the_corpus_would():
    starter = first("Học sinh (em bé) đọc sách mới.").text
    assert starter == "( (S (N Học sinh) (LBKT LBKT) (N em bé) (RBKT RBKT) (V đọc) (N sách) (A mới) (. .)))"


def test_a_starter_tree_follows_another_corpus_s_habits():
    model = learn(["(ROOT (IP (Np Hà_Nội) (CH -LRB-) (M 12) (V làm_việc) (CH -RRB-) (CH ,) (Np Long_An)))"])
    starter = first("Cà Mau (2,5) làm việc!", model).text
    assert starter == "(ROOT (IP (Np Cà_Mau) (CH -LRB-) (M 2,5) (CH -RRB-) (V làm_việc) (CH !)))"


def test_a_corpus_without_a_readable_tree_still_gets_its_brackets_closed():
    assert first(LINE[:-1], learn([])).text == LINE
    assert propose("Mưa rơi", learn([]), VTB) == []


def ink(text):
    return "".join(letter for letter in text if letter not in "()" and not letter.isspace())


@settings(max_examples=400)
@given(trees(), st.sampled_from(["line", "tight", "indented", "flush"]), st.booleans(), st.data())
def test_every_repair_is_readable_and_keeps_the_text(tree, style, wrapped, data):
    text = lay_out(tree if wrapped else tree[0], style)
    for _slip in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.sampled_from([i for i, letter in enumerate(text) if letter in "() "]))
        text = text[:place] + data.draw(st.sampled_from(["", "((", "))", ")~", ")("])) + text[place + 1 :]
    for repair in propose(text := text.strip(), MODEL, VTB):
        mended, title = parse(repair.text), repair.title.text()
        node_at(mended, repair.path)
        assert all(0 <= offset <= len(text) for offset in repair.offsets)
        kept = iter(ink(one_line(mended)))  # labels may be added, so the old text is to be found within the new
        named = {letter for letter in text if f"stray character “{letter}”" in title}
        assert all(letter in kept for letter in ink(text) if letter not in named)


@given(st.text("học sinhBà_-.,;*0() \n\xa0\x1c\u0301", max_size=30))
def test_a_starter_tree_keeps_the_text(text):
    assume(is_plain(f"Bà đi {text}"))
    leaves = parse(first(f"Bà đi {text}").text).leaves()
    assert "".join("".join(leaves).split()).replace("LBKT", "(").replace("RBKT", ")") == "".join(f"Bàđi{text}".split())


HOSTILE = {
    "open": "(" * 1_000_000,
    "closed": "(S (N a)" + ")" * 29_000,
    "long": "(S " + "(NP (N-H nhà) (A-H mới)) " * 490,
    "unbalanced": "(S " + "(NP (N-H a) " * 5 + "(NP (N-H nhà) (A-H mới)) " * 480,
    "glued": "(S " + "(NP N-H một hai ba) " * 1400 + "))",
    "trees": "(S (N a))" * 700,
    "stray": "(S " + "(N a)x " * 1400 + ")",
    "words": "A " * 1490,
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_huge_block_is_answered_quickly(name):
    start = time.process_time()
    propose(HOSTILE[name], MODEL, VTB)
    assert time.process_time() - start < 2


def take(person, sentence):
    offer = person.get(f"sentences/{sentence['id']}/repairs/")
    return person.post(
        f"sentences/{sentence['id']}/correct/", text=offer["repairs"][0]["text"], version=offer["version"]
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_taking_the_repairs_restores_the_file_s_bytes(lead, line_end):
    tree = INDENTED.replace("(V-H đọc)", "(R sẽ)(V-H đọc)").replace("\n   (. .)", "\n(. .)")
    broken = [tree.replace(meant, typed, 1) for meant, typed, _title in SLIPS]
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, *broken]).replace("\n", line_end)})
    for sentence in lead.get("sentences/", unreadable=True)["results"]:
        take(lead, sentence)
        assert lead.get(f"sentences/{sentence['id']}/repairs/") == {"version": 1, "offset": None, "repairs": []}
    assert lead.exported() == framed([*SOUND_TREES, *[tree] * len(SLIPS)]).replace("\n", line_end)


def test_a_repair_waits_for_approval_and_is_undone_like_any_correction(lead):
    text = framed([*SOUND_TREES, f"{INDENTED}\n{INDENTED}"])
    an = Person("an", lead.new_corpus({"a.prd": text}), "annotator")
    lead.configure(needs_approval=True)
    change = take(an, an.get("sentences/", unreadable=True)["results"][0])["change"]
    assert lead.exported() == text
    lead.post(f"changes/{change['id']}/approve/")
    assert parse(lead.exported().split("<s>")[-1].removesuffix("</s>\n")) == parse(f"(S {LINE} {LINE})")
    lead.undo(change)
    assert lead.exported() == text


def test_a_repair_with_a_clause_at_the_margin_can_be_saved(lead):
    lead.new_corpus({"a.prd": framed([*SOUND_TREES, f"(S {LINE}\n{LINE}"])})
    take(lead, lead.get("sentences/", unreadable=True)["results"][0])
    assert lead.exported() == framed([*SOUND_TREES, f"(S {LINE}\n {LINE})"])


def test_take_undo_and_edit_repairs_in_the_browser(site, lead):
    unclosed = LINE.replace("mới)))", "mới))")
    hopeless = LINE.replace("(N-H nhà)", "(VP)").replace("học sinh", "các em học sinh giỏi 𝒜")
    text = framed([*SOUND_TREES, unclosed, "Bà mua <b>báo.", hopeless])
    corpus = lead.new_corpus({"a.prd": text})
    page = site("lead")
    page.goto(f"/corpora/{corpus.pk}/")
    page.click("td >> text=a.prd")
    expect(page.locator("#repairs [aria-pressed=true]")).to_contain_text("Add a closing bracket after word 4, “mới”")
    expect(page.locator("#broken div:has(mark)")).to_have_text("(AP (A-H mới))")
    assert Axe().run(page).violations_count == 0
    page.keyboard.press("Enter")
    expect(page.locator("#evidence")).to_contain_text("Add a closing bracket")
    assert lead.exported() == text.replace(unclosed, LINE)
    page.click("#undo")
    expect(page.locator("#repairs")).to_contain_text("Add a closing bracket")
    assert lead.exported() == text

    page.keyboard.press("Escape")
    page.keyboard.press("n")
    expect(page.locator("#broken")).to_have_text("Bà mua <b>báo.")
    expect(page.locator("#canvas .selected")).to_have_attribute("data-path", "0")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("w")
    page.keyboard.type("NP\n")
    expect(page.locator("#canvas")).to_contain_text("NP")
    page.click("text=Save the tree as drawn")
    expect(page.locator("#told")).to_contain_text("Saved")
    assert "(S (NP (N Bà))\n   (V mua)" in lead.exported()

    page.keyboard.press("n")
    expect(page.locator("#repairs")).to_have_text("No repair is likely enough to propose.")
    expect(page.locator("#broken div:has(mark)")).to_have_text("(NP (VP))))")
    page.click("#edit-problem button")
    assert page.evaluate("brackets.value.slice(brackets.selectionStart)").startswith("(VP))))\n")
