"""`python -m benchmarks.speed [TOPIC...]`: prints the table of docs/performance.md."""

import importlib
import pkgutil
import subprocess
import sys

from benchmarks import speed
from benchmarks.speed.harness import HEADER

if len(sys.argv) == 2:
    print(HEADER)
    for case in importlib.import_module(f"benchmarks.speed.{sys.argv[1]}").cases():
        print(case.row(), flush=True)
else:  # a process each, so that one topic's thread settings do not reach the next
    found = [module.name for module in pkgutil.iter_modules(speed.__path__)]
    for topic in sys.argv[1:] or [name for name in found if name not in ("__main__", "harness")]:
        subprocess.run([sys.executable, "-m", "benchmarks.speed", topic], check=True)
        print()
