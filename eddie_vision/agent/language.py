"""Typed sentences to commands. A module of `agent/commands/` adds its own with `@command`."""

import difflib
import importlib
import pkgutil
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from eddie_vision.errors import EddieError
from eddie_vision.names import check_name

MAX_COMMAND_LENGTH = 1000

Handler = TypeVar("Handler", bound=Callable[..., str])

_ARTICLE = r"(?:(?:a|an|the|my|our|your|some)\s+)?"
_ENDING = r"[\s.,;:!?\u2026\u3002\uff01\uff1f]*"
_IN_QUOTES = r"[\"\u201c].+?[\"\u201d]"
_QUOTED = re.compile(r"[\"\u201c](.+)[\"\u201d]|['\u2018](.+)['\u2019]")
_CONTRACTIONS = {"is": r"(?:\s+is|['\u2019]?s)", "are": r"(?:\s+are|['\u2019]re)"}
_COURTESY = r"(?:(?:eddie|please|ok|okay|hey|can you|could you)[\s,:!.]+)*"


@dataclass(frozen=True)
class Command:
    forms: tuple[str, ...]  # words, with a <placeholder> for each name; help shows the first
    handler: Callable[..., str]  # takes the agent and the names, and gives the reply
    any_time: bool  # whether it may run while another command does

    @property
    def summary(self) -> str:
        return self.handler.__doc__ or ""


_commands: list[Command] = []


def command(*forms: str, any_time: bool = False) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _commands.append(Command(forms, handler, any_time))
        return handler

    return register


@cache
def commands() -> list[Command]:
    package = importlib.import_module("eddie_vision.agent.commands")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    return _commands


def parse(text: str) -> tuple[Command, list[str]]:
    """The command and its names, as typed but for a leading article and the closing mark."""
    if len(text) > MAX_COMMAND_LENGTH:
        raise EddieError(f"a command has at most {MAX_COMMAND_LENGTH} characters, not {len(text)}")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    forms = [(form, known) for known in commands() for form in known.forms]
    for form, known in sorted(forms, key=lambda pair: -len(opening(pair[0]))):
        if match := _pattern(form).fullmatch(text):
            return known, [_name(name) for name in match.groups()]
    raise EddieError(f"I do not understand that. {_suggestion(text, [form for form, _ in forms])}")


def sentences(names: Iterable[str]) -> list[str]:
    """For completion: the opening of each command, alone and with each name."""
    forms = sorted(known.forms[0] for known in commands())
    named = [f"{opening(form)}the {name}" for name in names for form in forms if "<name>" in form]
    return [opening(form) for form in forms] + named


def opening(form: str) -> str:
    """The words before the first name."""
    return form.split("<")[0]


def resolve(name: str, labels: Iterable[str]) -> str | None:
    """The label that a typed name means, whatever its case, hyphens and leading article."""
    labels = list(labels)
    return name if name in labels else next((x for x in labels if _key(x) == _key(name)), None)


def near_miss(name: str, labels: Iterable[str]) -> str | None:
    by_key = {_key(label): label for label in labels}
    close = difflib.get_close_matches(_key(name), by_key, 1, 0.65)
    close += [key for key in by_key if _key(name) in key.split()]
    return by_key[close[0]] if close else None


def _key(name: str) -> str:
    folded = re.sub(f"^{_ARTICLE}", "", unicodedata.normalize("NFKC", name).casefold())
    folded = re.sub(r"(?<=[^\W\d])['\u2019.](?=\w|$)", "", folded)
    return re.sub(r"(?<=\w)[-_\s]+(?=\w)", " ", folded)


def _name(typed: str) -> str:
    quoted = _QUOTED.fullmatch(typed)
    return check_name(quoted[1] or quoted[2] if quoted else typed)


@cache
def _pattern(form: str) -> re.Pattern[str]:
    first, *rest = form.replace(",", "").split()
    body = first
    for word in rest:
        if word.startswith("<"):
            body += rf"[\s,:]+{_ARTICLE}(?!(?:an?|the|my){_ENDING}$)({_IN_QUOTES}|\S.*?)"
        else:
            body += _CONTRACTIONS.get(word, rf"[\s,.:;!-]+{word}")
    return re.compile(rf"{_COURTESY}{body}(?:,? please)?{_ENDING}", re.IGNORECASE)


def _suggestion(text: str, forms: list[str]) -> str:
    words = text.casefold().split()

    def likeness(form: str) -> float:
        start = opening(form).split()
        typed = words[: len(start)] if "<" in form else words
        return difflib.SequenceMatcher(None, " ".join(typed), " ".join(start)).ratio()

    best = max(forms, key=likeness)
    return f'Did you mean "{best}"?' if likeness(best) > 0.65 else 'Type "help" for the commands.'
