"""carl play --bot examples/own_units.py:Watchful:terran"""

from sc2.position import Point2

from carl_sc2 import CarlBot


class Watchful(CarlBot):
    """Keeps one worker at the enemy's natural from 3:00 on. CARL plays the rest."""

    async def on_step(self, iteration: int) -> None:
        await super().on_step(iteration)
        if self.view and self.time > 180 and not self.roles.units("lookout") and self.workers.gathering:
            worker = self.workers.gathering.first
            self.roles.take(worker, "lookout")
            natural = self.view.terrain.natural_of(self.view.memory.enemy_start).pos
            worker.move(Point2((natural.real, natural.imag)))
