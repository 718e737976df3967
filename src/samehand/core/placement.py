"""Fitting the user's answers into a given number of groups."""

import numpy as np

from samehand.core.arrays import Floats, Ints
from samehand.core.constraints import Constraints
from samehand.core.errors import SamehandError, counted

MOST_RETREATS = 20_000  # colouring is NP-hard, so the search gives up after about a second


def place_blocks(costs: Floats, constraints: Constraints) -> Ints:
    """A group for each block, given each one's cost in each group, that keeps every cannot-link.

    This is graph colouring. The block with the fewest groups open goes first, to its cheapest; at a dead
    end the search goes back. Every group gets a block.
    """
    blocks, groups = costs.shape
    apart = np.zeros((blocks, blocks), dtype=bool)
    apart[tuple(constraints.apart.T)] = True
    apart |= apart.T
    degree = apart.sum(axis=1)
    chosen = np.where(degree > 0, -1, costs.argmin(axis=1))
    barred = np.zeros((blocks, groups), dtype=int)
    trail: list[tuple[int, list[int]]] = []  # each block placed, with the groups not yet tried for it
    retreats = 0
    while (chosen < 0).any():
        block = int(np.argmax(np.where(chosen < 0, (barred > 0).sum(axis=1) * blocks + degree, -1)))
        options = _open_groups(costs[block], barred[block], {chosen[placed] for placed, _ in trail})
        while not options:
            retreats += 1
            if not trail or retreats > MOST_RETREATS:
                raise SamehandError(
                    f"No way was found to keep all the answers with only {counted(groups, 'author')}. "
                    "Give a larger number of authors, or none."
                )
            block, options = trail.pop()
            barred[apart[block], chosen[block]] -= 1
            chosen[block] = -1
        chosen[block] = options.pop(0)
        barred[apart[block], chosen[block]] += 1
        trail.append((block, options))
    for empty in np.setdiff1d(np.arange(groups), chosen):
        has_company = np.bincount(chosen)[chosen] > 1
        chosen[np.argmin(np.where(has_company, costs[:, empty], np.inf))] = empty
    return chosen


def _open_groups(costs: Floats, barred: Ints, used: set[int]) -> list[int]:
    """Cheapest first. If one unused group leads to a dead end so do all, so only one is offered."""
    allowed = [group for group in np.argsort(costs, kind="stable").tolist() if not barred[group]]
    fresh = next((group for group in allowed if group not in used), None)
    return [group for group in allowed if group in used or group == fresh]
