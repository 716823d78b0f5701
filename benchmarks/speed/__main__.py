"""`python -m benchmarks.speed [TOPIC...]`: prints the table of docs/performance.md."""

import importlib
import pkgutil
import sys

from benchmarks import speed
from benchmarks.speed.harness import HEADER

topics = [found.name for found in pkgutil.iter_modules(speed.__path__)]
print(HEADER)
for topic in sys.argv[1:] or [name for name in topics if name not in ("__main__", "harness")]:
    module = importlib.import_module(f"benchmarks.speed.{topic}")
    for case in getattr(module, "cases", list)():
        print(case.row(), flush=True)
