"""Every rule against KTH's own program. KTH_ORACLE may name another folder of melodies."""

import numpy as np
import pytest

from agogic.rules.catalogue import RULES
from agogic.rules.palette import default_palette, in_sequence, keep_bars
from support.oracle import MELODIES, QUANTITIES, expected, melody

CASES = [(name, case, k) for name in MELODIES for case, k in expected(name)]
SYNCS = {"default_palette_melodic_sync": "melodic", "default_palette_top_sync": "top"}


def palette(case, k):
    if case.startswith("default_palette"):
        return default_palette(k)
    if case == "normalise_bars":
        return [(RULES["duration_contrast"].formula, k), (keep_bars, 1)]
    return [(RULES[case].formula, k)]


@pytest.mark.parametrize(("name", "case", "k"), CASES)
def test_rule_gives_what_director_musices_gives(name, case, k):
    line = melody(name, MELODIES[name]["voices"] if case in SYNCS else 1)
    played = in_sequence(line, palette(case, k), SYNCS.get(case))
    ours = (
        played.ioi_ms - line.written_ms,
        played.level_db * line.is_note,
        played.off_ms,
        played.cents,
    )
    # Leap articulation rounds values that fall on halves.
    tolerances = (0.5, 0.02, 1.0 if case == "leap_articulation" else 0.5, 0.0)
    columns = zip(QUANTITIES, ours, expected(name)[case, k].T, tolerances, strict=True)
    for quantity, got, wanted, tolerance in columns:
        np.testing.assert_allclose(got, wanted, rtol=0, atol=tolerance, err_msg=quantity)
