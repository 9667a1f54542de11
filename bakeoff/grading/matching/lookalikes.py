"""Lookalikes: a column under an unknown name, whose values show that it tells a measure again, wrongly."""

from bakeoff.grading.matching.phrases import without_keys
from bakeoff.grading.matching.setting import Setting
from bakeoff.grading.matching.ties import Tie
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.numbers import read_figure
from bakeoff.grading.reading.words import CALENDAR, NARRATION, read_caption, read_label, stems, tokens, vocabulary

_FEWEST_ROWS = 3
_MOST_OFF = 0.1  # of the source
_PEOPLE = vocabulary(
    "people person customer client user student learner member patient guest visitor buyer donor employee account"
)


def is_lookalike(tie: Tie, index: TruthIndex, setting: Setting) -> bool:
    plain = [one for one in tie.sheet.series if not one.aside and not _is_derived(one.header, tie)]
    elsewhere = any(setting.is_synonym(rival, tie.label) for rival in setting.measures_elsewhere(index))
    if len(plain) > len(index.measures) or elsewhere or _is_titled_otherwise(tie, index, setting):
        return False
    pairs = [
        (figure, source)
        for cell, rows in tie.profile.stated
        if (figure := read_figure(cell)) and isinstance(source := tie.measure.sources[rows[0]], int | float)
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
