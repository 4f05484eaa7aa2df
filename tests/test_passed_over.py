"""No command and no upload leaves a file out in silence."""

import os
import zipfile

import pytest
from playwright.sync_api import expect

from tests.processes import command

TREE = "(S (N mưa) (V rơi))\n"
NO_TREES = "It holds no bracketed trees."


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def passed_over(*words):
    """Return the names that a command prints under each reason."""
    by_reason, names = {}, []
    for line in command(*words).stderr.splitlines():
        if line.startswith("Passed over"):
            names = by_reason[line.partition(": ")[2]] = []
        elif line.startswith("  "):
            names.append(line.strip())
    return by_reason


@pytest.mark.parametrize(
    "words",
    [["detect", "--detector", "ec"], ["convert", "--to", "penn"], ["search", "N"], ["search", "--by", "id", "1"]],
)
def test_each_command_names_all_that_it_passes_over(tmp_path, words):
    files = {"a.prd": TREE, "a.raw": "mưa rơi", "empty.prd": "", "notes.txt": "x", ".git/a/b.prd": TREE, ".git/c": ""}
    folder = fill(tmp_path / "c", files)
    (folder / "more").symlink_to(fill(tmp_path / "elsewhere", {"b.prd": TREE}))
    (folder / "gone.prd").symlink_to(tmp_path / "nothing")
    (folder / "linked.prd").symlink_to(folder / "a.prd")
    os.mkfifo(folder / "pipe\x1b")
    assert passed_over(*words, folder) == {
        "It is a hidden folder. To read it, give its own path.": ["c/.git/"],
        "It is a link to a folder. To read it, give its own path.": ["c/more/"],
        "It is a link that leads to no file.": ["c/gone.prd"],
        "It is not an ordinary file.": [r"'c/pipe\x1b'"],
        "It holds no sentences.": ["c/empty.prd"],
        NO_TREES: ["c/a.raw", "c/notes.txt"],
    }


@pytest.mark.skipif(os.geteuid() == 0, reason="root opens every folder")
def test_a_folder_that_cannot_be_opened_is_named(tmp_path):
    folder = fill(tmp_path / "c", {"a.prd": TREE})
    (folder / "locked").mkdir(mode=0)
    assert passed_over("search", "N", folder) == {"It cannot be opened: Permission denied.": ["c/locked/"]}


def test_a_raw_file_that_is_compared_is_not_passed_over(tmp_path):
    folder = fill(tmp_path / "c", {"a.prd": TREE, "a.raw": "mưa rơi", "b.raw": "gió"})
    assert passed_over("detect", "--detector", "word", folder) == {NO_TREES: ["c/b.raw"]}


def test_thousands_of_files_take_a_few_lines(tmp_path):
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name in ("c/a.prd", "c/list.txt", "c/old/notes.txt"):
            archive.writestr(name, TREE if name.endswith(".prd") else "x")
        for number in range(800):
            archive.writestr(f"c/raw/{number % 40}/{number}.raw", "x")
            archive.writestr(f"c/.git/objects/{number % 99}/{number}", "x")
    shown = ["c/.git/* (800)", "c/list.txt", "c/old/notes.txt", "c/raw/*.raw (800)"]
    assert passed_over("search", "N", tmp_path / "c.zip") == {NO_TREES: shown}


def test_a_refusal_names_the_hidden_folder_which_can_be_read_by_its_own_path(tmp_path):
    folder = fill(tmp_path / "c", {".trees/a.prd": TREE})
    assert list(passed_over("search", "N", folder).values()) == [["c/.trees/"]]
    done = command("search", "N", folder / ".trees", "--count")
    assert (done.stdout, done.stderr) == ("1\n", "")


def test_no_tag_set_is_announced_without_a_readable_tree(tmp_path):
    done = command("detect", fill(tmp_path, {"a.prd": "(S (N mưa"}))
    assert done.stderr.endswith("1 sentences, 1 unreadable, 0 flagged.\n")


def test_an_upload_says_which_files_were_not_read(lead):
    lead.new_corpus({"first.prd": TREE})
    job, _scan = lead.upload(
        {"a.prd": "(S (N gió))", "a.raw": "gió", "first.raw": "mưa rơi", "notes.txt": "x", "empty.prd": "\n"}
    )
    assert job["outcome"] == "Sentences added: 1. Files not read: 2."
    reasons = {"notes.txt": NO_TREES, "empty.prd": "It holds no sentences."}
    assert job["files"][0]["unread"] is None
    for files in (job["files"], lead.get("files/")["results"]):
        assert {file["name"]: file["unread"] for file in files if file["unread"]} == reasons
    last_upload, _tag, table = lead.page("files/").partition("<tbody>")
    assert "<details open>" in last_upload
    assert all(reason in last_upload and reason in table for reason in reasons.values())


def test_import_lists_the_rarest_reason_first(tmp_path):
    folder = fill(tmp_path / "c", {f"{number}.txt": "x" for number in range(30)} | {"a.prd": TREE, "z.prd": ""})
    printed = command("import", "c", folder, "--detector", "ec", data=tmp_path / "data").stdout
    assert "Files not read: 31." in printed
    assert f"(31):\n  c/z.prd  It holds no sentences.\n  c/0.txt  {NO_TREES}\n" in printed


def test_import_lists_as_many_unread_files_as_it_counts(tmp_path):
    folder = fill(tmp_path / "c", {"a.prd": TREE, "a.raw": "mưa rơi", "b.raw": "gió"})
    printed = command("import", "c", folder, "--detector", "ec", data=tmp_path / "data").stdout
    assert "Files not read: 1." in printed
    assert "no trees to scan (1):\n  c/b.raw" in printed
    assert "plain text of a file of trees (1):\n  c/a.raw\n" in printed


def test_every_kind_of_file_is_named(tmp_path):
    names = [f"n.{letter * 2}" for letter in "abcdefghijklmnop"]
    folder = fill(tmp_path / "c", dict.fromkeys(names, "x") | {"a.prd": TREE})
    assert passed_over("search", "N", folder) == {NO_TREES: [f"c/{name}" for name in names]}


def test_a_dropped_folder_names_its_hidden_folders(site, tmp_path):
    folder = fill(tmp_path / "c", {"a.prd": TREE, ".git/HEAD": "x"})
    page = site("lead")
    box = page.locator("#upload .drop").bounding_box()
    devtools = page.context.new_cdp_session(page)
    drag = {
        "x": box["x"] + 9,
        "y": box["y"] + 9,
        "data": {"items": [], "files": [str(folder)], "dragOperationsMask": 1},
    }
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", drag | {"type": step})
    expect(page.locator("#upload output")).to_have_text("c/a.prd")
    expect(page.locator("[data-left-out]")).to_have_text("Hidden folders are left out: c/.git")
