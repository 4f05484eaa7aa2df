"""How many real and planted errors the queue finds."""

import json
import math
import random
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from nltk import Tree

from benchmarks.common import SHARED, VTBREVIEW, run
from detection.scan import Settings, scan
from detection.treebank import archives
from detection.treebank.documents import read_documents
from detection.treebank.edits import Edit
from detection.treebank.edits.apply import apply
from detection.treebank.forest import Path as NodePath
from detection.treebank.labels import category
from detection.treebank.reader import read_forest
from detection.treebank.trees import holds_word, one_line, parse, walk

PUBLISHED = {"icepahc": 217, "greynir": 12, "plaeme": 38}  # hits of the published method, from the corpora's README
PLANTED = 20  # of each kind


def _score(pair: str, *source: object) -> dict[str, int]:
    command = [sys.executable, SHARED / "eval/score.py", SHARED / "corpora/pairs" / pair, *source]
    return dict(json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout))


def _row(name: str, scores: dict[str, dict[str, int]]) -> None:
    ratios = [scores[pair]["hits"] / hits for pair, hits in PUBLISHED.items()]
    cells = [
        f"{s['hits']} ({r:.1f}×), {s['right_suggestions']} right" for s, r in zip(scores.values(), ratios, strict=True)
    ]
    print(f"| {name} | {' | '.join(cells)} | {math.prod(ratios) ** (1 / 3):.2f} |", flush=True)


def _detected(folder: Path, detector: str) -> None:
    scores = {}
    for pair in PUBLISHED:
        trees = SHARED / "corpora/pairs" / pair / "before.mrg.gz"
        run(*VTBREVIEW, "detect", "--detector", detector, "--format", "jsonl", trees, output=folder / "found")
        scores[pair] = _score(pair, folder / "found")
    _row(f"`{detector}`", scores)


def corrections(folder: Path) -> None:
    _detected(folder, "all")
    replay = shlex.join([sys.executable, str(Path(__file__).with_name("replay.py"))])
    _row("`all`, with the simulated reviewer", {pair: _score(pair, "--replay", replay) for pair in PUBLISHED})


def each_detector(folder: Path) -> None:
    for detector in ("form", "tag", "label", "mother", "ngram", "attachment"):
        _detected(folder, detector)


def _plant(kind: str, tree: Tree, path: NodePath, other: str) -> Edit | None:
    """Return the edit that makes an error of this kind at a node, if there is one."""
    node = tree[path]
    word, label = holds_word(node), node.label()
    if kind == "attached too low" and not word and path[-1] and not holds_word(tree[path[:-1]][path[-1] - 1]):
        return Edit("lower_left", path) if category(label) in ("PP", "NP", "VP") else None
    if kind == ("wrong tag" if word else "wrong label") and category(label) != other and label[0].isalpha():
        return Edit("category", path, text=other)
    if kind == "mistyped label" and not word and "-" in label and not label[-1].isdigit():
        return Edit("relabel", path, text=label.replace("-", "", 1))
    return Edit("unwrap", path) if kind == "missing bracket" and not word and len(path) > 1 else None


def planted(_folder: Path) -> None:
    """Nothing is trained on planted errors, so every kind and seed is new to the detectors."""
    kinds = ["mistyped label", "wrong tag", "wrong label", "attached too low", "missing bracket"]
    for name in ("ud-vtb", "niivtb"):
        documents = read_documents(archives.from_paths([SHARED / f"corpora/native/{name}.tar.gz"]))
        texts, chance = [text for document in documents for text in document.texts], random.Random(11)
        victims = [
            i for i in chance.sample(range(len(texts)), len(texts)) if texts[i].count("(") == texts[i].count(")")
        ]
        errors: dict[int, tuple[str, NodePath]] = {}
        for kind in kinds * PLANTED:
            edit = None
            while not edit:
                tree = parse(texts[i := victims.pop()])
                path, node = chance.choice(list(walk(tree))[1:])
                peers = [
                    n
                    for _p, n in walk(parse(texts[victims[-1]]))
                    if holds_word(n) == holds_word(node) and n.label()[:1].isalpha()
                ]
                edit = _plant(kind, tree, path, category(chance.choice(peers or [node]).label()))
            tree, path = apply(tree, edit)
            texts[i], errors[i] = one_line(tree), (kind, path)
        forest = read_forest(texts)
        for detector in ("published", "all"):
            nodes = np.array([each.node for each in scan(forest, Settings(detector))[1][: len(texts) // 20]])
            flagged = zip(forest.sentence[nodes].tolist(), forest.paths(nodes), strict=True)
            near = {
                i
                for i, path in flagged
                if i in errors and (path[:-1] == errors[i][1] or errors[i][1][:-1] in (path, path[:-1]))
            }
            found = Counter(errors[i][0] for i in near)
            print(f"| {name} | `{detector}` | {' | '.join(str(found[kind]) for kind in kinds)} |", flush=True)
