"""Warnings about what can pass for style."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from samehand.core.arrays import Ints
from samehand.core.corpus import WHOLE, Corpus
from samehand.core.errors import counted, name_some
from samehand.corpus.languages import LANGUAGES, count_common_words, main_script

SAMPLE = 2000  # texts that are looked at, of a larger collection
GLANCE, LOOK = 300, 3000  # characters: first of every text, then of one that seems out of place

_TYPOGRAPHY = {
    "quotation marks": {"„low“": "„", "«angled»": "«", "“curly”": "“", '"straight"': '"'},
    "apostrophes": {"curly ’": "’", "straight '": "'"},
    "dashes": {"—": "—", "–": "–", "--": "--", "a spaced hyphen": " - "},
}
_GARBLED = "\ufffd|â€|[ÃÎÐ][\xa1-\xbf]"  # as UTF-8 looks after a trip through cp1252


def collection_warnings(corpus: Corpus) -> list[str]:
    """What is worth knowing before any grouping."""
    sample = _sample(corpus)
    return [*_mixed_languages(corpus, sample), *_garbled(corpus, sample)]


def grouping_warnings(corpus: Corpus, labels: Ints) -> list[str]:
    """What is worth knowing about these groups."""
    groups = labels.tolist()
    return [*_changes_of_hand(corpus, groups), *_storage(corpus, groups), *_typography(corpus, groups)]


def _sample(corpus: Corpus) -> list[int]:
    """Chosen by content, so that order and names do not matter."""
    if len(corpus) <= SAMPLE:
        return list(range(len(corpus)))
    last = f"{16**8 * SAMPLE // len(corpus):08x}"
    return [position for position, digest in enumerate(corpus.hashes) if digest < last]


def _mixed_languages(corpus: Corpus, sample: Sequence[int]) -> list[str]:
    glances = {position: _language(corpus.texts[position][:GLANCE]) for position in sample}
    counts = Counter(filter(None, glances.values()))
    if len(counts) < 2:
        return []
    usual = min(counts, key=lambda name: (name.endswith("script"), -counts[name], name))
    others = defaultdict(list)
    for position, glance in glances.items():
        if glance not in (None, usual):
            text = corpus.texts[position]
            middle = max(0, len(text) - LOOK) // 2
            if (language := _language(text[middle : middle + LOOK], usual)) not in (None, usual):
                others[language].append(corpus.ids[position])
    if sum(map(len, others.values())) <= 0.01 * len(sample) * (len(sample) > 300):
        return []
    listed = "; ".join(f"{name} ({name_some(ids, 4)})" for name, ids in others.items())
    return [
        f"The collection seems to mix languages: {usual}, and also {listed}. Texts group by language "
        "before they group by author, so run each language apart."
    ]


def _language(text: str, presumed: str | None = None) -> str | None:
    """Named only where it is plain, and plainly not the `presumed` one."""
    script = main_script(text)
    if script not in ("Latin", "Cyrillic"):
        return script
    words = count_common_words(text, shortest=2)  # single letters are also chat's abbreviations
    best = min(words, key=lambda name: (-words[name], name), default="")
    if words[best] >= (max(5, 1.8 * words[presumed] + 2) if presumed else 3):
        return best
    # A short text with few common words may still be in another script than the rest.
    foreign = presumed is None or (script == "Latin") != _is_in_latin_script(presumed)
    return f"a language in {script} script" if foreign and not words[presumed or ""] else None


def _is_in_latin_script(language: str) -> bool:
    return LANGUAGES[language].is_latin if language in LANGUAGES else "Latin" in language


def _garbled(corpus: Corpus, sample: Sequence[int]) -> list[str]:
    def is_garbled(text: str) -> bool:
        return any(sign in text for sign in "\ufffdâÃÎÐ") and len(re.findall(_GARBLED, text)) >= 2

    garbled = [corpus.ids[position] for position in sample if is_garbled(corpus.texts[position][:LOOK])]
    if len(garbled) <= 0.01 * len(sample) * (len(sample) > 300):
        return []
    return [
        f"Letters such as Ã© or \ufffd show that {counted(len(garbled), 'text')} went through a wrong "
        f"encoding before now: {name_some(garbled)}. The damage can pass for style: find better copies."
    ]


def _changes_of_hand(corpus: Corpus, groups: Sequence[int]) -> list[str]:
    works = defaultdict(list)
    for work, group in zip(corpus.metadata.get(WHOLE, ()), groups, strict=False):
        works[work].append(group)
    mixed = {work: parts for work, parts in works.items() if len(set(parts)) > 1}
    sizes = Counter(groups)
    warnings = [
        f"The parts of {work} are not all in one group: {name_some(_runs(parts, sizes), 12)}. "
        "That may be a change of hand, or only of subject or voice."
        for work, parts in list(mixed.items())[:10]
    ]
    if len(mixed) > 10:
        warnings.append(f"The parts of these are not in one group either: {name_some(list(mixed)[10:])}.")
    return warnings


def _runs(parts: Sequence[int], sizes: Mapping[int, int]) -> Iterable[str]:
    places = [f"in group {group}" if sizes[group] > 1 else "alone" for group in parts]
    starts = [n for n, place in enumerate(places) if n == 0 or place != places[n - 1]]
    for start, end in zip(starts, [*starts[1:], len(places)], strict=True):
        yield f"#{start + 1}{f' to #{end}' if end > start + 1 else ''} {places[start]}"


def _storage(corpus: Corpus, groups: Sequence[int]) -> list[str]:
    for what, kinds in (("file format", corpus.formats), ("encoding", corpus.encodings)):
        if len(set(kinds)) > 1 and _follow(
            [pair for pair in zip(groups, kinds, strict=True) if pair[1]], 0.3
        ):
            return [
                f"The groups follow the {what} ({name_some(sorted(set(kinds) - {''}))}). They may show where "
                "the texts came from, not who wrote them. Look for leftovers with 'samehand inspect'."
            ]
    return []


def _typography(corpus: Corpus, groups: Sequence[int]) -> list[str]:
    sample = _sample(corpus)
    sizes = Counter(groups[position] for position in sample)
    # Writers do differ in these habits. The trap is a few large groups that one habit explains.
    if sum(size**2 for size in sizes.values()) < len(sample) ** 2 / 12:
        return []
    for what, styles in _TYPOGRAPHY.items():
        used = [(groups[position], _style(corpus.texts[position][:LOOK], styles)) for position in sample]
        used = [pair for pair in used if pair[1]]
        if len(used) >= 0.7 * len(sample) and _follow(used, 0.6):
            return [
                f"The groups follow the typography: they part where the {what} differ "
                f"({name_some(sorted({style for _, style in used}))}). If printers or programs set those, "
                "not the writers, run again with --normalise-typography."
            ]
    return []


def _style(text: str, styles: Mapping[str, str]) -> str:
    return max(
        (style for style in styles if styles[style] in text), key=lambda s: text.count(styles[s]), default=""
    )


def _follow(pairs: Sequence[tuple[int, Hashable]], least_gathered: float) -> bool:
    """Whether groups keep to one kind far beyond chance, and gather that share of each kind's pairs."""

    def count_pairs(values: Iterable[Hashable]) -> int:
        return sum(count * (count - 1) // 2 for count in Counter(values).values())

    both = count_pairs(pairs)
    grouped, alike = count_pairs(group for group, _ in pairs), count_pairs(kind for _, kind in pairs)
    if both < 6:
        return False
    chance = alike / (len(pairs) * (len(pairs) - 1) / 2)
    return chance < 0.75 and both / grouped >= chance + 0.85 * (1 - chance) and both / alike >= least_gathered
