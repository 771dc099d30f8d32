"""Bytes to text and back, exactly, in the encodings that people's editors use."""

import codecs
from typing import NamedTuple

from floodmark.errors import RefusalError

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # begins like UTF-16's, so it goes first
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BOM_STARTS = (b"\xef", b"\xff", b"\xfe", b"\x00")


class Decoded(NamedTuple):
    """Text that keeps its CRLFs. Only a file whose every line ends in a bare CR is shown with LF."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""
    bare_cr: bool = False
    exact: bool = True

    @property
    def binary(self) -> bool:
        return "\0" in self.text

    def encode(self, text: str) -> bytes:
        """New text, saved the way this document was."""
        if not self.exact:
            raise RefusalError(f"it is not valid {self.encoding}, so it cannot be rewritten safely")
        try:
            saved = text.replace("\n", "\r") if self.bare_cr else text
            return self.bom + saved.encode(self.encoding, _errors(self.encoding))
        except UnicodeEncodeError as error:
            message = f"it is saved as {self.encoding}, which cannot hold {error.object[error.start]!r}"
            raise RefusalError(message, "save the file as UTF-8 first") from error


def decode(data: bytes) -> Decoded:
    bom, encoding = _sniff(data)
    body = data[len(bom) :]
    exact = True
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError:
        if encoding == "utf-8":
            text = body.decode("utf-8", "surrogateescape")
            # Mostly UTF-8 with a stray byte stays UTF-8; no valid multi-byte character at all means Windows-1252.
            if not bom and len(text) == len(body):
                encoding, text = "cp1252", body.decode("cp1252", "surrogateescape")
        else:
            text, exact = body.decode(encoding, "replace"), False
    bare_cr = "\n" not in text and "\r" in text
    return Decoded(text.replace("\r", "\n") if bare_cr else text, encoding, bom, bare_cr, exact)


def plain(data: bytes) -> str:
    """Text for reading only: LF line ends, and no undecodable bytes."""
    return decode(data).text.replace("\r\n", "\n").encode("utf-8", "replace").decode()


def newline_of(text: str) -> str:
    end = text.find("\n")
    return "\r\n" if end > 0 and text[end - 1] == "\r" else "\n"


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding in ("utf-8", "cp1252") else "strict"


def _sniff(data: bytes) -> tuple[bytes, str]:
    if data.startswith(_BOM_STARTS):
        for bom, encoding in _BOMS:
            if data.startswith(bom):
                return bom, encoding
    if len(data) >= 8 and 0 in data[:2]:  # UTF-16 with no BOM: every other byte of ASCII text is zero
        even, odd = data[0:8:2], data[1:8:2]
        if not any(odd) and all(even):
            return b"", "utf-16-le"
        if not any(even) and all(odd):
            return b"", "utf-16-be"
    return b"", "utf-8"
