"""A dealer that loses seats in the middle of any step, as a real table can."""

from engine.contract import Ask, Deal, TurnOver
from engine.dealer import PlainDealer


class LosingDealer(PlainDealer):
    def leaver_at(self, step):
        """The seat that goes out during this step, if any."""

    def _carry_out(self, step):
        leaver = self.leaver_at(step)
        if leaver is None:
            return super()._carry_out(step)
        self.pile += self.hands[leaver] + [card for cards in self.face_down[leaver] for card in cards]
        self.hands[leaver], self.face_down[leaver] = [], []
        self.game.remove(leaver)
        if isinstance(step, Ask) or step == TurnOver(leaver):
            return None
        if isinstance(step, Deal):
            step = Deal({seat: count for seat, count in step.counts.items() if seat != leaver})
        return super()._carry_out(step)
