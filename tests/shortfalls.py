"""What any good model should do, and the shipped one does not. docs/model-card.md lists them for users.

Their tests keep their bounds. Take a mark away once a new fit passes.
"""

import pytest


def _missed(reason):
    return pytest.mark.xfail(reason=reason, raises=AssertionError)


keeps_to_one_author_when_told = _missed("Under `--expect one`, two plainly different writers can stay one.")
leaves_too_much_apart = _missed("Without an expectation it leaves too many true pairs apart.")
misses_a_collaborator = _missed("Half of a work can go to nobody when the other half is another candidate's.")
counts_too_few = _missed("Among over 300 texts, the range can be too low where many people wrote once.")
takes_two_genres_for_one = _missed("A few reporters among forum posts are often not found to be a kind.")
