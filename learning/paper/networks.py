"""The paper's two networks: its Figures 4 and 6."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..network import SequenceNetwork

PLANES = 13


@dataclass(frozen=True)
class Sizes:
    inputs: int
    outputs: int


class Global(SequenceNetwork):
    """Figure 4. The layers have the figure's letters. The sigmoid or the softmax is in the loss."""

    state_size = 2048 + 512

    def __init__(self, shape: Sizes) -> None:
        super().__init__()
        self.shape = shape
        self.a = nn.Linear(shape.inputs, 1024)
        self.b = nn.Linear(1024, 2048)
        self.c = nn.GRU(2048, 2048)
        self.d = nn.GRU(2048, 512)
        self.e = nn.Linear(512, shape.outputs)

    def forward(self, rows: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        state_c, state_d = (part.contiguous() for part in state[None].split([2048, 512], -1))
        out_c, state_c = self.c(self.b(self.a(rows).relu()).relu().float(), state_c)
        out_d, state_d = self.d(out_c, state_d)
        return self.e(out_d), torch.cat([state_c[0], state_d[0]], -1)


class Spatial(SequenceNetwork):
    """Figure 6. The paper gives no kernels or strides, so those are its published code's."""

    state_size = 128

    def __init__(self, shape: Sizes) -> None:
        super().__init__()
        self.shape = shape
        self.a = nn.Conv2d(PLANES, 16, 8, stride=4)
        self.b = nn.Conv2d(16, 32, 4, stride=2)
        self.c = nn.Linear(shape.inputs, 128)
        self.d = nn.Linear(32 * 6 * 6 + 128, 512)
        self.e = nn.GRU(512, 128)
        self.f = nn.Linear(128, shape.outputs)

    def forward(self, rows: Tensor, state: Tensor, planes: Tensor) -> tuple[Tensor, Tensor]:
        seen = self.b(self.a(planes.flatten(0, 1)).relu()).relu().reshape(*rows.shape[:2], -1)
        out, last = self.e(self.d(torch.cat([seen, self.c(rows).relu()], -1)).relu().float(), state[None])
        return self.f(out), last[0]
