"""Every benchmark of speed, in turn: `nox -s bench`. Each can also be run by its name."""

import everyday
import gate
import large
import migrate
import renumber
import reports
import rig

if __name__ == "__main__":
    rig.main(__doc__, everyday.measure, large.measure, gate.measure, reports.measure, renumber.measure, migrate.measure)
