import mpyq
import pytest

from benchmarks.decoder_oracle import protocol
from carl_sc2.simulator.battles.catalog import BATTLES
from carl_sc2.simulator.battles.formation import formation

SMAC_BUILD = 75689


@pytest.mark.parametrize("name", ["3m", "8m", "2s3z", "corridor", "2c_vs_64zg"])
def test_each_unit_starts_in_the_cell_where_a_real_episode_has_it(shared, name):
    replay = mpyq.MPQArchive(min((shared / "replays/smac").glob(f"{name}_*")))
    events = protocol(SMAC_BUILD)["decode_replay_tracker_events"](replay.read_file("replay.tracker.events"))
    born = (event for event in events if event["_event"].endswith("UnitBornEvent"))
    spec = BATTLES[name]
    for kind, (x, y) in (start for cluster in spec.agents + spec.enemies for start in formation(cluster, spec.ground)):
        event = next(born)
        assert (event["m_unitTypeName"].decode().removesuffix("_RL"), event["m_x"], event["m_y"]) == (
            kind,
            int(x),
            int(y),
        )
