"""Turn files, folders and archives into named bytes. Nothing is ever unpacked to disk."""

import gzip
import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from detection import limits
from detection.messages import Message, Refusal, _

DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zlib.error, zipfile.BadZipFile, tarfile.TarError)
UTF8_NAME = 0x800  # the zip flag that says a member's name is UTF-8


class File(NamedTuple):
    name: str
    content: bytes


class PassedOver(NamedTuple):
    name: str  # a folder's ends with a slash
    reason: Message


def from_paths(paths: Sequence[Path], tell: Callable[[PassedOver], object] = lambda _passed: None) -> Iterator[File]:
    """Yield the files at these paths, and `tell` what is left out. A folder's files keep the folder's name."""
    paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
    clash = len({path.name for path in paths}) < len(paths)
    for path in paths:
        base = os.path.commonpath([each.parent for each in paths]) if clash else path.parent
        found, left_out = _walk(path) if path.is_dir() else ([path], {})
        for entry, reason in sorted(left_out.items()):
            tell(PassedOver(entry.relative_to(base).as_posix() + ("/" if entry.is_dir() else ""), reason))
        for file in sorted(found, key=Path.as_posix):
            try:
                with file.open("rb") as stream:
                    yield File(file.relative_to(base).as_posix(), _read(stream, limits.UNPACKED_BYTES))
            except OSError as error:
                raise Refusal(_("{file} cannot be read: {cause}."), file=str(file), cause=str(error.strerror)) from None


def _walk(top: Path) -> tuple[list[Path], dict[Path, Message]]:
    """Return the files below a folder, and why each other thing in it is not read."""
    files: list[Path] = []
    left_out: dict[Path, Message] = {}

    def cannot_open(error: OSError) -> None:
        left_out[Path(error.filename)] = Message(_("It cannot be opened: {cause}."), {"cause": str(error.strerror)})

    for folder, subfolders, names in top.walk(on_error=cannot_open):
        for hidden in [name for name in subfolders if name.startswith(".")]:
            subfolders.remove(hidden)
            left_out[folder / hidden] = Message(_("It is a hidden folder. To read it, give its own path."))
        for entry in (folder / name for name in names):
            if entry.is_file():
                files.append(entry)
            elif entry.is_dir():
                left_out[entry] = Message(_("It is a link to a folder. To read it, give its own path."))
            elif entry.is_symlink():
                left_out[entry] = Message(_("It is a link that leads to no file."))
            else:
                left_out[entry] = Message(_("It is not an ordinary file."))
    return files, left_out


def unpack(files: Iterable[File]) -> list[File]:
    """Replace each archive by its members, in order of name, within the limits."""
    room, count = limits.UNPACKED_BYTES, 0

    def expand(file: File, nesting: int) -> list[File]:
        nonlocal room, count
        if not file.name.lower().endswith((".zip", ".tar", ".tgz", ".gz")) or is_clutter(file.name):
            count += 1
            if count > limits.FILES:
                raise Refusal(_("There are more than {limit} files."), limit=limits.FILES)
            return [file]
        if nesting == limits.ARCHIVE_NESTING:
            raise Refusal(_("{file} lies in too many archives within archives."), file=file.name)
        members, folder = [], PurePosixPath(file.name).parent
        try:
            for name, stream in _members(file):
                content = _read(stream, room)
                room -= len(content)
                members += expand(File(str(folder / safe_name(name)), content), nesting + 1)
        except DAMAGE as error:
            template = _("{file} cannot be unpacked. It is damaged, cut short or locked with a password ({cause}).")
            raise Refusal(template, file=file.name, cause=str(error)) from None
        return sorted(members, key=lambda member: member.name)

    unpacked = []
    for name, content in files:
        room -= len(content)
        if room < 0:
            raise _too_large()
        unpacked += expand(File(safe_name(name), content), 0)
    return unpacked


def is_clutter(name: str) -> bool:
    """Tell the bookkeeping of Finder and editors, which may borrow a treebank file's extension."""
    path = PurePosixPath(name)
    return path.name.startswith((".", "~$")) or "__MACOSX" in path.parts


def safe_name(name: str) -> str:
    """Return a relative name with forward slashes that cannot leave the folder it is exported to."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    shown = ascii(name[: limits.NAME_LENGTH])
    if not parts or ".." in parts or parts[0].endswith(":"):
        raise Refusal(_("The file name {name} points outside its folder."), name=shown)
    if len(name) > limits.NAME_LENGTH or any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
        raise Refusal(_("The file name {name} is too long or is not plain UTF-8 text. Rename it."), name=shown)
    return "/".join(parts)


def _too_large() -> Refusal:
    return Refusal(_("Unpacked, the files are larger than the limit of {mb} MB."), mb=limits.UNPACKED_BYTES >> 20)


def _read(stream: IO[bytes], room: int) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(1 << 22):
        content.write(chunk)
        if content.tell() > room:
            raise _too_large()
    return content.getvalue()


def _members(archive: File) -> Iterator[tuple[str, IO[bytes]]]:
    name, packed = PurePosixPath(archive.name).name, io.BytesIO(archive.content)
    link = _("{file} holds a link, {name}. Pack the file itself instead.")
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(packed) as zipped:
            if sum(info.file_size for info in zipped.infolist()) > limits.UNPACKED_BYTES:
                raise _too_large()
            for info in zipped.infolist():
                if stat.S_ISLNK(info.external_attr >> 16):
                    raise Refusal(link, file=name, name=ascii(info.filename))
                if not info.filename.endswith(("/", "\\")):
                    yield _zip_name(info), zipped.open(info)
    elif name.lower().endswith((".tar", ".tgz", ".tar.gz")):
        with tarfile.open(fileobj=packed, encoding="utf-8") as tarred:
            for number, member in enumerate(tarred):
                if member.offset_data + member.size > limits.UNPACKED_BYTES:
                    raise _too_large()
                if number > 2 * limits.FILES:
                    raise Refusal(_("There are more than {limit} files."), limit=limits.FILES)
                if member.issym() or member.islnk():
                    raise Refusal(link, file=name, name=ascii(member.name))
                if member.isfile() and (stream := tarred.extractfile(member)):
                    yield member.name, stream
    else:
        yield name[: -len(".gz")], gzip.GzipFile(fileobj=packed)  # type: ignore[misc]


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Finder and `zip` write UTF-8 names without the flag that says so."""
    if info.flag_bits & UTF8_NAME:
        return info.filename
    try:
        return info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename
