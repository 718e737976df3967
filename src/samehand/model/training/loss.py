"""What the network is fitted to: the log loss of everything that it says, against the truth."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from samehand.core.scenarios import SHIFTS
from samehand.model import network
from samehand.model.layers import Weights
from samehand.model.training.batches import Batch, sums

TELLING_PAIRS = 3  # for each text: pairs share texts, so they say no more than so many independent ones
MOST_RARITY = 15
NEWTON_STEPS, RESTRAINT = 4, 0.05  # towards the shift that fits the truth, kept finite if all pairs are alike
WEIGHTS = {
    "pairs": 1.3,
    "rounds": 0.2,
    "ranking": 2,
    "attribution": 0.7,
    "signatures": 5,
    "alone": 0.1,
    "count": 0.05,
    "shape": 0.05,
    "scenario": 0.04,
}


def losses(w: Weights, batch: Batch, focus: float = 0.6) -> dict[str, Tensor]:
    """Each of the `WEIGHTS`, for each example. Without `focus`, they can be compared between models."""
    graph, given, size = batch.graph, batch.given, batch.graph.sizes.float()
    found, of_text, of_pair = network.run(w, graph, *batch[1:4]), graph.example, graph.example[graph.first]
    same, is_open = (
        (batch.authors[graph.first] == batch.authors[graph.second]).float(),
        1 - given.pairs[:, :2].sum(1),
    )

    def totals(values: Tensor, owners: Tensor = of_pair) -> Tensor:
        return sums(owners, values, len(size))

    last = found.log_odds[-1]
    log_odds = _averaged(last, found.scenarios.softmax(1).index_select(0, of_pair))
    # A text of a rare kind has few pairs of its own kind. They count for more, or they would not be learned.
    rarity = (size[of_text] / graph.kinds.bincount()[graph.kinds]).clip(max=MOST_RARITY)
    worth = is_open * (1 + given.pairs[:, 2] * (rarity[graph.first] - 1))
    # Where few pairs are in doubt, each counts for more. Going by the truth would bias the probabilities.
    likely, pairs = log_odds.detach()[:, 0].sigmoid(), totals(is_open) + 0.5
    scale = (4 * totals(likely * (1 - likely) * is_open) / pairs + 0.02) ** -focus * 0.6 / pairs

    def pair_loss(log_odds: Tensor) -> Tensor:
        return totals(_log_loss(log_odds, same[:, None])[:, 0] * worth) * scale

    shifts = torch.zeros_like(size)  # which pairs are true, given how many are
    for _ in range(NEWTON_STEPS):
        chances = (last.detach()[:, 0] + shifts[of_pair]).sigmoid()
        slopes = totals((same - chances) * is_open) - RESTRAINT * shifts
        shifts += (slopes / (totals(chances * (1 - chances) * is_open) + RESTRAINT)).clip(-2, 2)
    misfits = totals(_log_loss(last.detach() + last.new_tensor(SHIFTS), same[:, None]) * is_open[:, None])
    misfits = (misfits - misfits.amin(1, keepdim=True)) * (TELLING_PAIRS * size / pairs).clip(max=1)[:, None]

    estimate = network.plain_count(graph, log_odds.detach(), given) * size[:, None]
    low, high = (_at_most(found.count, estimate, size, count) for count in (batch.counts - 1, batch.counts))
    is_alone = (batch.authors.bincount()[batch.authors] == 1).float()
    is_checked = (batch.signers >= 0) & ((batch.signers + 1).bincount()[batch.signers + 1] > 1)
    forgeries = _log_loss(found.genuine[:, 0], (batch.signers == batch.authors).float()) * is_checked
    missed, is_asked = _attribution(batch, found)
    return {
        "pairs": pair_loss(log_odds),
        "rounds": sum(map(pair_loss, found.log_odds[:-1]), torch.zeros(1)),
        "ranking": pair_loss(last + shifts[of_pair, None]),
        "attribution": totals(missed, of_text) / totals(is_asked, of_text).clip(min=1) ** 0.85,
        "signatures": totals(forgeries, of_text) / size,
        "alone": totals(_log_loss(found.alone[:, 0], is_alone), of_text) / size,
        "count": -torch.log((high - low).clip(min=0) + 1e-6) * (batch.counts > 0),
        "shape": cross_entropy(found.shapes, batch.shapes, reduction="none", ignore_index=-1),
        "scenario": -(found.scenarios.log_softmax(1) - misfits).logsumexp(1),
    }


def _attribution(batch: Batch, found: network.Outputs) -> tuple[Tensor, Tensor]:
    """For each text: the log loss, and whether there is anything to say."""
    graph, contests, signers = batch.graph, batch.given.contests, batch.signers
    candidate = torch.zeros_like(contests.texts)
    candidate[contests.of_pair] = torch.maximum(signers[graph.first], signers[graph.second])[contests.pairs]
    is_right, chances = (candidate == batch.authors[contests.texts]).float(), found.candidates[:, 0]
    right, listed, has_right = (
        sums(contests.texts, x, graph.size) for x in (chances * is_right, chances, is_right)
    )
    by_known = torch.where(has_right > 0, right, 1 - listed - found.nobody[:, 0])
    chance = torch.where(torch.isin(batch.authors, signers), by_known, found.nobody[:, 0])
    is_asked = ((signers < 0) & ((listed > 0) | (contests.unlisted[:, 0] > 0))).float()
    return -torch.log(chance.clip(min=0) + 1e-6) * is_asked, is_asked


def _at_most(count: Tensor, estimate: Tensor, size: Tensor, authors: Tensor) -> Tensor:
    inside = authors.clip(min=0.5).minimum(size - 0.5)
    chances = network.at_most(torch, count, estimate, size[:, None], inside[:, None])
    return torch.where(authors < size, chances, 1) * (authors > 0)


def _averaged(log_odds: Tensor, scenarios: Tensor) -> Tensor:
    """The twin of `scenarios.averaged`, with a row of probabilities for each pair."""
    shifted = log_odds + log_odds.new_tensor(SHIFTS)
    true, false = ((x.sigmoid() * scenarios).sum(1, keepdim=True) + 1e-9 for x in (shifted, -shifted))
    return true.log() - false.log()


def _log_loss(log_odds: Tensor, truth: Tensor) -> Tensor:
    return softplus(log_odds) - truth * log_odds
