"""Commands that keep running."""

import subprocess
import sys
import threading
import time

import click
lazy import waitress
lazy from django.conf import settings
lazy from django.core.wsgi import get_wsgi_application
lazy from django.urls import get_resolver

from vtbreview.commands.startup import start_django
lazy from vtbreview.accounts.services import first_lead, welcome_path
lazy from vtbreview.environment import address_file
lazy from vtbreview.jobs.runner import run_forever


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def serve(host: str, port: int) -> None:
    """Run the web application and its jobs."""
    start_django()

    options: dict[str, object] = {"threads": 8, "max_request_body_size": settings.UPLOAD_BYTES + 1024**2}
    if settings.PUBLIC_URL.startswith("https:"):
        options |= {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-proto x-forwarded-for"}
    try:
        server = waitress.create_server(get_wsgi_application(), host=host, port=port, **options)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"Cannot listen on {host}:{port} ({error}). Choose another with --port.") from None
    threading.Thread(target=_keep_runner_alive, daemon=True).start()
    get_resolver().check()  # loads every page's code now, so that the first visitor does not wait

    lead, port = first_lead(), getattr(server, "effective_port", port)
    address = settings.PUBLIC_URL or f"http://{'localhost' if host in ('0.0.0.0', '::', '::1') else host}:{port}"
    if not settings.PUBLIC_URL:
        address_file().write_text(address, encoding="utf-8")
    if host not in ("127.0.0.1", "localhost", "::1") and not settings.PUBLIC_URL:
        click.echo("To answer other computers, set VTBREVIEW_URL to the address that they will use.", err=True)
    click.echo(f"vtbreview is running. Open {address}{'/' if lead.has_usable_password() else welcome_path(lead)}")
    server.run()


def _keep_runner_alive() -> None:
    """Jobs get a process of their own: in a thread they would slow every page."""
    while True:
        # -P keeps the current folder off the module path, where a user's `vtbreview` or `detection` could lie.
        with subprocess.Popen([sys.executable, "-P", "-m", "vtbreview", "runner"], stdin=subprocess.PIPE) as child:
            child.wait()
        time.sleep(1)


@click.command(hidden=True)
def runner() -> None:
    start_django(migrate=False)

    try:
        run_forever()
    except KeyboardInterrupt:
        sys.exit(0)
