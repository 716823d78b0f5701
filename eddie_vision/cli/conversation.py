"""The interactive prompt, with history and completion. It stays free while Eddie works."""

import threading
from typing import TYPE_CHECKING

from eddie_vision import paths
from eddie_vision.errors import EddieError

if TYPE_CHECKING:
    from eddie_vision.nodes.client import Eddie


def converse(eddie: "Eddie") -> None:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import FileHistory
    from prompt_toolkit.patch_stdout import patch_stdout

    from eddie_vision.agent.language import sentences

    known: list[str] = []
    asking: list[threading.Thread] = []

    def ask(text: str) -> None:
        try:
            if text:
                print(eddie.say(text).text)
            known[:] = eddie.names()
        except EddieError as error:
            print(f"eddie: {error}")

    def send(text: str) -> None:
        asking[:] = [thread for thread in asking if thread.is_alive()]
        asking.append(threading.Thread(target=ask, args=(text,), daemon=True))
        asking[-1].start()

    paths.home().mkdir(parents=True, exist_ok=True)
    session: PromptSession[str] = PromptSession(
        "> ",
        history=FileHistory(paths.home() / "history"),
        completer=WordCompleter(lambda: sentences(known), ignore_case=True, sentence=True),
        complete_while_typing=False,
    )
    print('Type "help" for the commands. Ctrl-C stops a task, and Ctrl-D leaves.')
    send("")
    with patch_stdout():
        while True:
            try:
                text = session.prompt().strip()
            except (KeyboardInterrupt, EOFError) as key:
                busy = any(thread.is_alive() for thread in asking)
                if busy:
                    print(eddie.say("stop").text)
                if busy and isinstance(key, KeyboardInterrupt):
                    continue
                return
            if text.casefold() in ("quit", "exit"):
                return
            send(text)
