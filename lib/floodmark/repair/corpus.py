"""The project's files, read once however many records are moving."""

import re
from collections.abc import Collection
from itertools import chain

from floodmark.citations import placeholders, texts
from floodmark.citations.texts import Text
from floodmark.project import Project

_NUMBER = re.compile(r"[0-9]+")


class Corpus:
    """By number, the paths and the texts that have it. Nothing else is kept in memory."""

    def __init__(self, project: Project, numbers: Collection[int]) -> None:
        self._wanted = {str(number).lstrip("0"): number for number in numbers}
        self.places = texts.places(project)
        self.paths: dict[int, list[str]] = {number: [] for number in numbers}
        self.texts: dict[int, list[Text]] = {number: [] for number in numbers}
        for path in self.places:
            for number in self._numbers_in(path):
                self.paths[number].append(path)
        for file in chain(texts.documents(project, self.places), texts.not_checked_out(project)):
            for number in self._numbers_in(file.document.text):
                self.texts[number].append(file)

    def _numbers_in(self, text: str) -> list[int]:
        if "" in self._wanted:
            text = placeholders.as_zeros(text)
        if len(self._wanted) == 1:  # a plain search is many times quicker, and the finder sorts out the rest
            return [number for number in self._wanted.values() if str(number) in text]
        written = {digits.lstrip("0") for digits in _NUMBER.findall(text)}
        return [self._wanted[digits] for digits in written if digits in self._wanted]
