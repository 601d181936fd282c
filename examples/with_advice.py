"""carl play --bot examples/with_advice.py:Advised:terran"""

from sc2.bot_ai import BotAI

from carl_sc2 import Advisor


class Advised(BotAI):
    """Any python-sc2 bot can ask the models. It needs nothing else of CARL."""

    async def on_start(self) -> None:
        self.advisor = Advisor.load()
        self.advisor.start(self.game_info._proto)

    async def on_step(self, iteration: int) -> None:
        self.advisor.observe(self.state.response_observation)
        if iteration % 100 == 0:
            print(f"{self.time_formatted} {self.advisor.win_probability:.0%}", self.advisor.next_builds()[:3])
