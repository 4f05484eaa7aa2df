"""Arguments and output that commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
lazy from tqdm import tqdm

from detection.detectors import DEFAULT, DETECTORS
from detection.treebank import tagset

Command = Callable[..., Any]
Report = Callable[[str, float], None]


def reads_paths(command: Command) -> Command:
    encoding = click.option(
        "--encoding", default="utf-8", show_default=True, help="For files without a byte-order mark."
    )
    return click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))(
        encoding(command)
    )


def scans(command: Command) -> Command:
    for option in [
        click.option("--max-score", type=click.FloatRange(0), help="The highest score to flag, for ec, wds or bgs."),
        click.option(
            "--markov", type=click.IntRange(0), default=1, show_default=True, help="Ancestors added to a mother."
        ),
        click.option("--detector", type=click.Choice(list(DETECTORS)), default=DEFAULT, show_default=True),
        click.option("--tagset", type=click.Choice([*tagset.NAMES, tagset.OWN]), help="By default, the one that fits."),
    ]:
        command = option(command)
    return command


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
