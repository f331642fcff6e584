import gc
from pathlib import Path
from typing import Annotated, Any

import typer

import microsumm
from microsumm.cli import options
from microsumm.cli.console import emit, notify, showing_progress
from microsumm.errors import require

# The command collects garbage seldom, which suits a short run and no server.
_OBJECTS_BETWEEN_COLLECTIONS = 2_000


@options.with_read_options
def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE_OR_STORE]...", help="Posts to show when the page opens."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    host: Annotated[str, typer.Option(help="Any but loopback requires a token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="MICROSUMM_PAGE_TOKEN", help="A secret that every request must have."),
    ] = None,
    documents: Annotated[
        bool, typer.Option("--documents", help="The files are documents: choose sentences.")
    ] = False,
    keep_copies: options.KeepCopies = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Serve a page for summarizing in a browser, and an HTTP API."""
    from microsumm.web import address

    address.check_token(host, token)
    for module in ("fastapi", "python_multipart", "uvicorn"):
        require(module, "web")
    from microsumm.store import is_store
    from microsumm.web import app, sources, uploads

    with address.listen(host, port) as listener:
        served: sources.Source | None = None
        with showing_progress():
            if files and len(files) == 1 and is_store(files[0]):
                served = sources.Store(files[0], keep_copies=keep_copies)
                served.snapshot()
            elif files:
                posts = microsumm.prepare(
                    files, keep_copies=keep_copies, documents=documents, **reading
                )
                served = sources.fixed(uploads.title([f.resolve().name for f in files]), posts)
        application = app.create_app(served, token=token)
        emit(address.url_of(listener) + "\n")
        with_token = ", adding ?token= and your token" if token else ""
        notify(f"Open that address in a browser{with_token}. Ctrl-C stops the server.")
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        app.run(application, listener)
