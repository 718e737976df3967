"""Kernels of the HDP's Gibbs sampler, as a Chinese restaurant franchise (Teh et al., 2006).

Each token sits at a table of its text, and each table serves a topic. A text never has more tables
than tokens, so its tables are numbered like its tokens, from `starts[text]`.
"""

import math
from typing import NamedTuple

import numpy as np

from samehand.arrays import Array, Floats, Ints
from samehand.scoring.topics.draws import lean_kernel, uniform

ALPHA, GAMMA = 0, 1
SHUFFLE_EVERY = 10


class Seating(NamedTuple):
    words: Ints
    seats: Ints  # each token's table
    starts: Ints  # each text's first token, and then the number of tokens
    ends: Ints  # where each text's tables end
    order: Ints  # the texts, as they are visited
    table_size: Ints
    table_topic: Ints
    topic_words: Ints  # shape (room for topics, words)
    topic_size: Ints
    topic_tables: Ints  # 0 for a topic that is not in use
    top: Ints  # one number: no topic from here on is in use
    concentrations: Floats  # at ALPHA and GAMMA
    stream: Array  # the state of the random numbers


class Constants(NamedTuple):
    """The prior, functions of counts worked out beforehand, and room for working."""

    eta: float
    shape: float  # of the concentrations' Gamma prior, whose scale is 1
    ceiling: Floats  # for each word, the most probability that a topic can give it
    inverse: Floats  # 1 / (n + V eta)
    log_gamma_word: Floats  # of n + eta, less that of eta
    log_gamma_topic: Floats  # of n + V eta, less that of V eta
    log_gamma: Floats  # of n
    weights: Floats  # for each table
    topic_weights: Floats
    tally: Ints  # for each word; all 0 between moves
    listed: Ints  # a table's distinct words
    uses: Ints  # and how often it has each


@lean_kernel
def sample(
    s: Seating, c: Constants, first: int, seed: int, resample: bool, trace: Floats, mode: Array, best: float
) -> float:
    """Iterations from `first`, one for each place in `trace`; iteration 0 only seats the tokens.

    Whenever the log probability beats `best`, the words and their topics are copied to `mode`.
    """
    np.random.seed(seed)
    by_lengths = _log_seating_norm(s)
    for step in range(len(trace)):
        if (first + step) % SHUFFLE_EVERY == 0:
            _shuffle(s)
        for text in s.order:
            if first + step == 0:
                _seat_tokens(s, c, text)
            else:
                _move_tokens(s, c, text)
            _close_tables(s, text)
            for table in range(s.starts[text], s.ends[text]):
                _move_table(s, c, text, table)
        while s.top[0] > 0 and s.topic_tables[s.top[0] - 1] == 0:
            s.top[0] -= 1
        if resample:
            _resample(s, c)
            by_lengths = _log_seating_norm(s)
            for value in s.concentrations:
                by_lengths += (c.shape - 1) * math.log(value) - value - math.lgamma(c.shape)
        trace[step] = by_lengths + _log_probability(s, c)
        if trace[step] > best:
            best = trace[step]
            for token in range(len(s.words)):
                mode[0, token], mode[1, token] = s.words[token], s.table_topic[s.seats[token]]
    return best


@lean_kernel
def _seat_tokens(s: Seating, c: Constants, text: int) -> None:
    for token in range(s.starts[text], s.starts[text + 1]):
        _seat(s, token, _draw_table(s, c, text, s.words[token], uniform(s.stream)))


@lean_kernel
def _move_tokens(s: Seating, c: Constants, text: int) -> None:
    """Nearly every token stays where it is, which can be seen without touching the counts."""
    start, alpha = s.starts[text], s.concentrations[ALPHA]
    for token in range(start, s.starts[text + 1]):
        word, table = s.words[token], s.seats[token]
        own = s.table_topic[table]
        total = alpha * c.ceiling[word]
        for other in range(start, s.ends[text]):
            topic = s.table_topic[other]
            out = topic == own
            fit = (s.topic_words[topic, word] - out + c.eta) * c.inverse[np.uintp(s.topic_size[topic] - out)]
            c.weights[other] = (s.table_size[other] - (other == table)) * fit
            total += c.weights[other]
        draw = uniform(s.stream) * total - c.weights[table]
        if draw >= 0:
            _leave(s, c, text, token, draw)


@lean_kernel
def _leave(s: Seating, c: Constants, text: int, token: int, draw: float) -> None:
    word, table = s.words[token], s.seats[token]
    topic = s.table_topic[table]
    s.table_size[table] -= 1
    s.topic_words[topic, word] -= 1
    s.topic_size[topic] -= 1
    s.topic_tables[topic] -= s.table_size[table] == 0
    for other in range(s.starts[text], s.ends[text]):
        if other != table:
            draw -= c.weights[other]
            if draw < 0:
                _seat(s, token, other)
                return
    if draw < s.concentrations[ALPHA] * _weigh_topics(s, c, word):
        _seat(s, token, _open_table(s, text, _draw_topic(s, c)))
    else:
        _seat(s, token, _draw_table(s, c, text, word, uniform(s.stream)))


@lean_kernel
def _draw_table(s: Seating, c: Constants, text: int, word: int, draw: float) -> int:
    total = s.concentrations[ALPHA] * _weigh_topics(s, c, word)
    for table in range(s.starts[text], s.ends[text]):
        topic = s.table_topic[table]
        c.weights[table] = (
            s.table_size[table] * (s.topic_words[topic, word] + c.eta) * c.inverse[s.topic_size[topic]]
        )
        total += c.weights[table]
    draw *= total
    for table in range(s.starts[text], s.ends[text]):
        draw -= c.weights[table]
        if draw < 0:
            return np.intp(table)
    return _open_table(s, text, _draw_topic(s, c))


@lean_kernel
def _seat(s: Seating, token: int, table: int) -> None:
    topic = s.table_topic[table]
    s.seats[token] = table
    s.table_size[table] += 1
    s.topic_words[topic, s.words[token]] += 1
    s.topic_size[topic] += 1


@lean_kernel
def _weigh_topics(s: Seating, c: Constants, word: int) -> float:
    """Each topic's weight for a new table, and last a new topic's. Returns the word's probability there."""
    total, tables, gamma = 0.0, 0, s.concentrations[GAMMA]
    for topic in range(s.top[0]):
        tables += s.topic_tables[topic]
        total += s.topic_tables[topic] * (s.topic_words[topic, word] + c.eta) * c.inverse[s.topic_size[topic]]
        c.topic_weights[topic] = total
    total += gamma / len(c.tally)
    c.topic_weights[s.top[0]] = total
    return total / (tables + gamma)


@lean_kernel
def _draw_topic(s: Seating, c: Constants) -> int:
    """By the running totals in `topic_weights`."""
    top = np.intp(s.top[0])
    draw = uniform(s.stream) * c.topic_weights[top]
    for topic in range(top):
        if draw < c.topic_weights[topic]:
            return topic
    for topic in range(top):
        if s.topic_tables[topic] == 0:
            return topic
    if top == len(s.topic_size):
        raise OverflowError
    s.top[0] += 1
    return top


@lean_kernel
def _open_table(s: Seating, text: int, topic: int) -> int:
    table = np.intp(s.starts[text])
    while s.table_size[table] > 0:
        table += 1
    s.ends[text] = max(s.ends[text], table + 1)
    s.table_topic[table] = topic
    s.topic_tables[topic] += 1
    return table


@lean_kernel
def _close_tables(s: Seating, text: int) -> None:
    """Move the last table into each empty one."""
    for table in range(np.intp(s.ends[text]) - 1, np.intp(s.starts[text]) - 1, -1):
        if s.table_size[table] == 0:
            last = s.ends[text] - 1
            s.ends[text] = last
            s.table_size[table], s.table_topic[table] = s.table_size[last], s.table_topic[last]
            s.table_size[last] = 0
            for token in range(s.starts[text], s.starts[text + 1]):
                if s.seats[token] == last:
                    s.seats[token] = table


@lean_kernel
def _move_table(s: Seating, c: Constants, text: int, table: int) -> None:
    distinct = np.uintp(0)
    for token in range(s.starts[text], s.starts[text + 1]):  # no branch here: it could not be predicted
        word, here = s.words[token], s.seats[token] == table
        c.listed[distinct] = word
        distinct += np.uintp(here & (c.tally[word] == 0))
        c.tally[word] += here
    size, top, own = s.table_size[table], s.top[0], s.table_topic[table]
    s.topic_tables[own] -= 1
    s.topic_size[own] -= size
    highest = math.log(s.concentrations[GAMMA]) - c.log_gamma_topic[size]
    for place in range(distinct):
        word = c.listed[place]
        c.uses[place] = c.tally[word]
        highest += c.log_gamma_word[c.tally[word]]
        s.topic_words[own, word] -= c.tally[word]
        c.tally[word] = 0
    c.topic_weights[top] = highest
    for topic in range(top):
        fit = -math.inf
        if s.topic_tables[topic] > 0:
            fit = c.log_gamma_topic[s.topic_size[topic]] - c.log_gamma_topic[s.topic_size[topic] + size]
            for place in range(distinct):
                count = s.topic_words[topic, c.listed[place]]
                fit += c.log_gamma_word[count + c.uses[place]] - c.log_gamma_word[count]
        c.topic_weights[topic] = fit
        highest = max(highest, fit)
    total = 0.0
    for topic in range(top):
        total += s.topic_tables[topic] * math.exp(c.topic_weights[topic] - highest)
        c.topic_weights[topic] = total
    c.topic_weights[top] = total + math.exp(c.topic_weights[top] - highest)

    new = np.uintp(_draw_topic(s, c))
    s.table_topic[table] = new
    s.topic_tables[new] += 1
    s.topic_size[new] += size
    for place in range(distinct):
        s.topic_words[new, c.listed[place]] += c.uses[place]


@lean_kernel
def _shuffle(s: Seating) -> None:
    for text in range(len(s.order)):
        other = int(uniform(s.stream) * (text + 1))
        s.order[text], s.order[other] = s.order[other], s.order[text]
        start = s.starts[text]
        for token in range(start, s.starts[text + 1]):
            other = int(start + uniform(s.stream) * (token - start + 1))
            s.words[token], s.words[other] = s.words[other], s.words[token]
            s.seats[token], s.seats[other] = s.seats[other], s.seats[token]


@lean_kernel
def _log_seating_norm(s: Seating) -> float:
    """The part of the log probability that changes only with alpha."""
    total, alpha = 0.0, s.concentrations[ALPHA]
    for text in range(len(s.order)):
        total += math.lgamma(alpha) - math.lgamma(s.starts[text + 1] - s.starts[text] + alpha)
    return total


@lean_kernel
def _log_probability(s: Seating, c: Constants) -> float:
    total, tables, gamma = 0.0, 0, s.concentrations[GAMMA]
    for text in range(len(s.order)):
        for table in range(s.starts[text], s.ends[text]):
            total += c.log_gamma[s.table_size[table]]
    for topic in range(s.top[0]):
        if s.topic_tables[topic] > 0:
            tables += s.topic_tables[topic]
            total += (
                math.log(gamma) + c.log_gamma[s.topic_tables[topic]] - c.log_gamma_topic[s.topic_size[topic]]
            )
            for word in range(len(c.tally)):
                total += c.log_gamma_word[s.topic_words[topic, word]]
    return (
        total + tables * math.log(s.concentrations[ALPHA]) + math.lgamma(gamma) - math.lgamma(tables + gamma)
    )


@lean_kernel
def _resample(s: Seating, c: Constants) -> None:
    """Escobar and West's step for gamma, and Teh et al.'s for alpha."""
    tables = topics = 0
    for topic in range(s.top[0]):
        tables += s.topic_tables[topic]
        topics += s.topic_tables[topic] > 0
    rate = 1 - math.log(np.random.beta(s.concentrations[GAMMA] + 1, tables))
    shape = c.shape + topics - 1
    shape += np.random.random() * (shape + tables * rate) < shape
    s.concentrations[GAMMA] = max(np.random.gamma(shape, 1 / rate), 1e-100)
    for _ in range(20):
        shape, rate, alpha = c.shape + tables, 1.0, s.concentrations[ALPHA]
        for text in range(len(s.order)):
            length = s.starts[text + 1] - s.starts[text]
            if length > 0:
                rate -= math.log(np.random.beta(alpha + 1, length))
                shape -= np.random.random() * (length + alpha) < length
        s.concentrations[ALPHA] = max(np.random.gamma(shape, 1 / rate), 1e-100)
