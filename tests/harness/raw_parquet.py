"""Parquet files of one row group, put together byte by byte, in forms that PyArrow does not write."""

import struct
from dataclasses import dataclass, field

INT32, DOUBLE = 1, 5
REQUIRED, OPTIONAL, REPEATED = range(3)
MAP = 1
CODECS = {"none": 0, "snappy": 1, "gzip": 2, "zstd": 6}
PLAIN, RLE, RLE_DICTIONARY = 0, 3, 8


class Long(int):
    """Thrift's i64. A plain `int` is an i32."""


def _varint(number: int) -> bytes:
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*out, number])


def _type_of(value) -> int:
    return {int: 5, Long: 6, bytes: 8, list: 9, dict: 12}[type(value)]


def thrift(value) -> bytes:
    """In the compact protocol. A dict is a struct, by field id. Only short lists, and no negative numbers."""
    match value:
        case int():
            return _varint(value << 1)
        case bytes():
            return _varint(len(value)) + value
        case list():
            return bytes([len(value) << 4 | _type_of(value[0])]) + b"".join(map(thrift, value))
    # Each field's header takes the long form, with its id spelt out.
    fields = (bytes([_type_of(item)]) + thrift(id) + thrift(item) for id, item in sorted(value.items()))
    return b"".join(fields) + b"\0"


def _page(kind: int, details: dict, stored: bytes, plain_len: int) -> bytes:
    return thrift({1: kind, 2: plain_len, 3: len(stored)} | details) + stored


def data_page(stored: bytes, plain_len: int, count: int, encoding: int = PLAIN) -> bytes:
    return _page(0, {5: {1: count, 2: encoding, 3: RLE, 4: RLE}}, stored, plain_len)


def data_page_v2(stored: bytes, plain_len: int, count: int) -> bytes:
    """Of a required column."""
    return _page(3, {8: {1: count, 2: 0, 3: count, 4: PLAIN, 5: 0, 6: 0}}, stored, plain_len)


def dictionary_page(stored: bytes, plain_len: int, count: int) -> bytes:
    return _page(2, {7: {1: count, 2: PLAIN}}, stored, plain_len)


def leaf(name: str, type: int, repetition: int = REQUIRED) -> dict:
    return {1: type, 3: repetition, 4: name.encode()}


def group(name: str, children: int, repetition: int = REQUIRED, converted: int | None = None) -> dict:
    return {3: repetition, 4: name.encode(), 5: children} | ({} if converted is None else {6: converted})


@dataclass
class Chunk:
    path: str
    type: int
    pages: bytes
    count: int
    codec: str = "none"
    bounds: list[bytes] = field(default_factory=list)

    def describe(self, offset: Long) -> dict:
        statistics = {3: Long(0)} | dict(zip((6, 5), self.bounds, strict=False))
        size = Long(len(self.pages))
        details = {1: self.type, 2: [PLAIN, RLE], 3: self.path.encode().split(b"."), 4: CODECS[self.codec]}
        return {2: offset, 3: details | {5: Long(self.count), 6: size, 7: size, 9: offset, 12: statistics}}


def parquet_file(elements: list[dict], chunks: list[Chunk], rows: int) -> bytes:
    """`elements` are those of one column."""
    content, described = b"PAR1", []
    for chunk in chunks:
        described.append(chunk.describe(Long(len(content))))
        content += chunk.pages
    row_group = {1: described, 2: Long(len(content)), 3: Long(rows)}
    footer = thrift({1: 1, 2: [group("schema", 1), *elements], 3: Long(rows), 4: [row_group]})
    return content + footer + struct.pack("<I", len(footer)) + b"PAR1"
