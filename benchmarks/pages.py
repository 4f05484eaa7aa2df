"""Requests to a real server, on a large corpus against a small one."""

import statistics
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path

from benchmarks.common import VTBREVIEW, Cost, median, report, run, trees, write
from tests.processes import Deployment

Actions = dict[str, Callable[[], object]]
QUEUE = "The queue page with its first items"
JUDGE_MANY = """
import random, uuid
from django.db import transaction
from vtbreview.review.services import decisions, proposals
corpus, people = Corpus.objects.get(), [User.objects.create_user(f"person{i}") for i in range(5)]
flags = list(Occurrence.objects.select_related("finding").order_by("rank")[:45_000])
with transaction.atomic():
    for number, author in enumerate(people):
        decision = corpus.decisions.create(author=author, action="judge", batch=uuid.uuid4())
        own = flags[number::5] + flags[(number + 1) % 5 : 5000 : 5]
        decisions.give(decision, [decisions.Judgement(flag, random.choice(["error", "false_alarm"])) for flag in own])
        proposals.conclude(decision)
"""


@cache
def imported(folder: Path, size: int) -> Cost:
    """Import and scan a corpus of this many trees, with the default detectors, into a data folder of its own."""
    (folder := folder / str(size)).mkdir()
    return run(*VTBREVIEW, "import", "a", write(folder / "a.mrg", trees(size)), VTBREVIEW_DATA_DIR=folder / "data")


@contextmanager
def served(folder: Path, size: int) -> Iterator[Deployment]:
    imported(folder, size)
    with closing(Deployment(folder / str(size), VTBREVIEW_STALE_SECONDS="30")) as site:
        site.start_web(stderr=subprocess.DEVNULL)
        site.corpus = 1
        yield site


def actions(site: Deployment) -> Actions:
    occurrences = site.call("get", "occurrences/", state="open", page_size=1000)["results"]
    sentences = site.call("get", "sentences/")["results"]
    items = (site.call("get", f"occurrences/{each['id']}/") for each in occurrences[:100] if each["sentence"] > 100)
    suggested = list({item["sentence"]["id"]: item for item in items if item["fixes"]}.values())
    first, edit = sentences.pop(), {"op": "wrap", "path": [0, 0], "text": "XP"}
    newest = sentences[-1]  # the first to be saved
    draft = site.call("post", f"sentences/{newest['id']}/preview/", text=newest["text"], edit=edit)["text"]

    def save() -> None:
        sentence = sentences.pop()
        text = sentence["text"].replace("(ROOT (", "(ROOT (X", 1)
        site.call("post", f"sentences/{sentence['id']}/correct/", text=text, version=sentence["version"])

    def apply_a_suggestion() -> None:
        item = suggested.pop()
        draft = {"text": item["fixes"][0]["text"], "version": item["sentence"]["version"], "change_words": True}
        site.call("post", f"sentences/{item['sentence']['id']}/correct/", occurrence=item["occurrence"]["id"], **draft)

    return {
        QUEUE: lambda: (site.request("get", "/corpora/1/review/"), site.call("post", "queue/")),
        "An edit's preview": partial(
            site.call, "post", f"sentences/{first['id']}/preview/", text=first["text"], edit=edit
        ),
        "A verdict": lambda: site.call("post", "verdicts/", occurrence=occurrences.pop()["id"], kind="false_alarm"),
        "Saving a correction": save,
        "Applying a suggestion": apply_a_suggestion,
        "Undoing that": partial(site.call, "post", "verdicts/undo/"),
        "Joining a draft with a newer version": partial(
            site.call, "post", f"sentences/{newest['id']}/rebase/", text=draft, version=0
        ),
        "Counting the flags that colleagues hold": partial(site.call, "get", "queue/withheld/"),
    }


def other_features(site: Deployment) -> Actions:
    pages = ["", "files/", "files/1/", "history/", "adjudication/", "questions/", "team/", "dashboard/?fresh"]
    paths = [f"/corpora/1/{page}" for page in [*pages, "search/?query=NP<PP", "search/?query=NP<PP&op=unwrap"]]
    paths += ["flags/", "occurrences/", "sentences/", "verdicts/", "queue/recent/", "flags/spreadsheet/"]
    paths += [f"export/?format={form}" for form in ("files", "penn", "jsonl", "patch")]
    return {f"`{path}`": partial(site.request, "get", path) for path in paths}


def compare(folder: Path, size: int, choose: Callable[[Deployment], Actions], times: int) -> None:
    """The two servers take turns, so that a change in the machine's speed touches both alike."""
    with served(folder, 3000) as few, served(folder, size) as many:
        for (name, first), second in zip(choose(few).items(), choose(many).values(), strict=True):
            turns = [(median(first, 1), median(second, 1)) for _turn in range(times)]
            small, large = map(statistics.median, zip(*turns, strict=True))
            detail = f"{large * 1000:.0f} ms and {small * 1000:.0f} ms"
            report(f"{name}, {size:,} trees over 3,000", large / small, detail)


def requests(folder: Path) -> None:
    compare(folder, 72_041, actions, 25)


def features(folder: Path) -> None:
    compare(folder, 72_041, other_features, 3)


def dashboard(folder: Path) -> None:
    with served(folder, 72_000) as site:
        run(*VTBREVIEW, "shell", "-c", JUDGE_MANY, VTBREVIEW_DATA_DIR=site.folder / "data")
        queue = median(actions(site)[QUEUE])
        for name, query in {"with fresh figures": "?fresh", "until it shows": ""}.items():
            seconds = median(partial(site.request, "get", f"/corpora/1/dashboard/{query}"), 5)
            detail = f"{seconds * 1000:.0f} ms and {queue * 1000:.0f} ms"
            report(f"The dashboard at 50,000 verdicts, {name}, over the queue page", seconds / queue, detail)
