"""Corpora in other layouts, from the upload to the export."""

import gzip

import orjson
import pytest
from django.core.management import call_command
from nltk import Tree
from playwright.sync_api import expect

from tests.browsing import edit_sentence, press
from tests.helpers import Person, run_jobs, unzip
from tests.processes import command
from tests.samples import WITH_AUX
from tests.test_layouts import IN_BRACKETS, RAIN, WITH_FEATURES, WITH_LEMMAS
from vtbreview.corpora.models import File, Sentence

ANIMALS = ["kucing", "anjing", "ayam", "bebek", "sapi", "kambing", "kuda", "burung", "ikan", "ular", "tikus", "kera"]
NEGATED = "{0}.{1}\t(S ({2} (NN\t({0}))) (VP (NEG\t(tidak)) (VB\t(makan)) (NP (NN\t(nasi goreng)))) (Z\t(.)))\n"


def sentences(person):
    return person.get("sentences/")["results"]


def edited(person, sentence, status=None, **edit):
    """Make one edit as the editor does, and save it."""
    route = f"sentences/{sentence['id']}/"
    text = person.post(f"{route}preview/", text=sentence["text"], edit=edit)["text"]
    return person.post(f"{route}correct/", status, text=text, version=sentence["version"], change_words=True)


def records(person):
    return [orjson.loads(line) for line in person.get("export/", format="jsonl").splitlines()]


def test_a_new_layout_with_an_unknown_tag_set_from_upload_to_export(site):
    sound = [NEGATED.format(animal, number, "NP-SBJ") for animal in ANIMALS for number in range(3)]
    content = "".join([*sound[:20], NEGATED.format("gajah", 0, "NPSBJ"), *sound[20:]])
    page = site("lead")
    page.set_input_files("[type=file]", {"name": "hewan.bracket", "mimeType": "text/plain", "buffer": content.encode()})
    page.click("text=Upload and scan")
    page.get_by_role("link", name="the corpus's own labels").click(timeout=180_000)
    overview = page.url.removesuffix("tagset/")
    page.select_option("[name=start]", "penn")
    page.get_by_role("button", name="Open").click()
    expect(page.locator("[name=title]")).to_have_value("Penn Treebank")
    page.click("#tagset .primary")
    expect(page.get_by_role("status")).to_have_text("The tag set is saved.")

    page.goto(overview)
    question = page.locator("#label-questions form, #label-questions tr").filter(has_text="NEG")
    question.get_by_role("button", name="Accept").click(timeout=120_000)
    expect(question).to_have_count(0)

    page = page.context.new_page()  # the overview reloads itself as the scan goes on, which would abort a navigation
    page.goto(f"{overview}review/?rule=NPSBJ")
    expect(page.get_by_text("gajah.0")).to_be_visible()
    with page.expect_response("**/correct/"):
        press(page, "1")
    exported = page.request.get(overview.replace("/corpora/", "/api/corpora/") + "export/").body()
    assert unzip(exported) == {"hewan.bracket": content.replace("NPSBJ", "NP-SBJ").encode()}


def test_the_shared_samples_export_as_the_same_bytes(lead, shared):
    paths = [*shared.glob("cases/layouts/*"), *shared.glob("cases/flags/*")]
    files = {path.name: path.read_bytes() for path in paths}
    lead.new_corpus(files, detector="form")
    assert lead.export() == files
    assert {sentence["file_name"] for sentence in lead.get("sentences/", unreadable=True)["results"]} == set()


@pytest.mark.parametrize(
    ("content", "old", "new"),
    [(WITH_LEMMAS, "lo_ft", "lo_et"), (IN_BRACKETS, "VB", "MD"), (WITH_FEATURES, "V", "VINF")],
)
def test_a_bulk_fix_its_undo_and_a_newer_file_keep_the_notation(lead, content, old, new):
    lead.new_corpus({"a.txt": content * 2})
    lead.fix(old, new)
    run_jobs()
    fixed = content.replace(f"({old}", f"({new}")
    assert lead.exported("a.txt") == fixed * 2
    first = records(lead)[0]
    assert (first["text"] in fixed, first["corrected"], first["problem"]) == (True, True, None)

    before = [sentence["id"] for sentence in sentences(lead)]
    lead.upload({"a.txt": (fixed * 2).replace("\n", "\r\n")})
    assert [sentence["id"] for sentence in sentences(lead)] == before
    lead.undo(lead.changes()[0])
    assert lead.exported("a.txt") == (content * 2).replace("\n", "\r\n")


def test_a_correction_takes_the_lemmas_of_a_newer_file_once_it_is_approved(lead):
    corpus = lead.new_corpus({"a.gld": WITH_LEMMAS})
    lead.configure(needs_approval=True)
    change = edited(Person("an", corpus, "annotator"), sentences(lead)[0], op="relabel", path=[0, 0], text="NP-SUBJ")
    newer = WITH_LEMMAS.replace("lemma stór", "lemma mikill")
    lead.upload({"a.gld": newer})
    assert lead.exported("a.gld") == newer
    lead.post(f"changes/{change['change']['id']}/approve/")
    assert lead.exported("a.gld") == newer.replace("(NP (lo", "(NP-SUBJ (lo").replace(" (no_ft", " " * 6 + "(no_ft")


def test_features_that_are_typed_into_a_label_are_refused(lead):
    lead.new_corpus({"a.ptb": WITH_FEATURES})
    answer = edited(lead, sentences(lead)[0], 400, op="relabel", path=[0, 1], text="V##a=b##")
    assert "cannot be written in its file's layout" in str(answer)


@pytest.mark.parametrize(
    ("others", "written"),
    [
        ("(S (N a) (-LRB- -LRB-) (N b))", "-RRB-"),
        ("(S (N a) (LBKT LBKT) (N b))", "RBKT"),
        ("(S (N a) (CH \\() (N b))", "\\)"),
        ("(S (N a) (CH () (N b))", ")"),
        ("", "RBKT"),  # as the tag set has it
    ],
)
def test_a_typed_bracket_is_written_as_the_corpus_writes_it(lead, others, written):
    lead.new_corpus({"a.prd": f"{RAIN}\n", "b.prd": f"{RAIN}\n{others}\n"}, tagset="vtb")
    edited(lead, sentences(lead)[0], op="respell", path=[0, 0, 0], text=")")
    assert lead.exported() == RAIN.replace("mưa", written) + "\n"
    assert records(lead)[0]["words"] == [written, "rơi"]
    assert len(Tree.fromstring(lead.get("export/", format="penn").decode().splitlines()[0]).leaves()) == 2


def test_the_editor_keeps_brackets_in_the_words_of_a_long_line(site, lead):
    tree = f"(S (NP (N cat(s)) (CH \\() (N {'a' * 40}) (CH \\))) (NP (X b/NNG + (/SS + c/NNG + )/SS) (CH ()) {RAIN})"
    corpus = lead.new_corpus({"a.prd": f"{tree}\n"})
    page = edit_sentence(site("lead"), corpus, sentences(lead)[0])
    page.fill("#brackets", page.input_value("#brackets").replace("(VP", "(AP"))
    press(page, "Control+Enter")
    expect(page.locator("#told")).to_contain_text("Saved")
    assert lead.exported() == tree.replace("(VP", "(AP") + "\n"


def test_an_upgrade_clears_the_problems_of_trees_that_can_now_be_read(lead):
    lead.new_corpus({"a.prd": "(S (N a) (CH ()))\n(S (N a) (CH ())\n"})
    Sentence.objects.update(problem=["A bracket inside the tree has no label.", {}])
    call_command("migrate", "corpora", "0004", verbosity=0)
    call_command("migrate", verbosity=0)
    assert [bool(sentence["problem"]) for sentence in sentences(lead)] == [True, False]


def test_a_file_that_an_earlier_release_misread_is_read_anew_when_it_is_uploaded_again(lead):
    lead.new_corpus({"a.gld": WITH_LEMMAS})
    assert lead.upload({"a.gld": WITH_LEMMAS})[0]["files"][0]["action"] == "unchanged"
    File.objects.update(notations=[])
    Sentence.objects.update(text=WITH_LEMMAS.strip(), problem=["The sentence is empty.", {}])
    assert lead.exported("a.gld") == WITH_LEMMAS
    lead.upload({"a.gld": WITH_LEMMAS}, losses="replace")
    assert [sentence["problem"] for sentence in sentences(lead)] == [None]


def test_commands_see_tags_without_features_and_name_regular_labels(tmp_path):
    (tmp_path / "a.ptb.gz").write_bytes(gzip.compress(WITH_FEATURES.encode() * 3))
    assert command("search", "N", tmp_path / "a.ptb.gz", "--count", "--tagset", "penn").stdout == "3\n"
    assert orjson.loads(command("convert", "--to", "jsonl", tmp_path).stdout.splitlines()[0])["text"] in WITH_FEATURES
    (tmp_path / "b.mrg").write_text(WITH_AUX)
    assert "not in the tag set: AUX (6)" in command("detect", "--detector", "form", tmp_path / "b.mrg").stderr


def test_a_tree_with_lemmas_is_exported_once_two_reviewers_agree(lead):
    mistyped = WITH_LEMMAS.replace("(VP", "(PV")
    corpus = lead.new_corpus({"a.gld": WITH_LEMMAS * 40 + mistyped}, detector="form")
    lead.configure(double_share=100)
    (flag,) = lead.occurrences()
    Person("an", corpus, "annotator").correct(flag, "(PV", "(VP")
    assert lead.exported("a.gld").endswith(mistyped)
    Person("binh", corpus, "annotator").correct(flag, "(PV", "(VP")
    assert lead.exported("a.gld") == WITH_LEMMAS * 41
