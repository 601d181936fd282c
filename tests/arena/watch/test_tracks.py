from s2clientprotocol import raw_pb2 as raw

from carl_sc2.arena.watch.tracks import Tracks, UnitIndex


def marine(x, **changes):
    return {"tag": 7, "unit_type": 48, "display_type": raw.Visible, "pos": {"x": x, "y": 3}} | changes


def test_a_unit_has_a_row_only_when_it_changes_leaves_or_comes_back():
    tracks = Tracks(UnitIndex())
    for frame, units in enumerate([[marine(3)], [marine(3)], [marine(3.5)], [], [], [marine(3.5)]]):
        tracks.add(frame, raw.ObservationRaw(units=units))
    columns = {name: values.tolist() for name, values in tracks.columns((2, 2)).items()}
    assert (columns["frame"], columns["display"], columns["x"]) == ([0, 2, 3, 5], [1, 1, 0, 1], [16, 24, 0, 24])


def test_blips_effects_and_types_of_a_later_patch_are_shown_and_planned_buildings_are_not():
    tracks = Tracks(index := UnitIndex())
    blips = [marine(x, tag=0, unit_type=0, display_type=raw.Hidden) for x in (1, 2)]
    units = [*blips, marine(4, unit_type=4321, is_flying=True), marine(5, tag=0, display_type=raw.Placeholder)]
    tracks.add(0, raw.ObservationRaw(units=units, effects=[{"effect_id": 1, "pos": [{"x": 6}], "radius": 1.5}]))
    shown = [index.kinds[kind] for kind in tracks.columns((0, 0))["kind"].tolist()]
    assert [(kind["name"], kind["role"]) for kind in shown] == [
        *[("Radar blip", "ground")] * 2,
        ("Unit type 4321", "air"),
        ("Psi Storm", "effect"),
    ]
