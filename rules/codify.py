"""What the rules see in each event, as numbers that the nets of the 1992 paper can read."""

import numpy as np

from ..score.arrays import Floats
from .charge import DB_PER_MELODIC_CHARGE, smoothed_charge_db
from .contour import leap_that_counts
from .duration import in_two_to_one
from .line import Line


def codify(line: Line) -> dict[str, Floats]:
    leap = leap_that_counts(line)
    return {
        "duration": line.written_ms,
        "charge": line.charge,
        "smoothed charge": smoothed_charge_db(line) / DB_PER_MELODIC_CHARGE,
        "leap presence": np.abs(np.sign(leap)),
        "leap size": leap,
        "next leap": line.after(leap, fill=0),
        "height": np.where(line.is_note, line.pitch - line.voice_mean(line.pitch, line.is_note), 0),
        "two to one": in_two_to_one(line).astype(np.float64),
    }
