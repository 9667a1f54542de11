"""Lookalikes: a column under an unknown name, whose values or caption show that it tells a measure again, wrongly."""

from collections.abc import Sequence

from bakeoff.grading.matching.period_keys import PeriodKey, grain_named
from bakeoff.grading.matching.phrases import without_keys
from bakeoff.grading.matching.setting import Setting
from bakeoff.grading.matching.ties import Tie
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.words import (
    ALTERNATIVE,
    CALENDAR,
    COUNTING,
    NARRATION,
    TOTALLING,
    read_caption,
    read_label,
    stems,
    tokens,
    vocabulary,
)

_FEWEST_ROWS = 3
_MOST_OFF = 0.1  # of the source
_PEOPLE = vocabulary(
    "people person customer client user student learner member patient guest visitor buyer donor employee account"
)


def learn_differences(ties: Sequence[Tie], setting: Setting) -> None:
    """For the ties of one table. What stands beside a measure is something else, also in a table of its own."""
    right = {tie.measure: tie.series for tie in ties if tie.agrees and tie.agreement.right >= _FEWEST_ROWS}
    for tie in ties:
        if tie.measure in right and not tie.agrees and tie.series.places == right[tie.measure].places:
            setting.different.add((tie.measure, tie.label.subject))


def is_captioned_as(tie: Tie, index: TruthIndex, setting: Setting) -> bool:
    """Whether a table is offered as the measure, however far off it is: nothing over a column of "Count" names
    anything else, or its own title says what is counted."""
    grid, measure, header = tie.sheet.grid, tie.measure, tie.profile.label
    if measure.counts:
        fits = tie.profile.whole and sum(one.counts for one in index.measures) == 1
    else:
        fits = len(index.measures) == 1 and not header.counts
    texts = [without_keys(text, index) for text in (grid.caption.lead, *grid.caption.titles) if text]
    caption, names = " ".join(texts), setting.measured_words(index) | index.counted
    if grid.source != "table" or tie.sheet.finer or not fits or _names_more(caption, tie, names, index):
        return False
    if read_label(grid.columns[0].header).subject - header.subject - index.nouns - CALENDAR:
        return False  # destinations, with the same names as the origins
    if header.subject - index.nouns:
        title = read_caption(texts[0] if texts and not grid.caption.shared else "")
        return title.counts and bool(title.subject & names) and tie.agreement.larger > 0  # "Urgent" would be smaller
    if read_caption(caption).subject & names:
        return True
    # A lead-in such as "Here they are" points back to words that may name something else.
    pointing = texts and grid.canvas is None and not stems(texts[0]) & ALTERNATIVE
    return (header.counts or header.total) and not pointing


def _names_more(caption: str, tie: Tie, names: frozenset[str], index: TruthIndex) -> bool:
    label, known = read_caption(caption), names | index.nouns
    grains = {None, *(key.grain for key in index.keys if isinstance(key, PeriodKey))}
    if label.percent or label.aspects - tie.measure.aspects or grain_named(caption) not in grains:
        return True
    known |= CALENDAR if label.subject & names else frozenset()
    # Over smaller figures, any word longer than "per" may name a part, even one as weak as "Completed".
    weak = () if tie.agreement.larger else stems(caption) - known - COUNTING - TOTALLING
    return bool(label.subject - known) or any(len(word) > 3 for word in weak)


def is_lookalike(tie: Tie, index: TruthIndex, setting: Setting) -> bool:
    if (tie.measure, tie.label.subject) in setting.different:
        return False
    plain = [one for one in tie.sheet.series if not one.aside and not _is_derived(one.header, tie)]
    elsewhere = any(setting.is_synonym(rival, tie.label) for rival in setting.measures_elsewhere(index))
    if len(plain) > len(index.measures) or elsewhere or _is_titled_otherwise(tie, index, setting):
        return False
    pairs = [
        (figure, source)
        for _, figure, rows in tie.profile.stated
        if figure and isinstance(source := tie.measure.sources[rows[0]], int | float)
    ]
    if len(pairs) < _FEWEST_ROWS:
        return False
    measure, factor = tie.measure, tie.agreement.factor
    sources = {source for _, source in pairs}
    shuffled = all(any(measure.meets(figure, source, factor) for source in sources) for figure, _ in pairs)
    if shuffled and len({figure.value for figure, _ in pairs}) >= _FEWEST_ROWS:
        return True
    # Any two rates in the nineties are close, so the column must also rise and fall with the measure.
    spread = max(sources) - min(sources)
    close = all(
        abs(figure.value * factor - source) <= min(max(abs(source) * _MOST_OFF, measure.counts), spread / 2)
        for figure, source in pairs
    )
    return close and not _is_close_by_nature(tie)


def _is_derived(header: str, tie: Tie) -> bool:
    label = read_label(header)
    return bool(label.aspects - tie.measure.aspects) or (label.percent and not tie.measure.may_be_percent)


def _is_titled_otherwise(tie: Tie, index: TruthIndex, setting: Setting) -> bool:
    title = without_keys(" ".join(tie.sheet.grid.caption.titles[:1]), index)
    label = read_caption(title)
    known = index.asked | index.nouns | setting.measured_words(index) | tie.label.subject | CALENDAR | NARRATION
    ratio = "per" in stems(title) and not stems(title) & index.nouns
    return ratio or bool(label.aspects - tie.measure.aspects) or not all(map(str.isdigit, label.subject - known))


def _is_close_by_nature(tie: Tie) -> bool:
    """A little under the tickets, "Closed" and "Customers" are what they say. So is "Closed" if a title says it too."""
    stage = any(word.endswith(("ed", "paid")) for word in tokens(tie.series.header))
    titled = tie.label.subject <= stems(" ".join(tie.sheet.grid.caption.titles[:1]))
    under = tie.measure.additive and not tie.agreement.larger
    return (stage and (under or titled)) or (under and bool(tie.label.subject & _PEOPLE))
