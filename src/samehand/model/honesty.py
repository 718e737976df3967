"""How unusual a signed text's fit is, beside those of honest texts."""

import numpy as np

from samehand.core.arrays import Floats
from samehand.core.evidence import logit

# The median log-odds in a class. Where most texts plainly fit, a smaller doubt is already unusual.
CLARITIES = np.array([2.5, 5, 7.5, 9])
SHARES = np.linspace(0, 1, 101)
FEWEST_TELLING = 30  # texts; a smaller class says little about how its own honest texts fit


def clarity(genuine: Floats) -> float:
    return float(np.median(logit(genuine[~np.isnan(genuine)])))


def percentiles(genuine: Floats, clarities: Floats) -> Floats:
    """Of honest texts' log-odds of being their signers', with a row for each of the `CLARITIES`."""
    order = np.argsort(genuine)
    below = np.cumsum(_nearness(clarities[order]) + 1e-6, axis=1)
    return np.array([np.interp(SHARES, own / own[-1], logit(genuine[order])) for own in below])


def share_below(table: Floats, genuine: Floats) -> Floats:
    """The share of honest texts that fit no better than each of these. `table` is from `percentiles`.

    It is the share in training or that in this class, whichever is larger, since a new genre can scatter
    more. Here each text counts as honest by its probability, so false signatures do not hide each other.
    """
    if np.isnan(genuine).all():
        return genuine
    in_training = _nearness(clarity(genuine)) @ [np.interp(logit(genuine), row, SHARES) for row in table]
    ordered = np.sort(genuine[~np.isnan(genuine)])
    here = ordered.cumsum()[np.searchsorted(ordered, genuine, "right") - 1]
    return np.maximum(in_training, here / max(ordered.sum(), FEWEST_TELLING))


def _nearness(clarities: Floats | float) -> Floats:
    return np.array([np.interp(clarities, CLARITIES, own) for own in np.eye(len(CLARITIES))])
