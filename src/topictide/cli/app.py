"""`topictide app`."""

import threading
import webbrowser

import click


@click.command("app")
@click.argument("path", metavar="[RUN_OR_FOLDER]", default=".")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port on 127.0.0.1.  [default: any free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(path: str, port: int, no_browser: bool) -> None:
    """Do a whole study in a browser: from files to a validated finding.

    It serves the runs of a folder, or of a run's folder, to this machine only. Whoever has the
    printed address can read and change them, until you end it with Ctrl-C.

    \b
    Example:
      topictide app
      topictide app news.tide
    """
    from topictide.run import serve

    def ready(address: str) -> None:
        click.echo(address)
        click.echo("Open that address in a browser. Ctrl-C ends the app.", err=True)
        if not no_browser:  # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(path, port, ready)
