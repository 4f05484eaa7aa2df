"""Whole commands against the NLTK scripts."""

import gzip
import sys
import time
from pathlib import Path

lazy from nltk import ParentedTree, tgrep

from benchmarks.common import BASELINE, ICEPAHC, VTBREVIEW, report, run, trees, write
lazy from benchmarks.pages import served

PATTERNS = [
    "NP < (PP < NP)",
    "/^IP/ << /^VB/",
    "NP-SBJ $.. NP-OB1",
    "PP !< P",
    "P . NP",
    "CONJ < og",
    "/^NP/ >> CP-REL",
]


def detect(folder: Path) -> None:
    script = run(*BASELINE, ICEPAHC, times=2)
    inner = [line[len("(ROOT ") : -1] for line in trees(72_041)]
    indented = [tree.replace(") (", ")\n\t  (") for tree in inner]
    layouts = {
        "one tree a line": ICEPAHC,
        ".prd layout": write(folder / "a.prd", [f"<s>\n{tree}\n</s>" for tree in indented]),
        ".psd layout": write(folder / "a.psd", [f"( {tree}\n  (ID A,{i}))\n" for i, tree in enumerate(indented)]),
    }
    for layout, path in layouts.items():
        ours = run(*VTBREVIEW, "detect", "--detector", "published", "--format", "jsonl", path, times=4)
        detail = (
            f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB; script {script.seconds:.1f} s, {script.megabytes:.0f} MB"
        )
        report(f"`detect --detector published`, {layout}: times as fast", script.seconds / ours.seconds, detail)
    ours = run(*VTBREVIEW, "import", "a", "--detector", "published", ICEPAHC, VTBREVIEW_DATA_DIR=folder / "data")
    report("`import --detector published`: times as fast", script.seconds / ours.seconds, f"{ours.seconds:.1f} s")
    for scan in ("first run, which compiles", "later run"):
        ours = run(*VTBREVIEW, "detect", "--format", "jsonl", ICEPAHC, XDG_CACHE_HOME=folder / "cache")
        detail = f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB"
        report(f"`detect`, all detectors, {scan}: times as fast", script.seconds / ours.seconds, detail)


def search(folder: Path) -> None:
    with served(folder, 72_041) as site:
        start = time.perf_counter()
        site.call("get", "search/", query="NP")
        print(
            f"The server's first search, which reads the corpus: {time.perf_counter() - start:.1f} s", file=sys.stderr
        )
        stored, counts, command = {}, {}, {}
        for pattern in PATTERNS:
            start = time.perf_counter()
            counts[pattern] = site.call("get", "search/", query=pattern)["count"]
            stored[pattern] = time.perf_counter() - start
            command[pattern] = run(*VTBREVIEW, "search", pattern, ICEPAHC, "--count", times=2).seconds
    start = time.perf_counter()
    with gzip.open(ICEPAHC, "rt", encoding="utf-8") as lines:
        parsed = [ParentedTree.fromstring(line.replace("\\", "/")) for line in lines]
    reading = time.perf_counter() - start
    for pattern in PATTERNS:
        start = time.perf_counter()
        count = sum(map(len, tgrep.tgrep_positions(pattern, parsed)))
        theirs = reading + time.perf_counter() - start
        detail = f"`search`: {theirs / command[pattern]:.1f} times; NLTK {theirs:.1f} s"
        detail += f"; matches {counts[pattern]} and {count}"
        report(f"`{pattern}` on an imported corpus: times as fast", theirs / stored[pattern], detail)
