"""Dice that fall as a test says."""

from collections import deque
from random import Random


class ScriptedDice:
    """A die for the bot. It notes its faults too, since the bot catches whatever it raises."""

    def __init__(self) -> None:
        self.faces: deque[int] = deque()
        self.random: Random | None = None
        self.faults: list[str] = []

    def __call__(self, sides: int) -> int:
        if self.faces:
            face = self.faces.popleft()
            if 1 <= face <= sides:
                return face
            fault = f"A d{sides} was rolled, but the next scripted face is {face}."
        elif self.random:
            return self.random.randint(1, sides)
        else:
            fault = f"A d{sides} was rolled with no face scripted. Call table.dice() or table.any_dice()."
        self.faults.append(fault)
        raise AssertionError(fault)
