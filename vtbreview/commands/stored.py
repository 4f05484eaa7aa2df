"""Commands that work on stored corpora."""

import logging
import re
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
lazy from django.db.models import Q

from detection.messages import Message
from detection.scan import Settings
from detection.treebank import archives
from vtbreview.commands.options import progress_bar, reads_paths, scans
from vtbreview.commands.passed_over import naming_passed_over
from vtbreview.commands.signals import ending_like_ctrl_c
from vtbreview.commands.startup import start_django
lazy from vtbreview.accounts.models import User
lazy from vtbreview.accounts.services import first_lead
lazy from vtbreview.corpora import outcomes, questions
lazy from vtbreview.corpora.discarding import cancel
lazy from vtbreview.corpora.models import Corpus, Role
lazy from vtbreview.corrections import exporting
lazy from vtbreview.jobs.models import Job, JobState
lazy from vtbreview.jobs.runner import run_here
lazy from vtbreview.review.services import uploads

FILES_LISTED = 10  # of each kind, after an import


def user_named(name: str) -> User:
    if user := User.objects.filter(username=name).first():
        return user
    raise click.ClickException(f"There is no user named {name}.")


def corpus_named(name: str, lead: User | None) -> Corpus | None:
    number = re.fullmatch(r"id:(\d{1,15})", name)
    named = Corpus.objects.filter(Q(pk=number[1]) if number else Q(name=name), deleted=None, provisional=False)
    found = list(named.filter(members__user=lead, members__role=Role.LEAD) if lead else named)
    if len(found) > 1:
        choices = ", ".join(f"id:{each.pk}" for each in found)
        raise click.ClickException(f"Several corpora are named {name}. In place of the name, give one of: {choices}.")
    return found[0] if found else None


@click.command("import")
@click.argument("name")
@reads_paths
@scans
@click.option("--lead", help="The user who leads the corpus. By default, the first lead.")
@click.option(
    "--stored-encoding",
    type=click.Choice(["keep", "change"]),
    help="Read files that are stored in another encoding in that one, or in --encoding.",
)
@click.option(
    "--copies",
    type=click.Choice(["replace", "add"]),
    help="Take copies of stored files under another folder name as their newer versions, or add them beside.",
)
@click.option(
    "--losses",
    type=click.Choice(["skip", "replace"]),
    help="Pass over files that lack most of the stored version's sentences, or let them replace it.",
)
@ending_like_ctrl_c()
def import_(
    name: str,
    paths: Sequence[Path],
    encoding: str,
    lead: str | None,
    stored_encoding: str | None,
    copies: str | None,
    losses: str | None,
    **scan_options: Any,
) -> None:
    """Create or extend a corpus, and scan it."""
    settings = Settings(**scan_options)
    with naming_passed_over() as passed_over:
        files = list(archives.from_paths(paths, passed_over.append))
    if not 0 < len(name.strip()) <= 100:
        raise click.ClickException("A corpus's name has 1 to 100 characters.")
    start_django()

    user = user_named(lead) if lead else first_lead()
    corpus = corpus_named(name, user)
    edited = corpus.edited_tagset if corpus else None
    answers = {"stored_encoding": stored_encoding or "", "copies": copies or "", "losses": losses or ""}
    while True:
        options = uploads.Options(encoding, questions.Answers(**answers), settings)
        if corpus:
            imported, scanned = uploads.upload(corpus=corpus, user=user, files=files, options=options)
        else:
            imported, scanned = uploads.upload_new_corpus(name=name, user=user, files=files, options=options)
        _see_through(imported)
        if not (field := questions.asked_by(imported)):
            break
        answers[field] = _ask(_outcome(imported), field)

    _report(imported)
    _list_files(imported)
    _see_through(scanned)
    if edited and edited != Corpus.objects.get(pk=imported.subject).edited_tagset:
        click.echo(f"The corpus's edited tag set, “{edited.title}”, was replaced. No copy of it is kept.", err=True)
    _report(scanned)
    if unreadable := Corpus.objects.get(pk=imported.subject).sentences.filter(problem__isnull=False).count():
        click.echo(f"Unreadable sentences, kept as they are: {unreadable:,}. The corpus's page lists them.")


def _ask(question: str, field: str) -> str:
    """Return the answer that is typed. Without a terminal, stop and name the option that gives one."""
    choices = questions.CHOICES[field]
    if not sys.stdin.isatty():
        option = "--" + field.replace("_", "-")
        ways = [f"  {option} {value:8} {title}" for value, title in choices.choices]
        raise click.ClickException("\n".join([question, "Run the command again with one of:", *ways]))
    click.echo(question, err=True)
    for value, title in choices.choices:
        click.echo(f"  {value:8} {title}", err=True)
    answer = click.prompt("Which", type=click.Choice([*choices.values, "cancel"]), default="cancel", err=True)
    if answer == "cancel":
        raise click.Abort
    return answer


def _outcome(job: Job) -> str:
    return Message(*job.outcome).text() if job.outcome else "The job was cancelled."


def _report(job: Job) -> None:
    if job.state != JobState.DONE:
        raise click.ClickException(_outcome(job))
    click.echo(_outcome(job))


def _list_files(job: Job) -> None:
    for title, files in outcomes.by_action(job):
        click.echo(f"{title} ({len(files):,}):")
        for name, note in files[:FILES_LISTED]:
            click.echo(f"  {name}  {note}" if note else f"  {name}")
        if len(files) > FILES_LISTED:
            click.echo(f"  and {len(files) - FILES_LISTED:,} more, which the corpus's Files page lists")


def _see_through(job: Job) -> None:
    """Run a job here, or wait for whoever has claimed it, and read how it ended."""
    logging.getLogger("vtbreview").setLevel(logging.WARNING)  # the command says itself what became of its jobs
    try:
        with _showing_progress(job):
            while Job.objects.filter(pk=job.pk).unfinished().exists():
                if due := Job.objects.filter(subject=job.subject).due().first():
                    run_here(due)
                else:
                    time.sleep(0.2)
    except KeyboardInterrupt:
        cancel(job)
        raise
    job.refresh_from_db()


@contextmanager
def _showing_progress(job: Job) -> Iterator[None]:
    ended = threading.Event()
    with progress_bar() as report:

        def watch() -> None:
            while not ended.wait(0.25):
                report(*Job.objects.values_list("stage", "progress").get(pk=job.pk))

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            ended.set()


@click.command()
@click.argument("name")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--lead", help="Chooses among corpora of the same name.")
@click.option("--overwrite", is_flag=True, help="Replace files in FOLDER that differ.")
@click.option("--original", is_flag=True, help="Leave the corrections out.")
@ending_like_ctrl_c()
def export(name: str, folder: Path, lead: str | None, overwrite: bool, original: bool) -> None:
    """Write a corpus's files under their own names and folders."""
    start_django()

    corpus = corpus_named(name, user_named(lead) if lead else None)
    if not corpus:
        raise click.ClickException(f"There is no corpus named {name}.")
    files = [file.corrected for file in exporting.exported(corpus, corrections=not original)]
    try:
        for file in files if not overwrite else ():
            if (folder / file.name).exists() and (folder / file.name).read_bytes() != file.content:
                raise click.ClickException(
                    f"{folder / file.name} exists and differs. Use another folder, or --overwrite."
                )
        with progress_bar() as report:
            for number, file in enumerate(files):
                report("Writing the files", number / len(files))
                write_whole(folder / file.name, file.content)
    except OSError as error:
        raise click.ClickException(f"The export cannot be written: {error}") from None
    click.echo(f"Files written to {folder}: {len(files):,}.")


def write_whole(path: Path, content: bytes) -> None:
    """Write so that a crash or a full disk never leaves half a file under the real name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".vtbreview.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
