"""Every call to git: small named questions over one runner. Paths are from the top level, with `/`."""

# ruff: noqa: F403
from floodmark.support.git.ancestry import *
from floodmark.support.git.index import *
from floodmark.support.git.listing import *
from floodmark.support.git.log import *
from floodmark.support.git.objects import *
from floodmark.support.git.provenance import *
from floodmark.support.git.repository import *
from floodmark.support.git.runner import *
from floodmark.support.git.settings import *
