"""Arguments and output that commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
lazy from tqdm import tqdm

from detection.detectors import DEFAULT, DETECTORS
from detection.messages import Refusal
from detection.treebank import tagset
lazy from detection.treebank import tagset_files

Command = Callable[..., Any]
Report = Callable[[str, float], None]
TAGSET_NAMES = (*tagset.NAMES, tagset.OWN)


def reads_paths(command: Command) -> Command:
    encoding = click.option(
        "--encoding", default="utf-8", show_default=True, help="For files without a byte-order mark."
    )
    return click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))(
        encoding(command)
    )


def takes_tagset(command: Command) -> Command:
    """Give the command a `tagset` for `Settings` or `tagset.choose`: a name, or the set that a file holds."""
    return click.option(
        "--tagset",
        default="",
        metavar=f"[{'|'.join(TAGSET_NAMES)}|FILE]",
        callback=lambda _context, _option, value: _named_or_read(value),
        help="By default, the corpus's edited one, or else the one that fits.",
    )(command)


def _named_or_read(value: str) -> str | tagset.Tagset:
    if not value or value in TAGSET_NAMES:
        return value
    try:
        with open(value, "rb") as file:
            return tagset_files.read(file)
    except OSError as error:
        names = ", ".join(TAGSET_NAMES)
        raise click.BadParameter(f"{value}: {error.strerror}. Give a tag set's file, or one of: {names}.") from None
    except Refusal as refusal:
        raise click.BadParameter(f"{value}: {refusal}") from None


def scans(command: Command) -> Command:
    for option in [
        click.option("--max-score", type=click.FloatRange(0), help="The highest score to flag, for ec, wds or bgs."),
        click.option(
            "--markov", type=click.IntRange(0), default=1, show_default=True, help="Ancestors added to a mother."
        ),
        click.option("--detector", type=click.Choice(list(DETECTORS)), default=DEFAULT, show_default=True),
    ]:
        command = option(command)
    return takes_tagset(command)


@contextmanager
def progress_bar() -> Iterator[Report]:
    """Give a function that shows a stage and the share done, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda stage, done: None
        return

    def report(stage: str, done: float) -> None:
        bar.n = done
        bar.set_description_str(stage)

    with tqdm(total=1, leave=False, bar_format="{desc:30} {percentage:3.0f}% {bar} {elapsed}") as bar:
        yield report
