"""The command line. Each command imports what it needs only when it runs, so that help comes at once."""

import io
import logging
import os
import sys
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperOption

from arena import BotError, InputError
from neuroevo import __version__
from neuroevo.arguments import as_flags
from neuroevo.cli import files, judgements, pages, runs
from neuroevo.cli.output import MessageHandler, Terminated, raise_on_stop_signals
from neuroevo.executors.jobs import WorkError
from neuroevo.executors.processes import collect_seldom
from neuroevo.progress import say

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130
SIGNALLED = 128  # plus the signal's number, as shells have it


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a second value for an option that takes one. Typer would keep the last, and say nothing."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for each in given:
            takes_one = isinstance(each, TyperOption) and not (each.multiple or each.is_flag)
            if takes_one and given.count(each) > 1:
                raise InputError(f"{each.opts[0]}: is given {given.count(each)} times. Give it once.")
        return super().parse_args(ctx, args)


app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    runs.evolve,
    runs.resume,
    runs.status,
    runs.report,
    judgements.match,
    judgements.compare,
    judgements.ladder,
    judgements.explain,
    pages.replay,
    pages.play,
    files.export,
    files.bots,
    files.maps,
    files.init,
):
    app.command(cls=_Command)(command)

study = typer.Typer(no_args_is_help=True, help="Run the paper's study with people, and analyse it.")
study.command(cls=_Command)(pages.run)
study.command(cls=_Command)(pages.analyse)
app.add_typer(study, name="study")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"neuroevo {__version__}")
        raise typer.Exit


@app.callback()
def _callback(
    _: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Evolve and judge companion bots for shooters. Start with `neuroevo evolve`."""


def main() -> None:
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an old terminal may not have a name's letters
    for package in "arena", "neuroevo":
        logger = logging.getLogger(package)
        logger.handlers, logger.propagate = [MessageHandler()], False
        logger.setLevel(logging.INFO)
    raise_on_stop_signals()
    try:
        app(prog_name="neuroevo")
    except InputError as error:
        _fail(error, BAD_INPUT)
    except BrokenPipeError:  # whoever read the output, such as `head`, has seen enough
        os._exit(FAILED)
    except (BotError, WorkError, OSError) as error:
        _fail(error, FAILED)
    except Terminated as stop:
        sys.exit(SIGNALLED + stop.args[0])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _fail(error: Exception, exit_status: int) -> NoReturn:
    of_file = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}."
    say("\n".join([f"Error: {of_file or as_flags(error)}", *getattr(error, "__notes__", [])]))
    sys.exit(exit_status)
