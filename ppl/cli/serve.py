"""`ppl serve`: the playground, for this computer only."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import click

from ppl.cli import common
from ppl.diagnostics import Error
from ppl.i18n import N_, _

# A browser keeps drafts by port, so the usual one comes first. 0 is any that is free.
_PORTS = (*range(8642, 8647), 0)


@common.command(N_("Open a page where you edit a model and click on its network."))
@click.argument("file", type=common.PATH, required=False)
@click.option("--port", type=click.IntRange(0, 65535), help=N_("The port to listen on. By default, 8642."))
@click.option("--no-browser", is_flag=True, help=N_("Only print the address."))
def command(file: Path | None, port: int | None, no_browser: bool) -> None:
    import socket
    import threading
    import webbrowser

    import uvicorn

    from ppl.playground.server import LOOPBACK, application

    app = application(file)
    for candidate in _PORTS if port is None else [port]:
        with suppress(OSError):
            listener = socket.create_server((LOOPBACK, candidate))
            break
    else:
        message = _("port {port} is in use, or not allowed").format(port=candidate)
        raise Error.of("port", message, help=_("leave out --port to get a free one"))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits some 40 ms
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    common.echo(address)
    common.echo(_("The playground is running at this address. Press Ctrl-C to stop it."), err=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none")).run([listener])
