"""Collect every string for translation into the catalogues below the current folder: `make messages`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from detection.treebank import tagset

SKIPPED = [f"--ignore={folder}" for folder in ("tests", "benchmarks", "docs", "build", "node_modules")]


def collect(root):
    """The meanings of labels live in data files, so they are shown to `xgettext` as Python for the moment."""
    tagsets = list(map(tagset.load, tagset.NAMES))
    texts = [each.title for each in tagsets]
    texts += [text for each in tagsets for kind in tagset.MEANINGS for text in getattr(each, kind).values()]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=root, prefix="meanings", suffix=".py") as meanings:
        meanings.writelines(f"_({text!r})\n" for text in texts)
        meanings.flush()
        for domain in ("django", "djangojs"):
            words = [sys.executable, "-m", "django", "makemessages", "-l", "vi", "-d", domain, *SKIPPED]
            words += ["--no-location", "--no-wrap", "--no-obsolete"]
            subprocess.run(words, cwd=root, check=True, env=os.environ | {"DJANGO_SETTINGS_MODULE": ""})


if __name__ == "__main__":
    collect(Path.cwd())
