"""Seeded text: English-like and Korean words, the common ones far more often than the rest."""

import random
import uuid

COMMON_WORD = "수정"


def _vocabulary() -> list[str]:
    dice = random.Random(1)
    latin = ["".join(dice.choices("abcdefghilmnoprstu", k=dice.randint(3, 9))) for _ in range(6000)]
    hangul = ["".join(chr(dice.randint(0xAC00, 0xD7A3)) for _ in range(dice.randint(2, 3))) for _ in range(6000)]
    words = [word for pair in zip(latin, hangul, strict=True) for word in pair]
    words[40] = COMMON_WORD
    return words


_VOCABULARY = _vocabulary()


class Text:
    def __init__(self, seed: str) -> None:
        self.dice = random.Random(seed)
        # Drawn from again and again, since making hundreds of megabytes word by word would take minutes.
        self._code = [
            f'{" " * self.dice.choice([0, 2, 4])}const {self.name()} = {self.name()}("{self.words(2)}");' for _ in range(2000)
        ]

    def words(self, count: int) -> str:
        return " ".join(_VOCABULARY[int(len(_VOCABULARY) ** self.dice.random()) - 1] for _ in range(count))

    def sentences(self, count: int) -> str:
        return " ".join(f"{self.words(self.dice.randint(6, 14))}." for _ in range(count))

    def name(self) -> str:
        return self.dice.choice(_VOCABULARY[:2000:2])

    def code(self, lines: int) -> str:
        start = self.dice.randrange(len(self._code) - lines)
        return "\n".join(self._code[start : start + lines])

    def identifier(self) -> str:
        return str(uuid.UUID(int=self.dice.getrandbits(128), version=4))
