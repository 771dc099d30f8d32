"""Finding the template that a series' new records start from."""

import posixpath

from floodmark.errors import UsageError, describe
from floodmark.project import Project
from floodmark.records import names
from floodmark.records.schemes import PROPOSAL
from floodmark.records.series import Series
from floodmark.records.snapshots import list_folder
from floodmark.support import files
from floodmark.support.encoding import plain


def find(project: Project, series: Series) -> str:
    """The template's text: the configured one, else the folder's own, else the host's. Empty if there is none."""
    if series.options.template:
        try:
            return plain(files.read(project.root / series.options.template))
        except OSError as error:
            message = f"cannot read the template of series '{series.name}': {describe(error)}"
            raise UsageError(message, "correct `template` in the config") from error
    places = []
    if series.scheme is PROPOSAL and project.host.proposal_template:
        places.append(project.host.proposal_template)
    for folder in (series.folder, posixpath.join(series.folder, "templates")):
        found = [name for name in list_folder(project.locate(folder)) or () if _is_template(name, series)]
        places += [project.locate(folder) / name for name in sorted(found, key=lambda name: (len(name), name))]
    return next((plain(files.read(place)) for place in places if place.is_file()), "")


def _is_template(filename: str, series: Series) -> bool:
    lower = filename.lower()
    if "template" not in lower or not lower.endswith((".md", ".md.template")):
        return False
    name = names.parse(filename)
    return not (name and series.admits(name)) and not any(word in lower for word in ("pull_request", "issue"))
