import numpy as np
import pytest
from invented import invented_texts

import samehand
from samehand.scoring.fusion import large


@pytest.fixture(scope="package")
def crowd():
    """Texts and their authors: just too many for all pairs."""
    sizes = [12] * (large.MOST_DENSE // 12 - 20) + [90] + [1] * 200
    texts, authors = invented_texts(sizes, words=90, seed=3)
    return texts, np.array(authors)


@pytest.fixture(scope="package")
def result(crowd):
    return samehand.cluster(crowd[0], jobs=1)
