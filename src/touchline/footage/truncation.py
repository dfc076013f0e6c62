"""Tell from a video file's outermost structure whether its end is missing.

FFmpeg plays such a file up to the break and reports a normal end. MP4, AVI and Matroska all state
their length in bytes, so a few reads settle the matter before any work is done.
"""

import struct
from pathlib import Path
from typing import BinaryIO

MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
MP4_MEDIA_BOXES = (b"moov", b"moof", b"mdat")
RIFF_UNKNOWN_LENGTH = 0xFFFFFFFF


def missing_bytes(path: Path) -> int:
    """How much shorter the file is than it says; 0 if it is whole or does not say."""
    with path.open("rb") as file:
        head = file.read(8)
        if head.startswith(MATROSKA_MAGIC):
            stated = _matroska_length(file)
        elif head.startswith(b"RIFF"):
            stated = _riff_length(file)
        elif head[4:] in MP4_FIRST_BOXES:
            stated = _mp4_length(file, path.stat().st_size)
        else:
            stated = 0
    return max(stated - path.stat().st_size, 0)


def _mp4_length(file: BinaryIO, size: int) -> int:
    position = media_end = 0
    while position + 8 <= size:
        file.seek(position)
        length, kind = struct.unpack(">I4s", file.read(8))
        if length == 1:  # a 64-bit length follows
            length = int.from_bytes(file.read(8))
        if length < 8:  # the box runs to the end of the file
            break
        position += length
        if kind in MP4_MEDIA_BOXES:  # phones append trailers that are not boxes
            media_end = position
    return media_end


def _riff_length(file: BinaryIO) -> int:
    position = file.seek(0)
    while file.read(4) == b"RIFF":
        length = int.from_bytes(file.read(4), "little")
        if length == RIFF_UNKNOWN_LENGTH:
            return 0
        position = file.seek(position + 8 + length)
    return position


def _matroska_length(file: BinaryIO) -> int:
    file.seek(len(MATROSKA_MAGIC))
    header = _ebml_length(file)
    file.seek(file.tell() + min(header, 1 << 16))
    if file.read(4) != MATROSKA_SEGMENT:
        return 0
    segment = _ebml_length(file)
    return file.tell() + segment


def _ebml_length(file: BinaryIO) -> int:
    """Leading zeros give the field's width; all ones means unknown, returned as 0."""
    first = file.read(1)
    width = 9 - int.from_bytes(first).bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(first + file.read(width - 1)) & unknown
    return 0 if length == unknown else length
