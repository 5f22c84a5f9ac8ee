"""The `mstools` command: finds the subcommands, and turns failures into messages and statuses."""

import atexit
import gc
import logging
import os
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from mstools import __version__
from mstools.cli import commands
from mstools.errors import InputError, MstoolsError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MstoolsError as error:
            _fail(str(error), BAD_INPUT if isinstance(error, InputError) else FAILED)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader has gone
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"{place}{error.strerror or error}", FAILED)
        except MemoryError:
            _fail("out of memory", FAILED)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(INTERRUPTED)


class _Notices(logging.Handler):
    """Shows what the library logs, such as how a file was understood, on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(record.getMessage(), file=sys.stderr)  # above any progress bar


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mstools")
def cli() -> None:
    """Solve, simulate, generate and play Minesweeper.

    \b
    Example:
      mstools simulate --n 100000
    """
    log = logging.getLogger("mstools")
    log.handlers = [_Notices()]
    log.setLevel(logging.INFO)


def main() -> None:
    # Numba and pandas make a million objects that live until the end. Looking for garbage among
    # them, as they load and again at exit, would take a third of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        cli(prog_name="mstools")
    except SystemExit as stop:
        if stop.code != INTERRUPTED:
            raise
        # A normal exit would wait for worker threads, which may be in the middle of compiling.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(INTERRUPTED)
