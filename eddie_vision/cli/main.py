"""The entry point: finds the subcommands, runs one, and reports a mistake in one line."""

import argparse
import importlib
import logging
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from eddie_vision import cli
from eddie_vision.errors import EddieError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def build_parser() -> Parser:
    """Subcommand modules import their heavy libraries only when run, so this is quick."""
    parser = Parser(prog="eddie", description="An active pair of eyes for a ROS 2 robot.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(cli.__path__):
        module = importlib.import_module(f"{cli.__name__}.{found.name}")
        if hasattr(module, "register"):
            module.register(commands)
    return parser


def interrupt_once(*_: object) -> NoReturn:
    """A second Ctrl-C would break into the clean-up after the first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    logging.basicConfig(format="eddie: %(message)s")
    signal.signal(signal.SIGINT, interrupt_once)
    try:
        return args.run(args) or 0
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (EddieError, OSError) as error:
        print(f"eddie: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
