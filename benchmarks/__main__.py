"""Run all benchmarks, or the named ones: `python -m benchmarks detect search`."""

import sys
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.common import SHARED

# Each is imported only when it runs, since a command's peak memory is never reported below this process's own.
BENCHMARKS = {
    "detect": "commands:detect",
    "search": "commands:search",
    "requests": "pages:requests",
    "features": "pages:features",
    "dashboard": "pages:dashboard",
    "scale": "scale:scale",
    "during-scan": "scale:during_scan",
    "workers": "scale:workers",
    "corrections": "quality:corrections",
    "detectors": "quality:each_detector",
    "left-out": "constants:left_out",
    "planted": "quality:planted",
    "recovery": "recovery:recovery",
}

if not SHARED.is_dir():
    sys.exit(f"The benchmarks need the real corpora in {SHARED}.")
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or BENCHMARKS:
        resolve_name(f"benchmarks.{BENCHMARKS[name]}")(Path(folder))
