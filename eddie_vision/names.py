"""The names that users give to objects and rooms."""

import unicodedata

from eddie_vision.errors import EddieError

MAX_NAME_LENGTH = 200

# Eddie's own name for an unnamed object. No user's name can start so: see `check_name`.
_UNNAMED = "\x1funnamed "


def check_name(name: str) -> str:
    """The name in its one Unicode form, with white space folded."""
    if len(name) > MAX_NAME_LENGTH:
        raise EddieError(f"a name has at most {MAX_NAME_LENGTH} characters, not {len(name)}")
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name:
        raise EddieError("a name cannot be empty")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise EddieError(f"the name {name!r} holds a control character")
    return name


def unnamed_identity(token: str) -> str:
    """The label under which an object is remembered until someone names it."""
    return _UNNAMED + token


def is_unnamed(label: str) -> bool:
    return label.startswith(_UNNAMED)


def given_name(identity: str) -> str | None:
    """The name that a user gave; None for an unnamed or an empty identity."""
    return identity if identity and not is_unnamed(identity) else None
