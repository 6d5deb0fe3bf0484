"""Opening users' files, compressed or not, and cutting them into lines within stated limits."""

import bz2
import gzip
import hashlib
import lzma
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

from bdi.errors import InputError

AnyPath = str | PathLike[str]

MAX_LINE_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 22
_WEB_PAGE = re.compile(rb"\s*<(!doctype\s|\?xml\s|(html|error)(>\s*<|\s+[\w:]+=))", re.IGNORECASE)
DAMAGED = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile)


def _open_zip(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not member.filename.startswith("__MACOSX/")
        ]
        if len(members) != 1:
            raise InputError.at(
                path, f"the archive holds {len(members)} files. Unpack it and name the one to read."
            )
        try:
            return archive.open(members[0])
        except RuntimeError as error:  # Encrypted, or compressed in a way that Python lacks.
            raise InputError.at(path, "cannot be unpacked here. Unpack it first.") from error


DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}


@contextmanager
def open_input(path: AnyPath) -> Iterator[IO[bytes]]:
    """Open a file for reading bytes, and turn any failure to read it into an `InputError`."""
    path = Path(path)
    decompress = DECOMPRESSORS.get(path.suffix.lower())
    try:
        with decompress(path) if decompress else path.open("rb") as file:
            yield file
    except FileNotFoundError as error:
        raise InputError.at(path, "no such file. Check the path.") from error
    except DAMAGED as error:
        raise InputError.at(
            path, f"the archive is damaged or cut short ({error}). Download it again."
        ) from error
    except OSError as error:
        raise InputError.at(
            path, f"cannot be read ({error.strerror or error}). Name a readable file."
        ) from error


def digest(path: Path) -> str:
    """Return the SHA-256 of a file's content, or of a folder's."""
    if path.is_dir():
        return hashlib.sha256("".join(map(digest, sorted(path.iterdir()))).encode()).hexdigest()
    with open_input(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def line_blocks(path: AnyPath, *, max_bytes: int) -> Iterator[tuple[int, list[bytes]]]:
    """Yield a text file's lines, ends included, in blocks, each with its first line's number."""
    number, size, pending = 1, 0, b""
    with open_input(path) as file:
        while block := file.read(_BLOCK_BYTES):
            first, size = size == 0, size + len(block)
            if first:
                block = block.removeprefix(BOM_UTF8)
                check_is_text(path, block)
            if size > max_bytes:
                raise InputError.at(
                    path, f"holds more than {max_bytes >> 20:,} MiB, the limit. Use a part of it."
                )
            lines = (pending + block).splitlines(keepends=True)
            _check_lengths(path, number, lines)
            pending = lines.pop() if lines else b""
            yield number, lines
            number += len(lines)
    if pending:
        yield number, [pending]


def text_lines(path: AnyPath, *, max_bytes: int) -> Iterator[tuple[int, str]]:
    """Yield a UTF-8 file's lines, without their ends, each with its number."""
    for first, lines in line_blocks(path, max_bytes=max_bytes):
        for number, line in enumerate(lines, first):
            try:
                yield number, line.decode().rstrip("\r\n")
            except UnicodeDecodeError as error:
                raise InputError.at(
                    path, "is not UTF-8 text. Save the file as UTF-8.", number
                ) from error


def check_is_text(path: AnyPath, start: bytes) -> None:
    """Refuse a file whose first bytes show that it is not plain text."""
    if _WEB_PAGE.match(start):
        raise InputError.at(
            path, "is an HTML or XML page, probably from a failed download. Download it again."
        )
    if b"\0" in start[:256]:
        raise InputError.at(
            path,
            "is not UTF-8 text: it is binary or UTF-16. Save it as UTF-8 text or, if it is "
            f"compressed, end its name with one of {', '.join(DECOMPRESSORS)}.",
        )


def _check_lengths(path: AnyPath, first: int, lines: list[bytes]) -> None:
    longest = max(lines, key=len, default=b"")
    if len(longest) > MAX_LINE_BYTES:
        raise InputError.at(
            path,
            f"is longer than {MAX_LINE_BYTES >> 20} MiB, the limit. Put one entry on a line.",
            first + lines.index(longest),
        )
