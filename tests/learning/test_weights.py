import pathlib
import shutil
from itertools import permutations

import pytest
import torch

from carl_sc2.common.errors import InputError
from carl_sc2.learning.advice import Advisor
from carl_sc2.learning.weights import SHIPPED, WIN, load_model, read_stamped


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"feature_version": 99}, "feature version 99"),
        ({"version": 99}, "upgrade CARL"),
        ({"format": "other"}, "no weights of CARL's"),
        ({"columns": ["own_Goliath"]}, "own_Goliath"),
        ({"weights": {}}, "damaged"),
        ({"about": pathlib.PurePosixPath("an object")}, "damaged or not CARL's"),
    ],
)
def test_weights_that_do_not_fit_are_refused_with_the_cause(tmp_path, change, cause):
    torch.save({**read_stamped(SHIPPED / "win.pt"), **change}, tmp_path / "win.pt")
    with pytest.raises(InputError, match=cause):
        Advisor.load(tmp_path)


@pytest.mark.parametrize("contents", [b"", b"some text", (SHIPPED / "win.pt").read_bytes()[:5000]], ids=len)
def test_a_file_that_is_cut_short_or_foreign_is_refused(tmp_path, contents):
    (tmp_path / "win.pt").write_bytes(contents)
    with pytest.raises(InputError, match="damaged"):
        load_model(WIN, tmp_path)


def test_zeroed_bytes_anywhere_in_the_weights_are_found(tmp_path):
    whole = (SHIPPED / "win.pt").read_bytes()
    for start in range(0, len(whole) - 8192, 3001):
        (tmp_path / "win.pt").write_bytes(whole[:start] + bytes(8192) + whole[start + 8192 :])
        with pytest.raises(InputError, match="damaged"):
            Advisor.load(tmp_path)


def test_no_network_loads_under_the_name_of_another(tmp_path):
    pairs = list(permutations(SHIPPED.glob("*.pt"), 2))
    for true, false in pairs:
        shutil.copy(true, tmp_path / false.name)
        with pytest.raises(InputError, match=f"holds the network {true.stem};"):
            load_model(false.stem, tmp_path)
    assert len(pairs) == 30


def test_weights_that_are_not_numbers_are_refused(tmp_path):
    contents = read_stamped(SHIPPED / "win.pt")
    contents["weights"]["encode.weight"][0, 0] = torch.nan
    torch.save(contents, tmp_path / "win.pt")
    with pytest.raises(InputError, match="damaged"):
        Advisor.load(tmp_path)


def test_a_renamed_network_is_not_quietly_replaced_by_the_shipped_one(tmp_path):
    shutil.copy(SHIPPED / "build-zerg.pt", tmp_path)
    shutil.copy(SHIPPED / "win.pt", tmp_path / "win-both.pt")
    with pytest.raises(InputError, match="holds the network win;"):
        Advisor.load(tmp_path)


def test_the_releases_own_networks_load(shared):
    folder = shared / "released/models"
    assert [load_model(name, folder).network.shape.outputs for name in ("win", "build-protoss")] == [1, 62]


def test_a_folder_with_no_networks_does_not_quietly_mean_the_shipped_ones(tmp_path):
    with pytest.raises(InputError, match="none of our networks"):
        Advisor.load(tmp_path / "misspelt")


def test_the_shipped_weights_are_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10e6
