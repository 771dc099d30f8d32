import pytest

from helpers import Repo

INDEX = "docs/adr/README.md"


class Shelf(Repo):
    """Three ADRs, and an index to try things on."""

    def file(self, number, slug, status="Accepted"):
        text = f"# {number}. Use {slug}\n\nDate: 2026-01-0{number}\nStatus: {status}\nTags: t{number}\n"
        self.write({f"docs/adr/{number:04}-{slug}.md": text})

    def indexed(self, text, *options, path=INDEX, code=0):
        """What `index` makes of this text. A second run must find nothing more to change."""
        self.write({path: text})
        self.last = self.run("index", *options)
        assert self.last.code == code, self.last
        assert self.json("index", "--check", *options).get("changed", []) == []
        return self.read(path)


@pytest.fixture
def shelf(repo):
    made = Shelf(repo.path)
    for number, slug in enumerate(["clay", "glaze", "kilns"], 1):
        made.file(number, slug)
    return made
