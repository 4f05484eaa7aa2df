"""How many real and planted errors the queue finds, by the shared scorer."""

import json
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.common import SHARED, VTBREVIEW, run
from detection.detectors import EVIDENCE

PAIRS = SHARED / "corpora/pairs"
PUBLISHED = {"icepahc": 217, "greynir": 12, "plaeme": 38, "keyaki": 32}  # its hits, from the corpora's README
PLANTING_SEED = 2027  # not the one that was used in design
PLANTED_BUDGET = 0.15

Score = dict[str, int]


def score(pair: Path, *options: object) -> Score:
    command = [sys.executable, SHARED / "eval/score.py", pair, *options]
    return dict(json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout))


def print_row(name: str, scores: dict[str, Score]) -> None:
    """Give each pair's hits and right suggestions, the lead over the published method, and the structural totals."""
    ratios = [scores[pair]["hits"] / hits for pair, hits in PUBLISHED.items()]
    cells = [f"{scores[pair]['hits']} ({scores[pair]['right_suggestions']})" for pair in PUBLISHED]
    cells.append(f"{statistics.geometric_mean(ratios) if all(ratios) else 0:.2f}, {min(ratios):.2f}")
    hits, fixes = (sum(each[column] for each in scores.values()) for column in ("structural_hits", "structural_fixes"))
    print(f"| {name} | {' | '.join(cells)} | {hits} ({fixes}) |", flush=True)


def _detected(folder: Path, pair: Path, detector: str, *options: object) -> Score:
    found = folder / "found"
    run(*VTBREVIEW, "detect", "--detector", detector, "--format", "jsonl", pair / "before.mrg.gz", output=found)
    return score(pair, found, *options)


def corrections(folder: Path) -> None:
    print_row("`all`", {pair: _detected(folder, PAIRS / pair, "all") for pair in PUBLISHED})
    replay = shlex.join([sys.executable, str(Path(__file__).with_name("replay.py"))])
    replayed = {pair: score(PAIRS / pair, "--replay", replay) for pair in PUBLISHED}
    print_row("`all`, with the simulated reviewer", replayed)


def each_detector(folder: Path) -> None:
    for detector in (each.name for each in EVIDENCE):
        print_row(f"`{detector}` alone", {pair: _detected(folder, PAIRS / pair, detector) for pair in PUBLISHED})


def planted(folder: Path) -> None:
    """Give the structural errors that were planted, and those that each detector hits and fixes."""
    for name in ("niivtb", "craft", "ud-vtb"):
        trees, pair = folder / "trees", folder / name
        run(*VTBREVIEW, "convert", SHARED / f"corpora/native/{name}.tar.gz", "--to", "penn", output=trees)
        with trees.open("rb") as sound:
            subprocess.run(
                [sys.executable, SHARED / "eval/plant.py", pair, str(PLANTING_SEED)], stdin=sound, check=True
            )
        scores = [
            _detected(folder, pair, each, "--budget", PLANTED_BUDGET) for each in ("published", "all", "attachment")
        ]
        errors = scores[0]["structural"]
        cells = [f"{each['structural_hits'] / errors:.0%} ({each['structural_fixes'] / errors:.0%})" for each in scores]
        print(f"| {name} | {errors} | {' | '.join(cells)} |", flush=True)
