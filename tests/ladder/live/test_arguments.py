import pytest

from carl_sc2.ladder.live.arguments import Arguments, opponent_key, read_arguments

UUID = "5b1f4c1e-7a52-4a39-9a7b-2f0d6c1e8b44"


def test_it_reads_the_ladders_arguments_among_unknown_ones():
    line = f"--Game x --GamePort 10001 --LadderServer=10.0.0.2 --ComputerRace --StartPort 10002 --OpponentId {UUID} -h"
    assert read_arguments(line.split()) == Arguments("ws://10.0.0.2:10001/sc2api", 10002, UUID, False)


@pytest.mark.parametrize("given", [["-x"], ["--help"], []])
def test_an_odd_or_missing_opponent_id_does_not_stop_it(given):
    assert read_arguments(["--GamePort", "1", "--OpponentId", *given]).opponent == "".join(given)


def test_an_id_that_is_not_plain_text_becomes_a_digest_of_its_own():
    keys = {opponent_key(given) for given in ("../../x", "'; DROP TABLE games", "a\nb", "\udcff", "a" * 9999, "星")}
    assert len(keys) == 6 and all(key.isalnum() and len(key) == 64 for key in keys)


@pytest.mark.parametrize("words", [[], ["--GamePort", "x"], ["--GamePort", "70000"]])
def test_without_a_port_it_says_how_it_is_used(words):
    with pytest.raises(SystemExit, match="usage"):
        read_arguments(words)
