import pytest

from agogic.engine.analyser import analyse
from agogic.score.analysis import PHRASE
from support.arrangements import HYMN
from support.tunes import tune


@pytest.mark.parametrize(
    "rhythm", ["11111111", "11111112", "11111113", "21111222", "21111223", "21111224"]
)
def test_a_hymns_lines_are_found_whichever_of_their_notes_are_long(rhythm):
    def in_rhythm(music):
        names = [word.partition(":")[0] for word in music.replace("|", "").split()]
        return " ".join(f"{name}:{rhythm[i % 8]}" for i, name in enumerate(names))

    phrases = analyse(tune(*(in_rhythm(part.music) for part in HYMN))).phrases
    assert phrases.last_onset[phrases.level == PHRASE].tolist() == [7, 15, 23, 31]
