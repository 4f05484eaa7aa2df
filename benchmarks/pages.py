"""Requests to a real server, on a large corpus against a small one."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.common import VTBREVIEW, median, report, run, trees, write
from tests.processes import Deployment


@contextmanager
def served(folder: Path, size: int) -> Iterator[Deployment]:
    """Serve a corpus of this many trees, importing it unless the folder already has it."""
    folder = folder / str(size)
    if not folder.exists():
        folder.mkdir()
        path = write(folder / "a.mrg", trees(size))
        run(*VTBREVIEW, "import", "a", "--detector", "published", path, VTBREVIEW_DATA_DIR=folder / "data")
    with closing(Deployment(folder, VTBREVIEW_STALE_SECONDS="30")) as site:
        site.start_web()
        site.corpus = 1
        yield site


def actions(site: Deployment) -> dict[str, Callable[[], object]]:
    occurrences = site.call("get", "occurrences/", state="open", page_size=400)["results"]
    sentences = site.call("get", "sentences/")["results"]
    edit = {"op": "wrap", "path": [0, 0], "text": "XP"}
    first = sentences.pop()

    def save() -> None:
        sentence = sentences.pop()
        text = sentence["text"].replace("(ROOT (", "(ROOT (X", 1)
        site.call("post", f"sentences/{sentence['id']}/correct/", text=text, version=sentence["version"])

    return {
        "The queue page with its first items": lambda: (
            site.request("get", "/corpora/1/review/"),
            site.call("post", "queue/"),
        ),
        "A verdict": lambda: site.call("post", "verdicts/", occurrence=occurrences.pop()["id"], kind="false_alarm"),
        "An edit's preview": lambda: site.call(
            "post", f"sentences/{first['id']}/preview/", text=first["text"], edit=edit
        ),
        "Saving a correction": save,
    }


def requests(folder: Path, size: int = 72_041) -> None:
    times = []
    for count in (3000, size):
        with served(folder, count) as site:
            times.append({name: median(action) for name, action in actions(site).items()})
    for name, small in times[0].items():
        large = times[1][name]
        report(f"{name}, {size:,} trees over 3,000", large / small, f"{large * 1000:.0f} ms and {small * 1000:.0f} ms")
