"""Commands for whoever looks after the installation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
lazy from django.conf import settings
lazy from django.db import DatabaseError

from vtbreview.commands.startup import start_django
from vtbreview.commands.stored import user_named
lazy from vtbreview import backup as backups
lazy from vtbreview.accounts.services import reset_path
lazy from vtbreview.environment import address_file


@contextmanager
def _or_nothing(failure: str) -> Iterator[None]:
    start_django()

    try:
        yield
    except (OSError, DatabaseError) as error:
        raise click.ClickException(f"{failure}: {error}") from None


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write all people, corpora and work to one file. People can go on working."""
    with _or_nothing("No backup was written"):
        backups.backup(file)
    click.echo(f"The backup is in {file}. {backups.contents()}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the people and corpora that are here.")
def restore(file: Path, overwrite: bool) -> None:
    """Bring everything back from a backup. Stop the server first."""
    with _or_nothing("Nothing was restored"):
        backups.restore(file, overwrite=overwrite)
    click.echo(f"Everything is restored. {backups.contents()}")


@click.command("reset-link")
@click.argument("user")
def reset_link(user: str) -> None:
    """Print a link with which somebody chooses a new password."""
    start_django()

    address = settings.PUBLIC_URL
    if not address:
        address = address_file().read_text(encoding="utf-8") if address_file().exists() else "http://127.0.0.1:8000"
    click.echo(address + reset_path(user_named(user)))
