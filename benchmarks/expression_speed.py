"""The CPU time of the pianist's nets, with their inputs and sizing.

OPENBLAS_NUM_THREADS=1 expression_speed.py CORPUS
"""

import sys
import time
from pathlib import Path

from agogic.engine.analyser import analyse
from agogic.models.pianist.net import READS_RULES, play
from agogic.rules.apply import apply_rules
from agogic.training.pianists_corpus import pieces


def seconds(score):
    analysis = analyse(score)
    rule_outputs = apply_rules(score, analysis, READS_RULES, None)
    start = time.process_time()
    play(score, analysis, rule_outputs, None)
    return time.process_time() - start


if __name__ == "__main__":
    scores = [piece.plain for piece in pieces(Path(sys.argv[1]))]
    seconds(scores[0])  # loads the weights and the compiled loops
    print(f"{1e6 * sum(map(seconds, scores)) / sum(len(s.notes) for s in scores):.1f} µs a note")
