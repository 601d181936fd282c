import pathlib

import pytest
import torch

from gamedata.names import InputError
from learning.advice import Advisor
from learning.weights import SHIPPED, WIN, load_model, read_stamped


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


def test_a_folder_with_no_networks_does_not_quietly_mean_the_shipped_ones(tmp_path):
    with pytest.raises(InputError, match="none of our networks"):
        Advisor.load(tmp_path / "misspelt")


def test_the_shipped_weights_are_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10e6
