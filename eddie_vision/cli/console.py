"""`eddie console`: talks to a running Eddie."""

import argparse
import sys

from eddie_vision.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("console", help="talk to a running Eddie")
    parser.add_argument("words", nargs="*", help="one command; without it, a prompt or piped lines")
    parser.add_argument("--namespace", default="", help="as given to `eddie run`")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from eddie_vision.cli.conversation import converse
    from eddie_vision.nodes.client import connect
    from eddie_vision.nodes.environment import node_environment

    with connect(args.namespace, node_environment()) as eddie:
        eddie.wait()
        if not args.words and sys.stdin.isatty():
            converse(eddie)
            return 0
        failed = False
        try:
            for line in [" ".join(args.words)] if args.words else filter(str.strip, sys.stdin):
                reply = eddie.say(line)
                print(reply.text, flush=True)
                failed |= not reply.success
        except KeyboardInterrupt:
            eddie.stop()
            raise
        return int(failed)
