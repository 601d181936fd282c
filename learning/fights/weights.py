"""The fight model in a file."""

import io
from pathlib import Path

import numpy as np
import torch

from ...common.errors import InputError
from ..weights import SHIPPED, check_name, read_stamped, stamped
from .kinds import NAMES, RESEARCH
from .model import FACTS, FightModel, Sides

NAME = "fight"
FILE = f"{NAME}.pt"
_INPUTS = [*NAMES, *RESEARCH, *FACTS]


def fight_model_bytes(model: FightModel) -> bytes:
    weights, file = {name: torch.from_numpy(values) for name, values in model.weights.items()}, io.BytesIO()
    torch.save(stamped({"name": NAME, "columns": _INPUTS, "about": model.about, "weights": weights}), file)
    return file.getvalue()


def load_fight_model(folder: Path | None = None) -> FightModel:
    """From a folder that `carl practice fights` wrote, or the shipped one."""
    contents = read_stamped(path := (folder or SHIPPED) / FILE)
    check_name(path, contents.get("name"))
    if contents.get("columns") != _INPUTS:
        raise InputError(f"{path} knows other units than this CARL; make it again with: carl practice fights")
    try:
        model = FightModel({name: values.numpy() for name, values in contents["weights"].items()}, contents["about"])
        trial = Sides(*(np.ones((2, len(part)), np.float32) for part in (NAMES, NAMES, RESEARCH, FACTS)))
        if not np.isfinite(model.forecast(trial).left).all():
            raise ValueError("a weight is not a number")
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path} is damaged; make it again with: carl practice fights") from error
    return model
