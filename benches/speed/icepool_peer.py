"""Answers one question with icepool, and prints the seconds that it took and the answer.

icepool remembers its work, so each question gets a process of its own, under caps on time and memory.
"""

import resource
import sys
import time
from collections.abc import Callable
from typing import Any

from icepool import Die, d, d10
from icepool import map as map_dice

MOST_SECONDS = 120
MOST_BYTES = 4 << 30
ROUNDS = 100


def turns_to_win(size: int, foe: int) -> Die[Any]:
    """The turns that one side of keep-dice.toml needs, as sizeup too solves each side alone."""
    steps = size - 1
    rolled = min(max(steps, 1), 6)
    kept = min(max(2 + max(steps - 6, 0) - max(1 - steps, 0), 1), rolled)
    hits = d10.highest(4, 2) >= 18 - foe
    damage: Die[Any] = hits.if_else(d10.highest(rolled, kept), 0)
    # Stepping by hand is far quicker here than Die.time_to_sum.
    health = 40 + 10 * foe
    dealt: Die[Any] = Die([0])
    felled_by = [0]
    for turn in range(1, ROUNDS + 1):
        dealt = (dealt + damage).clip(max_outcome=health)
        felled_by.append(dealt.quantity(health) * damage.denominator() ** (ROUNDS - turn))
    felled_by.append(dealt.denominator())
    return Die({turn: felled_by[turn] - felled_by[turn - 1] for turn in range(1, ROUNDS + 2)})


def keep_dice() -> float:
    """The sum of side a's chances against every larger size, among sizes 5 to 7. A coin says who acts first."""
    sizes = range(5, 8)
    turns = {(a, b): turns_to_win(a, b) for a in sizes for b in sizes}

    def halves_won(ours: int, theirs: int) -> int:
        return (ours <= ROUNDS) * ((ours < theirs) + (ours <= theirs))

    wins = {(a, b): map_dice(halves_won, turns[a, b], turns[b, a]).mean() / 2 for a, b in turns}
    return float(sum(win for (a, b), win in wins.items() if a < b))


QUESTIONS: dict[str, Callable[[], float]] = {
    "100d100": lambda: float((100 @ d(100)).mean()),
    # sizeup follows 15 explosions of a d10.
    "10k5!": lambda: float(d10.explode(depth=15).highest(10, 5).mean()),
    "40d10kh20": lambda: float(d10.highest(40, 20).mean()),
    "keep-dice": keep_dice,
}

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    started = time.perf_counter()
    answer = QUESTIONS[sys.argv[1]]()
    print(time.perf_counter() - started, answer)
