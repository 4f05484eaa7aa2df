"""Start Django for a command, with errors that say what to do."""

import click
lazy import django
lazy from django.core.exceptions import ImproperlyConfigured
lazy from django.core.management import call_command
lazy from django.db import OperationalError, connection
lazy from django.db.migrations.executor import MigrationExecutor


def start_django(*, migrate: bool = True) -> None:
    try:
        django.setup()
        executor = MigrationExecutor(connection) if migrate else None
        if executor and executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys():
            raise click.ClickException("The data was last used by a newer version of vtbreview. Install that one.")
        if executor and executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
    except (ImproperlyConfigured, ValueError) as error:
        raise click.ClickException(f"A setting is wrong: {error}") from None
    except OperationalError as error:
        advice = "Check DATABASE_URL and that the database is running, or that the data folder can be written to."
        raise click.ClickException(f"The database cannot be opened: {str(error).strip()}\n{advice}") from None
