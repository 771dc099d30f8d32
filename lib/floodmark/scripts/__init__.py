"""One module a verb. A wheel holds them here; a checkout keeps them in its top-level scripts/."""

import os

_checkout = os.path.normpath(os.path.join(__file__, "..", "..", "..", ".."))
if not os.path.exists(os.path.join(__path__[0], "doctor.py")):
    __path__.append(os.path.join(_checkout, "scripts"))
