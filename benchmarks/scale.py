"""Half a million trees, work during a scan, and more than one worker."""

import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

from benchmarks.common import VTBREVIEW, median, report, run, trees
from benchmarks.pages import actions, compare, imported, served
from tests.processes import Deployment

SMALL, LARGE = 50_000, 500_000


def _import_seconds(site: Deployment) -> float:
    stored, scanned = site.upload({"a.mrg": (site.folder / "a.mrg").read_bytes()})
    site.call("post", f"jobs/{scanned['id']}/cancel/")
    while not (stored := site.job(stored))["finished"]:
        time.sleep(0.5)
    return _between(stored["created"], stored["finished"])


def _between(start: str, end: str) -> float:
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


def _seconds(folder: Path, size: int) -> dict[str, float]:
    with served(folder, size) as site:
        scanned, stored = site.call("get", "jobs/")["results"][-2:]
        export = median(lambda: site.request("get", "export/"), 3)
        imports = sorted(
            [_between(stored["created"], stored["finished"]), *(_import_seconds(site) for _run in range(2))]
        )
    command = run(*VTBREVIEW, "export", "a", site.folder / "out", VTBREVIEW_DATA_DIR=site.folder / "data")
    return {
        "Import": imports[1],
        "Scan": _between(stored["finished"], scanned["finished"]),
        "Export as a download": export,
        "`export`": command.seconds,
    }


def scale(folder: Path) -> None:
    small, large = _seconds(folder, SMALL), _seconds(folder, LARGE)
    for name in small:
        ratio = large[name] / LARGE / (small[name] / SMALL)
        report(f"{name}, time a tree at 500,000 over 50,000", ratio, f"{large[name]:.1f} s and {small[name]:.1f} s")
    most, least = (imported(folder, size).megabytes for size in (LARGE, SMALL))
    report("Memory a tree, at 500,000 over 50,000", most / LARGE / (least / SMALL), f"{most:.0f} MB and {least:.0f} MB")
    compare(folder, LARGE, actions, 25)


def during_scan(folder: Path) -> None:
    with served(folder, SMALL) as site:
        verdict, timings = actions(site)["A verdict"], []
        usual, job = median(verdict), site.call("post", "scans/")
        while not site.job(job)["finished"]:
            timings.append(median(verdict, 1))
            time.sleep(0.2)
    middle = sorted(timings)[len(timings) // 2]
    detail = f"{middle * 1000:.0f} ms and {usual * 1000:.0f} ms; the slowest {max(timings):.1f} s"
    report("A verdict during a scan, over its usual time", middle / usual, detail)


def workers(folder: Path) -> None:
    text, seconds = "\n".join(trees(20_000)), []
    with closing(Deployment(folder, VTBREVIEW_STALE_SECONDS="30")) as site:
        site.start_all(services=True, workers=0)
        site.start_worker()
        corpora = []
        for _corpus in range(4):
            site.finished(site.upload({"a.mrg": text}, detector="all")[1])
            corpora.append(site.corpus)
        for count in (1, 2):
            if count > len(site.workers):
                site.start_worker()
                time.sleep(10)
            start, jobs = time.perf_counter(), {}
            for site.corpus in corpora:
                jobs[site.corpus] = site.call("post", "scans/")
            for site.corpus, job in jobs.items():
                while not site.job(job)["finished"]:
                    time.sleep(0.5)
            seconds.append(time.perf_counter() - start)
    report(
        "Four scans, two workers: times as fast as one",
        seconds[0] / seconds[1],
        f"{seconds[1]:.0f} s and {seconds[0]:.0f} s",
    )
