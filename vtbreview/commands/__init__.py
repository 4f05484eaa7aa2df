"""The `vtbreview` command. Each subcommand imports what it needs when it runs, so that `detect` never loads Django."""

import os
import sys
from typing import Any

import click

from detection.messages import Refusal


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise  # click ends quietly
            raise click.ClickException(str(error)) from None


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vtbreview.settings")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads take time to start, and nothing here needs them
    from vtbreview.commands import admin, files, server, stored

    commands = [
        files.detect,
        files.convert,
        files.search,
        server.serve,
        server.runner,
    ]
    commands += [stored.import_, stored.export, admin.backup, admin.restore, admin.reset_link]
    group = Commands(commands=commands, help="Find and fix errors in constituency treebanks.")
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name in group.commands or name.startswith("-"):
        click.version_option(package_name="vtbreview")(group)(prog_name="vtbreview")
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line()
