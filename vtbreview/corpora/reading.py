"""Read uploaded files. An upload names one encoding, but a corpus, and so its export, may hold several."""

from collections.abc import Iterable
from functools import cache

from detection.treebank import archives
from detection.treebank.documents import Document, check_encoding, encoding_used, read_each
from vtbreview.corpora import questions
from vtbreview.corpora.questions import EncodingAnswer
from vtbreview.corpora.stored_files import StoredFiles, endings


def read_uploads(uploads: Iterable[archives.File], encoding: str, stored: StoredFiles, answer: str) -> list[Document]:
    """Where a stored namesake has another encoding than the upload, the lead's `answer` says which one holds."""
    check_encoding(encoding)
    files = archives.unpack(uploads)
    others = {} if answer == EncodingAnswer.CHANGE else _other_encodings(files, encoding, stored)
    if others and not answer:
        raise questions.about_encodings(encoding, others)
    return read_each((file, others.get(file.name, encoding)) for file in files)


def _other_encodings(files: Iterable[archives.File], encoding: str, stored: StoredFiles) -> dict[str, str]:
    """Return the stored encoding for each file that it would read otherwise than `encoding` does."""

    @cache
    def encodings_of_files_ending_in(ending: str) -> list[str]:
        return sorted({file.encoding for file in stored.ending_in(ending)})

    def encodings_of_namesakes(name: str) -> list[str]:
        """An export may come back inside a new folder, and a file without its own. The nearest names count."""
        for ending in endings(name):
            if namesake := stored.named(ending):
                return [namesake.encoding]
            if encodings := encodings_of_files_ending_in(ending):
                return encodings
        return []

    return {
        file.name: other
        for file in files
        for other in encodings_of_namesakes(file.name)
        if other and encoding_used(file, other) != encoding_used(file, encoding)
    }
