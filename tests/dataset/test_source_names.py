import os
import shutil
import zipfile

import pytest

from carl_sc2.dataset import source_names
from carl_sc2.dataset.info import describe
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.source_names import without_folders
from tests.dataset.replays import everything_in
from tests.dataset.test_build import run


def sources(folder):
    return sorted({row["source"] for row in Dataset(folder).index()})


def test_no_folder_of_the_users_is_in_a_dataset_or_what_is_made_of_it(folder, tmp_path, run_carl):
    secret = tmp_path / "alice secret"
    for file, place in zip(sorted(folder.iterdir()), ("alice1", "alice2", "alice3", "alice4"), strict=True):
        (secret / place).mkdir(parents=True)
        shutil.copy(file, secret / place / "game.SC2Replay")
    (secret / "alice4/game.SC2Replay").write_bytes(b"")
    with zipfile.ZipFile(secret / "pack.zip", "w") as pack:
        pack.write(secret / "alice2/game.SC2Replay", "Users/alice smith/copy.SC2Replay")
        pack.writestr("alice smith/bad.SC2Replay", b"as it was")
    (secret / "pack.zip").write_bytes((secret / "pack.zip").read_bytes().replace(b"as it was", b"as it is!"))
    made = tmp_path / "made"
    built = run_carl("dataset", "build", secret, "--out", made / "data")
    assert f"Skipped #4/game.SC2Replay, which is {(secret / 'alice4/game.SC2Replay').resolve()}" in built.err
    assert run_carl("dataset", "export", made / "data", "--out", made / "tables").status == 0
    assert "alice" not in everything_in(made) and tmp_path.name not in everything_in(made)
    skipped = {each["source"]: each["detail"] for each in describe(Dataset(made / "data"))["skipped_files"]}
    assert list(skipped) == ["pack.zip/bad.SC2Replay", "#2/game.SC2Replay", "#4/game.SC2Replay"]
    assert skipped["pack.zip/bad.SC2Replay"].endswith("for file 'bad.SC2Replay')")
    assert skipped["#2/game.SC2Replay"] == "the same game as pack.zip/copy.SC2Replay"


def test_a_pack_with_backslashes_gives_away_no_folder(replay, tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as pack:
        pack.writestr("alice\\Replays\\game.SC2Replay", replay)
    run(tmp_path / "pack.zip", tmp_path / "out")
    assert sources(tmp_path / "out") == ["pack.zip/game.SC2Replay"]


@pytest.mark.parametrize("tags", [source_names.FOLDER_TAGS, 1])
def test_files_of_one_name_stay_apart_even_if_their_folders_share_a_tag(folder, tmp_path, monkeypatch, tags):
    monkeypatch.setattr(source_names, "FOLDER_TAGS", tags)
    for number, file in enumerate(sorted(folder.iterdir())):
        (folder / str(number)).mkdir()
        file.rename(folder / str(number) / "game.SC2Replay")
    out = tmp_path / "out"
    assert run(folder / "2", out).games == 1
    assert (run(folder, out).new_files, run(folder, out).new_files) == (3, 0)
    os.utime(folder / "1/game.SC2Replay", (1, 1))
    report = run(folder, out)
    assert (report.new_files, report.kept) == (1, 4)
    assert sources(out) == [*(f"#{number}/game.SC2Replay" for number in (2, 3, 4)), "game.SC2Replay"]


@pytest.mark.parametrize(
    ("detail", "left"),
    [
        ("no map at /home/alice smith/StarCraft II/Maps/a.SC2Map", "no map at a.SC2Map"),
        (r"it needs build 1: cannot run C:\Users\Alice Smith\SC2_x64.exe", "it needs build 1: cannot run SC2_x64.exe"),
        ("it lasts 3,392 loops", "it lasts 3,392 loops"),
    ],
)
def test_a_path_in_an_error_is_cut_to_its_file(detail, left):
    assert without_folders(detail) == left
