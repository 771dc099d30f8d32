"""Series: what one is, finding a project's, and choosing those that a verb works on."""

from floodmark.records.series.definition import Series
from floodmark.records.series.folder_names import USUAL_FOLDERS
from floodmark.records.series.saving import as_config
from floodmark.records.series.selection import NoSeriesError, find, first_series, present, selected, single

__all__ = [
    "USUAL_FOLDERS",
    "NoSeriesError",
    "Series",
    "as_config",
    "find",
    "first_series",
    "present",
    "selected",
    "single",
]
