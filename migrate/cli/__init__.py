"""Argument parsing only: every command is one call of the public API."""

import gc
import sys
from typing import Annotated

import typer

import migrate
from migrate.cli import looking, moving
from migrate.cli.streams import complain, prepare_streams

_HELP = """Move saved PaddlePaddle models between releases, with the same outputs or not at all.

\b
Examples:
  migrate inspect model.pdmodel          what it is, and where it can go
  migrate upgrade model.pdmodel          for Paddle 3.3.1, into upgraded/
  migrate convert model.json --to 2.6    for Paddle 2.6, into converted/
  migrate upgrade models/ -o out/        a whole tree, on all cores

Exit status: 0 done or nothing to do, 1 refused, 2 wrong usage or an unreadable model, 3 from --check.
"""

# Without markup, help is printed by click: loading rich would take longer than all the rest.
app = typer.Typer(
    help=_HELP,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
moving.add_commands(app)
for _command in (looking.inspect, looking.diff, looking.verify, looking.rules):
    app.command()(_command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"migrate {migrate.__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(200_000, 50, 50)  # a graph is many small objects that all live to the end
    prepare_streams()
    try:
        app()
    except (migrate.MigrateError, OSError) as error:
        complain(str(error))
        sys.exit(2)
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(2)  # Python's own status would be 1, which here means an honest refusal
    finally:
        gc.freeze()  # so that the interpreter does not search them for cycles on its way out
