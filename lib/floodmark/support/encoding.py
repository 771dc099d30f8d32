"""Bytes to text and back, exactly."""

from typing import NamedTuple

from floodmark.support.errors import RefusalError


class Decoded(NamedTuple):
    """Text that keeps its CRLFs. Only a file whose every line ends in a bare CR is shown with LF."""

    text: str
    encoding: str
    data: bytes
    bare_cr: bool

    @property
    def fault(self) -> str:
        """Why it cannot be read as text. Empty if it can."""
        if "\0" in self.text:
            return "it holds a NUL, so it is binary, or is saved as UTF-32 or as UTF-16 with no byte-order mark"
        return ""

    @property
    def guess(self) -> str:
        """Its encoding, if that is only a guess."""
        return "" if self.encoding.startswith("utf") or self.data.isascii() else self.encoding

    def encode(self, text: str) -> bytes:
        """New text, saved the way this was."""
        try:
            if self._saved(self.text) != self.data:
                raise RefusalError(f"it is not valid {self.encoding}, so it cannot be rewritten safely")
            return self._saved(text)
        except UnicodeEncodeError as error:
            message = f"it is saved as {self.encoding}, which cannot hold {error.object[error.start]!r}"
            raise RefusalError(message, "save the file as UTF-8 first") from error

    def _saved(self, text: str) -> bytes:
        from w3lib.encoding import read_bom

        bom = read_bom(self.data)[1] or b""
        return bom + (text.replace("\n", "\r") if self.bare_cr else text).encode(self.encoding)


def decode(data: bytes) -> Decoded:
    from w3lib.encoding import html_to_unicode  # a run that finds everything cached decodes nothing

    encoding, text = html_to_unicode(None, data)
    bare_cr = "\n" not in text and "\r" in text
    return Decoded(text.replace("\r", "\n") if bare_cr else text, encoding, data, bare_cr)


def plain(data: bytes) -> str:
    """Text for reading only, with LF line ends."""
    return decode(data).text.replace("\r\n", "\n")


def newline_of(text: str) -> str:
    end = text.find("\n")
    return "\r\n" if end > 0 and text[end - 1] == "\r" else "\n"
