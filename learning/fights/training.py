"""Fits the fight model to fights with their results."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .examples import FightExample
from .kinds import NAMES, RESEARCH
from .model import FACT_SPREADS, FACTS, USUAL_FACTS, Array, FightModel, Sides, logits_of

CONTEXT = 2 * (len(NAMES) + len(FACTS)) + 1
LEFT_WIDTH = 16
_USUAL_BULK, _USUAL_RATE = 200, 30
"""They put a middling fight's size, and a middling unit's worth, near 1."""


@dataclass(frozen=True)
class UnitFigures:
    """What the game's tables say, by `NAMES`. Training starts from them."""

    life: Array
    rates: Array
    """By [attacker, target], the worth of the fire: 0 if it cannot hit."""
    support: Array
    """The worth of a unit's healing."""


@dataclass(frozen=True)
class FightSettings:
    width: int = 32
    epochs: int = 40
    batch_size: int = 512
    learning_rate: float = 0.01
    left_weight: float = 3.0
    """What is left says more than who won."""
    real_weight: float = 0.5
    real_sharpness: float = 3.0
    """A lead decides a real fight less surely: this gives the log-odds."""
    pairs_penalty: float = 6.0
    linear_penalty: float = 30.0
    hidden_penalty: float = 6.0
    """Each is for the sum of the squares, against the loss of all the fights."""


class _Network(nn.Module):
    def __init__(self, figures: UnitFigures, width: int) -> None:
        super().__init__()
        count, rates = len(NAMES), np.transpose(figures.rates) / _USUAL_RATE
        fixed = {
            "bulk": np.sqrt(figures.life) / _USUAL_BULK,
            "rates": rates,
            "can_hit": rates > 0,
            "support": np.divide(figures.support, _USUAL_RATE),
            "research": [[name in units for name in NAMES] for units in RESEARCH.values()],
            "usual_facts": USUAL_FACTS,
            "fact_spreads": FACT_SPREADS,
        }
        self.learned = nn.ParameterDict(
            {
                "pairs": torch.zeros(count, count),
                "linear": torch.zeros(CONTEXT, count),
                "research": torch.zeros(len(RESEARCH), count),
                "base": torch.zeros(count),
                "widen": 0.3 * torch.randn(CONTEXT, width),
                "widen_bias": torch.zeros(width),
                "narrow": torch.zeros(width, count),
                "sharpness": torch.tensor([2.0, 0.0]),
                "left_widen": 0.5 * torch.randn(4, LEFT_WIDTH),
                "left_bias": 0.5 * torch.randn(LEFT_WIDTH),
                "left_narrow": torch.zeros(LEFT_WIDTH),
            }
        )
        for name, values in fixed.items():
            self.register_buffer(name, torch.tensor(np.float32(values)))

    def weights(self) -> dict[str, Tensor]:
        fixed, learned = dict(self.named_buffers()), dict(self.learned)
        rates, research = fixed["rates"] * learned.pop("pairs").exp(), fixed["research"] * learned["research"]
        return fixed | learned | {"rates": rates, "research": research}

    def penalty(self, settings: FightSettings) -> Tensor:
        parts = {"pairs": settings.pairs_penalty, "linear": settings.linear_penalty, "research": 1.0}
        parts |= dict.fromkeys(("widen", "narrow"), settings.hidden_penalty)
        return torch.stack([weight * self.learned[name].square().sum() for name, weight in parts.items()]).sum()


def _loss(
    weights: Mapping[str, Tensor], sides: Sides, left: Tensor, is_real: Tensor, settings: FightSettings
) -> Tensor:
    """A narrow win counts as partly a loss. Players break off a real fight, so only its winner is learned from."""
    logits, won = logits_of(torch, weights, sides), (0.5 + 2.5 * (left[:, 0] - left[:, 1])).clamp(0, 1)
    entropy = partial(functional.binary_cross_entropy_with_logits, reduction="none")
    staged = entropy(logits.win, won) + settings.left_weight * entropy(logits.left, left).mean(1)
    return torch.where(
        is_real, settings.real_weight * entropy(settings.real_sharpness * logits.lead, won), staged
    ).mean()


def train_fight_model(
    staged: Sequence[FightExample],
    real: Sequence[FightExample],
    figures: UnitFigures,
    settings: FightSettings,
    device: torch.device,
    seed: int = 0,
) -> FightModel:
    torch.manual_seed(seed)
    network, examples = _Network(figures, settings.width).to(device), [*staged, *real]
    sides = Sides(*(torch.from_numpy(part).to(device) for part in Sides.of(examples)))
    left = torch.tensor([example.left for example in examples], dtype=torch.float32, device=device)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    updates = settings.epochs * math.ceil(len(left) / settings.batch_size)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, settings.learning_rate, updates + 1, pct_start=0.1)
    for _ in range(settings.epochs):
        for batch in torch.randperm(len(left)).to(device).split(settings.batch_size):
            some = Sides(*(part[batch] for part in sides))
            loss = _loss(network.weights(), some, left[batch], batch >= len(staged), settings)
            (loss + network.penalty(settings) / len(left)).backward()
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
    weights = {name: values.detach().cpu().numpy() for name, values in network.weights().items()}
    return FightModel(weights, {"staged_fights": len(staged), "real_fights": len(real)})
