"""A client that sends the protocol's messages one by one, well formed or not."""

import socket
import struct
from typing import Optional, Sequence

from harness.servers import HOST, Endpoint

PROTOCOL_3 = 3 << 16
CANCEL_CODE = 80877102
TLS_CODE = 80877103
GSS_CODE = 80877104


def text(value: str) -> bytes:
    return value.encode() + b"\0"


def message(kind: str, body: bytes = b"") -> bytes:
    return kind.encode() + struct.pack("!i", len(body) + 4) + body


def packet(code: int, body: bytes = b"") -> bytes:
    return struct.pack("!ii", len(body) + 8, code) + body


def startup(server: Endpoint, version: int = PROTOCOL_3, **parameters: str) -> bytes:
    pairs = {"user": "postgres", "database": server.environment()["PGDATABASE"]} | parameters
    return packet(version, b"".join(text(k) + text(v) for k, v in pairs.items()) + b"\0")


def query(sql: str) -> bytes:
    return message("Q", text(sql))


def parse(sql: str, name: str = "", types: Sequence[int] = ()) -> bytes:
    return message("P", text(name) + text(sql) + _counted("I", types))


def bind(*values: Optional[bytes], statement: str = "", portal: str = "",
         formats: Sequence[int] = (), results: Sequence[int] = ()) -> bytes:
    fields = [struct.pack("!i", -1) if value is None else struct.pack("!i", len(value)) + value
              for value in values]
    return message("B", text(portal) + text(statement) + _counted("h", formats)
                   + struct.pack("!H", len(values)) + b"".join(fields) + _counted("h", results))


def describe(kind: str, name: str = "") -> bytes:
    return message("D", kind.encode() + text(name))


def execute(portal: str = "", limit: int = 0) -> bytes:
    return message("E", text(portal) + struct.pack("!i", limit))


def close(kind: str, name: str = "") -> bytes:
    return message("C", kind.encode() + text(name))


def run(sql: str) -> bytes:
    return parse(sql) + bind() + execute()


SYNC = message("S")
FLUSH = message("H")


def _counted(code: str, numbers: Sequence[int]) -> bytes:
    return struct.pack(f"!H{len(numbers)}{code}", len(numbers), *numbers)


def _values(body: bytes) -> list[str]:
    values, at = [], 2
    while at < len(body):
        size = int.from_bytes(body[at:at + 4], "big", signed=True)
        at += 4 + max(size, 0)
        values.append("NULL" if size < 0 else body[at - size:at].decode("latin-1"))
    return values


def _columns(body: bytes) -> list[str]:
    columns, rest = [], body[2:]
    while rest:
        name, rest = rest.split(b"\0", 1)
        _, _, type_oid, _, _, binary = struct.unpack("!IhIhih", rest[:18])
        columns.append(f"{name.decode('latin-1')}:{type_oid}{'b' * binary}")
        rest = rest[18:]
    return columns


class Wire:
    """Replies are given as short strings: "C SELECT 1", "D 1,NULL", "E 42P01", "Z I"."""

    def __init__(self, server: Endpoint) -> None:
        self.socket = socket.create_connection((HOST, server.port), timeout=120)
        self.stream = self.socket.makefile("rb")
        self.key = b""  # What a cancel request needs.
        self.error: dict[str, str] = {}  # The fields of the latest error.

    def close(self) -> None:
        self.stream.close()
        self.socket.close()

    def send(self, *messages: bytes) -> None:
        self.socket.sendall(b"".join(messages))

    def ask(self, *messages: bytes) -> list[str]:
        self.send(*messages)
        return self.until("Z")

    def until(self, kind: str) -> list[str]:
        """Reads up to a reply of this kind, or "closed"."""
        replies = [self.reply()]
        while replies[-1] != "closed" and replies[-1].split()[0] != kind:
            replies.append(self.reply())
        return replies

    def reply(self) -> str:
        try:
            header = self.stream.read(5)
        except ConnectionResetError:
            return "closed"
        if not header:
            return "closed"
        kind = chr(header[0])
        body = self.stream.read(int.from_bytes(header[1:], "big") - 4)
        return f"{kind} {self._summary(kind, body)}".rstrip(" ")

    def _summary(self, kind: str, body: bytes) -> str:
        if kind in "EN":
            fields = {chr(field[0]): field[1:].decode("latin-1")
                      for field in body.split(b"\0") if field}
            if kind == "E":
                self.error = fields
            return fields["C"]
        if kind == "K":
            self.key = body
        if kind in "DT":
            return ",".join(_values(body) if kind == "D" else _columns(body))
        if kind == "t":
            return ",".join(str(oid) for oid, in struct.iter_unpack("!I", body[2:]))
        if kind in "CZSdAv":
            skipped = {"A": 4, "v": 8}.get(kind, 0)
            return body[skipped:].removesuffix(b"\0").replace(b"\0", b"=").decode("latin-1")
        return ""
