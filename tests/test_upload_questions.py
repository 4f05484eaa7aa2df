"""An upload says what it did, and asks before it loses most of a file or doubles the corpus."""

import os
import pty
import subprocess
import unicodedata

import pytest

from tests.processes import COMMAND, command, environment
from tests.samples import PEOPLE, PLAIN, SOUND_TREES, TOO_LOW, framed
from tests.test_keeping import MENDED, worked_on
from tests.test_upload_discarding import rows

GUEST = framed([PLAIN.format("khách")])
OTHER = framed(PLAIN.format(f"{person} ấy") for person in PEOPLE)
EMPTY = ["", " \r\n", "\ufeff", "<s>\n</s>\n", "<s>\nChỉ có chữ .\n</s>\n"]


def upload(lead, files, **answers):
    return lead.upload(files, detector="published", **answers)[0]


def actions(job):
    return {file["name"]: file["action"] for file in job["files"]}


def texts(lead):
    return {name: content.decode() for name, content in lead.export().items()}


def test_an_upload_says_what_became_of_each_file(lead):
    lead.new_corpus({"a.prd": TOO_LOW, "b.prd": GUEST, "c.prd": OTHER})
    job = upload(lead, {"a.prd": MENDED, "b.prd": GUEST, "c.prd": "", "d.prd": GUEST, "README": "Chào"}, losses="skip")
    expected = {"a.prd": "replaced", "b.prd": "unchanged", "c.prd": "skipped", "d.prd": "added", "README": "kept"}
    assert actions(job) == expected
    assert job["outcome"] == "Sentences added: 1. Sentences changed: 1. Files not read: 1."
    for page in (lead.page("?uploaded"), lead.page("files/")):
        assert job["outcome"] in page
        assert "<li>c.prd</li>" in page.partition("Passed over, to keep the stored version")[2]


@pytest.mark.parametrize("empty", EMPTY)
def test_an_empty_file_replaces_nothing_unasked(lead, corpus, empty):
    before = rows()
    job = upload(lead, {"a.prd": empty, "b.prd": GUEST})
    assert (job["state"], job["question"]["field"], rows()) == ("failed", "losses", before)
    assert [answer["value"] for answer in job["question"]["answers"]] == ["skip", "replace"]
    assert "(1):\na.prd" in job["outcome"]


@pytest.mark.parametrize(("answer", "kept"), [("skip", MENDED), ("replace", "")])
def test_either_answer_about_an_empty_file_loses_no_work(lead, corpus, answer, kept):
    low, _odd = worked_on(lead)
    upload(lead, {"a.prd": "", "b.prd": GUEST}, losses=answer)
    assert texts(lead) == {"a.prd": kept, "b.prd": GUEST}
    upload(lead, {"a.prd": TOO_LOW})
    assert (lead.state(low), lead.exported()) == ("error", MENDED)


def numbered(topic, count=100):
    return framed(PLAIN.format(f"{topic} {number}") for number in range(count))


def test_a_file_that_is_cut_short_replaces_nothing_unasked(lead):
    lead.new_corpus({"a.prd": numbered("báo")})
    cut = {"a.prd": numbered("báo")[:900]}
    before, job = rows(), upload(lead, cut)
    assert (job["question"]["field"], rows()) == ("losses", before)
    assert job["outcome"].endswith("(1):\na.prd: would lose 88 of 100 sentences")
    job = upload(lead, cut, losses="replace")
    assert (job["outcome"], job["files"][0]["sentences_removed"]) == ("Sentences added: 1. Sentences removed: 88.", 88)
    assert 'a.prd <span class="soft">Sentences removed: 88.</span>' in lead.page("files/")
    assert upload(lead, {"a.prd": numbered("báo")})["outcome"] == "Sentences added: 88. Sentences removed: 1."


@pytest.mark.parametrize(
    ("newer", "outcome"),
    [
        (numbered("báo", 50), "Sentences removed: 50."),
        (numbered("báo").replace("NP-SUB", "NP-SBJ"), "Sentences changed: 100."),
        (numbered("báo") * 2, "Sentences added: 100."),
        (numbered("báo").replace("\n", "\r\n"), "No sentence was added, changed or removed."),
    ],
    ids=["half", "annotated anew", "repeated", "other line ends"],
)
def test_a_file_that_keeps_half_of_the_sentences_is_not_asked_about(lead, newer, outcome):
    lead.new_corpus({"a.prd": numbered("báo")})
    assert upload(lead, {"a.prd": newer})["outcome"] == outcome


def test_the_words_without_their_trees_are_a_loss(lead):
    lead.new_corpus({"a.prd": GUEST})
    assert upload(lead, {"a.prd": framed(["khách mua báo ."])})["question"]["field"] == "losses"


def test_a_tree_that_stays_unreadable_is_no_loss(lead):
    lead.new_corpus({"a.prd": framed(["(S (N báo)"])})
    assert upload(lead, {"a.prd": framed(["(NP (N báo)"])})["outcome"] == "Sentences changed: 1."


def test_a_long_question_starts_with_the_greatest_loss_and_counts_the_rest(lead):
    lead.new_corpus({f"{size}.prd": numbered("báo", size) for size in range(1, 24)})
    lines = upload(lead, {f"{size}.prd": GUEST for size in range(1, 24)})["outcome"].splitlines()
    assert (lines[1], lines[-1], len(lines)) == ("23.prd: would lose 23 of 23 sentences", "and 3 more", 22)


@pytest.mark.parametrize("losses", ["", "skip", "replace"])
def test_an_empty_file_alone_is_refused_like_any_upload_without_a_tree(lead, corpus, losses):
    job = upload(lead, {"a.prd": ""}, losses=losses)
    assert (job["outcome"], job["question"]) == ("No trees could be read. a.prd: It holds no sentences.", None)
    assert texts(lead) == {"a.prd": TOO_LOW}


def test_a_file_that_is_no_copy_replaces_nothing_unasked_with_its_folder(lead):
    stored = {f"v1/{number}.prd": numbered(f"báo {number}") for number in range(7)}
    stored |= {"v1/README": "1", "v1/LICENSE": "MIT"}
    lead.new_corpus(stored)
    newer = {name.replace("v1", "v2"): text for name, text in stored.items()}
    newer |= {"v2/6.prd": numbered("sách"), "v2/README": "2"}
    copies, others = upload(lead, newer)["outcome"].split("\n\n")
    assert copies.partition("(6):\n")[2].splitlines() == [f"v2/{n}.prd → v1/{n}.prd" for n in range(6)]
    assert others.endswith("(2):\nv2/6.prd → v1/6.prd\nv2/README → v1/README")
    assert upload(lead, newer, copies="replace")["outcome"].endswith("(1):\nv1/6.prd: would lose 100 of 100 sentences")
    upload(lead, newer, copies="replace", losses="skip")
    assert texts(lead) == stored | {"v1/README": "2"}


def test_other_files_are_asked_about_only_when_nothing_is_left_of_them(lead):
    lead.new_corpus({"a.prd": GUEST, "a.raw": "khách mua báo ."})
    assert upload(lead, {"a.prd": GUEST, "a.raw": ""})["question"]["field"] == "losses"
    assert actions(upload(lead, {"a.prd": GUEST, "a.raw": "khách", "b.prd": ""}))["a.raw"] == "replaced"


@pytest.mark.parametrize(
    ("stored", "name", "text"),
    [
        ("v1/a.prd", "v2/a.prd", TOO_LOW),
        ("v1/a.prd", "v1 (1)/A.PRD", GUEST + MENDED),
        ("a.prd", "v2/a.prd", MENDED),
        ("v1/a.prd", "outer/v1/a.prd", MENDED),
        ("v1/a.prd", "v2/a.prd", framed(SOUND_TREES[:5])),
        ("v1/a.prd", "v2/a.prd", unicodedata.normalize("NFD", TOO_LOW).replace("c sinh", "c_sinh")),
        ("v1/a.prd", "a.prd", TOO_LOW.replace("NP-SUB", "NP-SBJ")),
    ],
    ids=["same", "newer", "from the top", "nested", "part", "respelt", "annotated anew"],
)
def test_a_copy_doubles_nothing_unasked(lead, stored, name, text):
    lead.new_corpus({stored: TOO_LOW})
    before = rows()
    job = upload(lead, {name: text})
    assert (job["state"], job["question"]["field"], rows()) == ("failed", "copies", before)
    assert f"{name} → {stored}" in job["outcome"]
    upload(lead, {name: text}, copies="replace", losses="replace")
    assert texts(lead) == {stored: text}


def test_a_copy_that_is_taken_keeps_the_work_and_brings_its_folder_along(lead):
    lead.new_corpus({"v1/x/a.prd": TOO_LOW, "v1/x/b.prd": OTHER, "v1/README": "1", "v1/old.prd": GUEST})
    low, odd = worked_on(lead)
    newer = {"v2/x/a.prd": GUEST + TOO_LOW, "v2/x/b.prd": OTHER, "v2/README": "2", "v2/y/c.prd": GUEST, "d.prd": GUEST}
    job = upload(lead, newer, copies="replace")
    moved = {file["uploaded_as"]: (file["name"], file["action"]) for file in job["files"]}
    assert moved["v2/x/a.prd"] == ("v1/x/a.prd", "replaced")
    assert (lead.state(low), lead.state(odd)) == ("error", "corrected")
    assert texts(lead) == {
        "v1/x/a.prd": GUEST + MENDED,
        "v1/x/b.prd": OTHER,
        "v1/README": "2",
        "v1/old.prd": GUEST,
        "v1/y/c.prd": GUEST,
        "d.prd": GUEST,
    }


def test_a_copy_that_changes_a_corrected_sentence_makes_a_conflict(lead):
    lead.new_corpus({"v1/a.prd": TOO_LOW})
    worked_on(lead)
    job = upload(lead, {"v2/a.prd": TOO_LOW.replace("PPLOC", "PP-DIR")}, copies="replace")
    assert ("Conflicts with corrections: 1." in job["outcome"], lead.get("conflicts/")["count"]) == (True, 1)


def test_a_copy_that_is_added_stands_beside_and_is_not_asked_about_again(lead):
    lead.new_corpus({"v1/a.prd": TOO_LOW})
    assert actions(upload(lead, {"v2/a.prd": TOO_LOW}, copies="add")) == {"v2/a.prd": "added"}
    assert actions(upload(lead, {"v2/a.prd": MENDED})) == {"v2/a.prd": "replaced"}
    assert texts(lead) == {"v1/a.prd": TOO_LOW, "v2/a.prd": MENDED}


def test_a_namesake_with_other_sentences_is_no_copy(lead):
    lead.new_corpus({"báo/a.prd": TOO_LOW, "báo/README": "Chào"})
    job = upload(lead, {"sách/a.prd": OTHER + framed(SOUND_TREES[:2]), "sách/README": "Chào"})
    assert actions(job) == {"sách/a.prd": "added", "sách/README": "kept"}


def test_like_files_go_each_to_their_own_subfolder(lead):
    lead.new_corpus({"v1/x/a.prd": TOO_LOW, "v1/y/a.prd": TOO_LOW})
    upload(lead, {"v2/x/a.prd": MENDED, "v2/y/a.prd": GUEST + TOO_LOW}, copies="replace")
    assert texts(lead) == {"v1/x/a.prd": MENDED, "v1/y/a.prd": GUEST + TOO_LOW}


def test_a_copy_in_a_stored_folder_takes_no_neighbours_along(lead):
    lead.new_corpus({"dev/a.prd": TOO_LOW, "train/b.prd": OTHER})
    job = upload(lead, {"train/a.prd": MENDED, "train/c.prd": GUEST}, copies="replace")
    assert actions(job) == {"dev/a.prd": "replaced", "train/c.prd": "added"}


def test_a_copy_may_come_beside_the_stored_version_but_not_beside_a_rival(lead):
    lead.new_corpus({"v1/a.prd": TOO_LOW})
    rivals = upload(lead, {"v2/a.prd": MENDED, "v3/a.prd": GUEST + TOO_LOW}, copies="replace")
    assert "v2/a.prd and v3/a.prd are both versions of v1/a.prd" in rivals["outcome"]
    both = {"v1/a.prd": TOO_LOW, "v2/a.prd": MENDED}
    assert upload(lead, both)["question"]["field"] == "copies"
    upload(lead, both, copies="replace")
    assert texts(lead) == {"v1/a.prd": MENDED}


def test_an_empty_file_in_a_copied_folder_is_a_second_question(lead):
    lead.new_corpus({"v1/a.prd": TOO_LOW, "v1/b.prd": OTHER})
    newer = {"v2/a.prd": MENDED, "v2/b.prd": ""}
    assert upload(lead, newer, copies="replace")["question"]["field"] == "losses"
    upload(lead, newer, copies="replace", losses="skip")
    assert texts(lead) == {"v1/a.prd": MENDED, "v1/b.prd": OTHER}


def test_the_command_asks_on_a_terminal_and_otherwise_names_its_options(tmp_path):
    for name, text in {"v1/a.prd": TOO_LOW, "v1/b.prd": OTHER, "v2/a.prd": MENDED, "v2/b.prd": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    data = tmp_path / "data"

    def run(folder, *options, stdin=subprocess.DEVNULL):
        words = [*COMMAND, "import", "c", tmp_path / folder, "--detector", "ec", *options]
        variables = environment(VTBREVIEW_DATA_DIR=str(data))
        return subprocess.run(words, stdin=stdin, capture_output=True, encoding="utf-8", env=variables)

    assert "Added (2):\n  v1/a.prd\n  v1/b.prd\n" in run("v1").stdout
    asked = run("v2")
    assert (asked.returncode, "--copies replace" in asked.stderr) == (1, True)
    assert "--losses skip" in run("v2", "--copies", "replace").stderr

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"\nreplace\nskip\n")
    assert "Aborted" in run("v2", stdin=terminal).stderr
    assert "Replaced (1):\n  v1/a.prd  Uploaded as v2/a.prd.\n" in run("v2", stdin=terminal).stdout
    os.close(keyboard)
    os.close(terminal)
    command("export", "c", tmp_path / "out", data=data)
    exported = {path.name: path.read_text(encoding="utf-8") for path in tmp_path.glob("out/*/*")}
    assert exported == {"a.prd": MENDED, "b.prd": OTHER}
