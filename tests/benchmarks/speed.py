"""Every benchmark of speed, in turn: `nox -s bench`. Each can also be run by its name."""

import everyday
import gate
import large
import migrate
import peer
import reach
import renumber
import reports
import rig

if __name__ == "__main__":
    rig.main(__doc__, *(part.measure for part in (everyday, peer, large, gate, reports, renumber, migrate, reach)))
