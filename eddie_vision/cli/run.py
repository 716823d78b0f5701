"""`eddie run`: the graph, for use."""

import argparse
import signal
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import fields
from pathlib import Path

from eddie_vision.cli.options import Commands, need_simulator
from eddie_vision.errors import EddieError
from eddie_vision.nodes.graph import Options, live_graph


def register(commands: Commands) -> None:
    parser = commands.add_parser("run", help="start the nodes; in a terminal, with a console")
    for option in fields(Options):
        flag, about = f"--{option.name.replace('_', '-')}", option.metadata["description"]
        about += f" (default: {option.default})" * bool(option.default)
        if isinstance(option.default, bool):
            action = argparse.BooleanOptionalAction if option.default else "store_true"
            parser.add_argument(flag, action=action, default=option.default, help=about)
        else:
            choices = option.metadata["choices"] or None
            parser.add_argument(flag, default=option.default, choices=choices, help=about)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from eddie_vision.nodes.environment import node_environment
    from eddie_vision.nodes.processes import Processes

    options = Options(**{option.name: getattr(args, option.name) for option in fields(Options)})
    if options.camera == "sim":
        need_simulator()
    for name in (options.params_file, options.scene, options.objects, options.places):
        if name and not Path(name).expanduser().is_file():
            raise EddieError(f"{name}: no such file")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    environment = node_environment()
    processes = Processes(
        live_graph(options),
        namespace=options.namespace,
        environment=environment,
        log_level=options.log_level,
        params_file=Path(options.params_file).expanduser() if options.params_file else None,
    )
    with ExitStack() as stack:
        stack.enter_context(suppress(KeyboardInterrupt))
        stack.enter_context(processes)
        if sys.stdin.isatty() and options.part != "drivers":
            from eddie_vision.cli.conversation import converse
            from eddie_vision.nodes.client import connect

            eddie = stack.enter_context(connect(options.namespace, environment))
            eddie.wait(180, processes.check)
            converse(eddie)
            return
        print(
            "Eddie is starting. `eddie console` talks to it, and Ctrl-C ends it.", file=sys.stderr
        )
        while True:
            processes.check()
            time.sleep(0.5)
