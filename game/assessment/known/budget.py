"""A bound on a search. It counts work, so that a busy machine changes no verdict."""


class Budget:
    def __init__(self, drops: int) -> None:
        self._left = drops
        self.is_spent = False

    def allows(self, drops: int) -> bool:
        self._left -= drops
        self.is_spent = self._left < 0
        return not self.is_spent
