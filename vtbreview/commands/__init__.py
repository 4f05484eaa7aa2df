"""The `vtbreview` command.

This package imports Django and the apps lazily: `detect` never loads them, and models load only after `start_django`.
"""

import os
import sys
from typing import Any

import click
lazy from django.core.management import execute_from_command_line

from detection.messages import Refusal
lazy from vtbreview.commands import admin, files, server, stored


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
        execute_from_command_line()
