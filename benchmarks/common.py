"""Inputs and clocks that the benchmarks share."""

import gzip
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).parents[2] / "shared"
ICEPAHC = SHARED / "corpora/pairs/icepahc/before.mrg.gz"
BASELINE = [sys.executable, str(SHARED / "eval/baseline.py"), "--markov"]
VTBREVIEW = [sys.executable, "-m", "vtbreview"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(*command: object, output: Path | None = None, times: int = 1, **variables: object) -> Cost:
    """Time a whole process, and take the fastest of several runs."""
    costs = []
    for _run in range(times):
        with open(output or os.devnull, "wb") as stream:
            start = time.perf_counter()
            environment = os.environ | {name: str(value) for name, value in variables.items()}
            process = subprocess.Popen(
                list(map(str, command)), stdout=stream, stderr=subprocess.DEVNULL, env=environment
            )
            _pid, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {command}")
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(costs)


def median(action: Callable[[], object], times: int = 25) -> float:
    seconds = []
    for _run in range(times):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def report(name: str, ratio: float, detail: str) -> None:
    print(f"| {name} | {ratio:.2f} | {detail} |", flush=True)


def trees(count: int) -> list[str]:
    """Return IcePaHC's trees. Past its end, each copy has a tenth of its words respelt and some tags swapped."""
    lines, chance = gzip.decompress(ICEPAHC.read_bytes()).decode().splitlines(), random.Random(0)
    leaf = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
    tags = [tag for line in lines[:2000] for tag, _word in leaf.findall(line)]

    def varied(match: re.Match[str]) -> str:
        dice = chance.random()
        if dice < 0.005:
            return f"({chance.choice(tags)} {match[2]})"
        return f"({match[1]} {match[2]}{chance.choice('aeiouyáé')})" if dice < 0.1 else match[0]

    return [lines[i] if i < len(lines) else leaf.sub(varied, lines[i % len(lines)]) for i in range(count)]


def write(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path
