"""Look a corpus's files up by name, as an import does for each uploaded one."""

from collections import defaultdict

from detection.treebank.raw_files import comparable
from vtbreview.corpora.models import Corpus, File, FileState


class StoredFiles:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._versions = defaultdict[str, list[File]](list)
        for file in File.objects.filter(corpus=corpus).order_by("-id"):
            self._versions[comparable(file.name)].append(file)
        self.current = {name: files[0] for name, files in self._versions.items() if files[0].state == FileState.CURRENT}
        self._by_ending = defaultdict[str, list[File]](list)
        for name, file in self.current.items():
            for ending in endings(name):
                self._by_ending[ending].append(file)

    def named(self, name: str) -> File | None:
        return self.current.get(comparable(name))

    def ending_in(self, name: str) -> list[File]:
        """Return the files that have this name, with or without further folders before it."""
        return self._by_ending.get(comparable(name), [])

    def versions(self, name: str) -> list[File]:
        """Return all that has been stored under a name, the latest first, even if it was removed."""
        return self._versions.get(comparable(name), [])


def endings(name: str) -> list[str]:
    """Return `a/b/c`, `b/c` and `c` for `a/b/c`."""
    parts = name.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
