"""Where Eddie keeps things."""

import os
import sys
from pathlib import Path

import platformdirs


def home() -> Path:
    """What the user taught: `$EDDIE_HOME`, or the user's data folder."""
    return Path(os.environ.get("EDDIE_HOME") or platformdirs.user_data_dir("eddie")).expanduser()


def cache() -> Path:
    """What can be computed or fetched again: `$EDDIE_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("EDDIE_CACHE") or platformdirs.user_cache_dir("eddie")).expanduser()


def config(name: str) -> Path:
    """A file of `config/`, from the source tree or from the install that holds this module."""
    here = Path(__file__).resolve()
    folders = [here.parents[1] / "config"]
    folders += [
        prefix / "share/eddie_vision/config" for prefix in (*here.parents, Path(sys.prefix))
    ]
    return next(folder / name for folder in folders if (folder / name).exists())
