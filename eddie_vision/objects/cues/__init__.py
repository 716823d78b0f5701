"""The default object recognizer's cues. Each module here is found by itself, and has:

- `describe(sight)`, which gives named arrays that have the same shapes for every view;
- `WHOLE`: the names of those that are unit vectors to compare with every label's prototype, each
  with its say in the shortlist of labels; or
- `LOCAL` and `score(candidates)`: names, and for each a score of every shortlisted label.

A module with `TURNS_WITH_THE_OBJECT` does not describe the turned copy of a taught view.
A cue that the priors do not know starts with no weight, and earns it on the user's examples.
"""

import importlib
import pkgutil

MODULES = [
    importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
]
WHOLE: dict[str, float] = {
    name: say for module in MODULES for name, say in getattr(module, "WHOLE", {}).items()
}
SCORERS = [module for module in MODULES if hasattr(module, "LOCAL")]
UPRIGHT = [module for module in MODULES if not hasattr(module, "TURNS_WITH_THE_OBJECT")]
CUES: tuple[str, ...] = (*WHOLE, *(name for module in SCORERS for name in module.LOCAL))
