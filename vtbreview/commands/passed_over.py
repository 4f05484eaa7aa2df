"""Name the files that a command leaves out, in a few lines however many they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

import click

from detection.treebank.archives import PassedOver

LINES = 12  # for each reason, beyond which files of one kind share a line
MOST_KINDS = 200  # only numbered suffixes, as in `wsj.0001`, make more


@contextmanager
def naming_passed_over() -> Iterator[list[PassedOver]]:
    """Give a list to fill, and print it on stderr. That happens after a refusal too, which it may explain."""
    passed: list[PassedOver] = []
    try:
        yield passed
    finally:
        for line in _lines(passed):
            click.echo(line, err=True)


def _lines(passed: Iterable[PassedOver]) -> Iterator[str]:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for name, reason in passed:
        by_reason[reason.text()].append(name if name.isprintable() else ascii(name))
    for reason_text, names in by_reason.items():
        yield f"Passed over ({len(names):,}): {reason_text}"
        shown = _shortened(names)
        yield from (f"  {name}" for name in shown[:MOST_KINDS])
        if len(shown) > MOST_KINDS:
            yield f"  and {len(shown) - MOST_KINDS:,} more kinds"


def _shortened(names: list[str]) -> list[str]:
    """Write many files of one kind as `folder/*.raw (800)`, in the deepest folders that keep the list short."""
    shown, depth = names, max(name.count("/") for name in names)
    while len(shown) > LINES and depth >= 0:
        shown = [alike[0] if len(alike) == 1 else f"{kind} ({len(alike):,})" for kind, alike in _kinds(names, depth)]
        depth -= 1
    return shown


def _kinds(names: Sequence[str], depth: int) -> Iterable[tuple[str, list[str]]]:
    """Group names by their suffix and their first `depth` folders. All below a hidden folder is one group."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for name in names:
        path = PurePosixPath(name)
        folders = path.parent.parts
        hidden = next((place for place, folder in enumerate(folders) if folder.startswith(".")), None)
        kind = (*folders[:depth], f"*{path.suffix}") if hidden is None else (*folders[: hidden + 1], "*")
        kinds["/".join(kind)].append(name)
    return kinds.items()
