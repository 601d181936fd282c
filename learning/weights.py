"""A network in a file, with the names of its inputs and outputs and the versions that it was made under."""

import os
import pickle
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

import torch

from ..common.errors import InputError
from ..common.names import expanded
from ..dataset.catalog import ACTIONS, RACES
from ..dataset.columns import COLUMNS, FEATURE_VERSION, Columns
from ..gamedata.units import Race
from .network import Compact, SequenceNetwork, Shape
from .paper.networks import Global, Sizes, Spatial

FORMAT = "CARL weights"
VERSION = 1
SHIPPED = Path(__file__).with_name("shipped")
WIN, BOTH = "win", "win-both"
"""The names of the networks that see one player, and both."""

_KINDS = {"Compact": (Compact, Shape), "Global": (Global, Sizes), "Spatial": (Spatial, Sizes)}
_READING_ERRORS = (
    *(OSError, RuntimeError, EOFError, ValueError, LookupError),
    *(pickle.UnpicklingError, zipfile.BadZipFile, zlib.error),
)


def build_name(race: Race) -> str:
    return f"build-{race.name.lower()}"


@dataclass(frozen=True)
class Model:
    network: SequenceNetwork
    columns: Columns
    """Empty under the paper's protocol, where the dataset lays out the rows."""
    actions: tuple[str, ...] = ()
    """What each output stands for. Empty for a win network that gives the chance alone."""
    about: Mapping[str, Any] = field(default_factory=dict)
    """How it was trained."""


def stamped(contents: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "feature_version": FEATURE_VERSION, **contents}


def read_stamped(path: Path) -> dict[str, Any]:
    """The contents of a file of weights or a checkpoint. It can hold tensors and plain values, and no code."""
    try:
        with path.open("rb") as file:
            if part := zipfile.ZipFile(file).testzip():  # torch writes checksums, and does not read them.
                raise ValueError(f"the checksum of {part} is wrong")
            file.seek(0)
            contents = torch.load(file, map_location="cpu", weights_only=True)
    except FileNotFoundError as error:
        raise InputError(f"{path} is missing; make it with: carl train DATASET --out {path.parent}") from error
    except _READING_ERRORS as error:
        raise InputError(f"{path} is damaged or not CARL's; copy it again, or train into a new folder") from error
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise InputError(f"{path} holds no weights of CARL's; give a folder that carl train wrote")
    if contents.get("version") != VERSION:
        raise InputError(f"{path} has format {contents.get('version')} and this CARL reads {VERSION}; upgrade CARL")
    if contents.get("feature_version") != FEATURE_VERSION:
        raise InputError(
            f"{path} was trained on feature version {contents.get('feature_version')} and this CARL computes "
            f"{FEATURE_VERSION}; train again, or use the CARL that made it"
        )
    return contents


def check_name(path: Path, name: str | None) -> None:
    """`name` is the network that the file holds, or None if that cannot be told."""
    if name not in (None, path.stem):
        raise InputError(f"{path} holds the network {name}; give the file that name back, or train {path.stem}")


def write_model(name: str, model: Model, file: IO[bytes]) -> None:
    """What was learned is in half precision, which halves the file."""
    network = model.network
    learned = {part: values.detach().to("cpu", torch.float16) for part, values in network.named_parameters()}
    contents = {
        "name": name,
        "kind": type(network).__name__,
        "shape": asdict(network.shape),
        "columns": list(model.columns.names),
        "actions": list(model.actions),
        "about": dict(model.about),
        "weights": {part: values.cpu() for part, values in network.named_buffers()} | learned,
    }
    torch.save(stamped(contents), file)


def load_model(name: str, folder: Path | None = None) -> Model:
    """The network of this name from a folder that `carl train` wrote, or the shipped one."""
    path = (folder or SHIPPED) / f"{name}.pt"
    contents = read_stamped(path)
    if "optimiser" in contents:
        raise InputError(f"{path} is a checkpoint; give the folder that holds checkpoints/, which has the weights")
    try:
        check_name(path, contents.get("name") or _name_by_shape(path, contents))
        if unknown := [name for name in contents["columns"] if name not in COLUMNS]:
            raise InputError(f"{path} needs the feature {unknown[0]}, which this CARL lacks; train again")
        kind, shape = _KINDS[contents["kind"]]
        network = kind(shape(**contents["shape"]))
        network.load_state_dict(contents["weights"])
        network.eval().requires_grad_(False)
        if not all(values.sum().isfinite() for values in network.parameters()):
            raise ValueError("a weight is not a number")
        return Model(network, Columns(contents["columns"]), tuple(contents["actions"]), contents["about"])
    except (OSError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{path} is damaged; train again into a new folder") from error


def _name_by_shape(path: Path, contents: Mapping[str, Any]) -> str | None:
    """For a file that does not state its name. The dataset's width tells a matchup under the paper's protocol."""
    inputs, outputs = contents["shape"]["inputs"], contents["shape"]["outputs"]
    if contents["columns"] and outputs == 1:
        return BOTH if inputs == 2 * len(contents["columns"]) else WIN
    if contents["columns"]:
        return {actions: build_name(race) for race, actions in ACTIONS.items()}[tuple(contents["actions"])]
    start = f"{contents['kind'].lower()}-{'win' if outputs == 1 else 'build'}-"
    if not path.stem.startswith(start):
        return f"{start}MATCHUP"
    # Two matchups may have one width. The curves that were written with the weights still tell them apart.
    loss = f",{contents['about']['curve'][0]['training_loss']},".encode()
    named = [curve.stem for curve in sorted(path.parent.glob(f"curves/{start}*.csv")) if loss in curve.read_bytes()]
    return named[0] if len(named) == 1 else None


def ours_in(folder: Path) -> list[str]:
    """A link that leads nowhere counts, so that loading reports it."""
    return [name for name in (WIN, BOTH, *map(build_name, RACES)) if os.path.lexists(folder / f"{name}.pt")]


def load_models(names: Sequence[str], folder: Path | str | None = None) -> list[Model]:
    """Those in the folder, and the shipped one for any that it lacks, as it does after `carl train --task`.

    The folder's other networks are checked too, since one that was renamed would pass for one that it lacks.
    """
    if not folder:
        return [load_model(name) for name in names]
    place = expanded(folder)
    own = {name: load_model(name, place) for name in ours_in(place)}
    if own.keys().isdisjoint(names):
        raise InputError(f"{place} holds none of our networks; give a folder that carl train --model ours wrote")
    return [own.get(name) or load_model(name) for name in names]
