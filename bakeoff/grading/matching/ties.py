"""Ties: each series beside each measure, and how its header stands to the measure's name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from bakeoff.grading.matching.agreement import Agreement, Profile
from bakeoff.grading.matching.measures import Measure, NameMeasure
from bakeoff.grading.matching.period_keys import PeriodKey, grain_named
from bakeoff.grading.matching.phrases import without_keys
from bakeoff.grading.matching.series import Series, Sheet
from bakeoff.grading.matching.setting import Setting
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.words import CALENDAR, NARRATION, UNITS, Label, read_caption, stems, vocabulary

_NET, _BEFORE = vocabulary("net after"), vocabulary("before")
_EXCLUSIVE = ({"average", "median", "minimum", "maximum"}, {"gross", "net"})


class Naming(IntEnum):
    """How a header stands to a measure's name."""

    CONFLICTING = 0  # "Minimum score" for average_score
    ANOTHER = 1  # "Cumulative orders" for orders
    UNRELATED = 2  # "Evaluations" for submissions: only the values can tell
    PARTLY = 3  # "Revenue" or "Total" for net_revenue
    EXACTLY = 4


@dataclass(eq=False)
class Tie:
    sheet: Sheet
    profile: Profile
    measure: Measure
    agreement: Agreement
    label: Label  # the header's, or the title's when the header says nothing
    naming: Naming = Naming.UNRELATED

    @property
    def series(self) -> Series:
        return self.profile.series

    @property
    def agrees(self) -> bool:
        return self.agreement.share == 1


def conflicts(label: Label, measure: Measure) -> bool:
    own = measure.label.aspects
    if "average" in label.aspects - measure.aspects and measure.is_total:
        return True
    return any(label.aspects & group and own & group and not label.aspects & own & group for group in _EXCLUSIVE)


def possible_ties(sheets: Sequence[Sheet], index: TruthIndex) -> list[Tie]:
    ties = []
    for sheet in sheets:
        for profile in map(Profile, sheet.series):
            label = _label(profile, sheet, index)
            measures = [one for one in index.measures if profile.figures or isinstance(one, NameMeasure)]
            ties += [Tie(sheet, profile, measure, profile.agreement(measure), label) for measure in measures]
    return ties


def learn_synonyms(ties: Sequence[Tie], index: TruthIndex, setting: Setting) -> None:
    """Agreement is pooled over a header's series, so that one line's coincidence teaches nothing."""
    pooled = defaultdict(list)
    for tie in ties:
        if tie.label.subject - CALENDAR and not tie.series.part:
            pooled[tie.measure, tie.label._replace(counts=False, percent=False, total=False)].append(tie)
    best = {(id(tie.sheet), tie.measure): tie.agreement.right for tie in sorted(ties, key=lambda t: t.agreement.right)}
    for (measure, label), alike in pooled.items():
        right, compared = sum(tie.agreement.right for tie in alike), sum(tie.agreement.compared for tie in alike)
        wins = any(tie.agreement.right == best[id(tie.sheet), measure] and tie.agreement.right for tie in alike)
        full = any(tie.agrees and tie.agreement.right >= min(index.size, 3) for tie in alike)
        taken = any(label.subject - CALENDAR <= other.label.subject for other in index.measures if other is not measure)
        if wins and not taken and (full or (right >= 2 and 3 * right >= 2 * compared)):
            setting.learn(measure, label)


def _label(profile: Profile, sheet: Sheet, index: TruthIndex) -> Label:
    label = profile.label
    own = label._replace(subject=label.subject - CALENDAR - _key_nouns(index))
    if own.subject or own.aspects or profile.series.aside:
        return own
    caption = sheet.grid.caption
    title = read_caption(without_keys(caption.titles[0] if caption.titles else caption.lead, index))
    subject = frozenset(word for word in title.subject - CALENDAR - _key_nouns(index) if not word.isdigit())
    if sum(not one.aside for one in sheet.series) > 1 and len(index.measures) > 1:
        return own  # the title is about them all
    return own._replace(subject=subject, aspects=title.aspects - {"rank", "maximum", "minimum"})


def _key_nouns(index: TruthIndex) -> frozenset[str]:
    return index.nouns.difference(*(measure.label.subject for measure in index.measures))


def naming_of(tie: Tie, index: TruthIndex, setting: Setting) -> Naming:
    label, measure = tie.label, tie.measure
    same = tie.profile.label._replace(percent=False) == measure.label._replace(percent=False)
    worded = label.subject or stems(tie.series.header) == stems(measure.name)
    if same and worded and tie.series.header and not (tie.profile.unit and is_another_kind(tie)):
        return Naming.EXACTLY
    net = bool(_NET & index.asked or "net" in measure.aspects)
    gross = net and _BEFORE & tie.profile.label.subject - index.asked
    summed = index.size > 1 and "total" in stems(tie.series.header) and not label.aspects and measure.is_average
    if conflicts(label, measure) or _is_in_another_unit(tie) or gross or summed:
        return Naming.CONFLICTING
    if is_another_kind(tie) or _is_of_another_grain(tie, index):
        return Naming.ANOTHER
    if setting.is_synonym(measure, label) and tie.profile.label.subject:
        return Naming.EXACTLY
    if label.aspects - measure.aspects - ({"net"} if net else set()) or setting.names_a_part(tie.series.header, index):
        return Naming.ANOTHER
    subject = measure.label.subject - CALENDAR
    headed = bool(tie.profile.label.subject)
    plainly = label.subject == subject or (label.subject == subject - UNITS and len(label.subject | label.aspects) > 1)
    if label.subject and plainly and label.aspects >= measure.label.aspects and headed:
        return Naming.EXACTLY
    if names_what_is_counted(tie, index) and subject <= NARRATION and not measure.aspects:
        return Naming.EXACTLY  # the truth's `n` or `count_star()` is no name
    shared = label.subject & (subject | setting.measured_words(index) if len(index.measures) == 1 else subject)
    if (shared or not label.subject) and label.subject - shared <= index.asked | _NET:
        return Naming.PARTLY
    if "net" in label.aspects & measure.aspects and len(index.measures) == 1:
        return Naming.PARTLY
    return Naming.PARTLY if not headed and setting.is_synonym(measure, label) else Naming.UNRELATED


def names_what_is_counted(tie: Tie, index: TruthIndex) -> bool:
    """Whether a header is the question's own word for a count that the truth calls something else."""
    return (
        bool(index.counted) and tie.profile.label.subject == index.counted and tie.measure.counts and tie.profile.whole
    )


def _is_of_another_grain(tie: Tie, index: TruthIndex) -> bool:
    """As "Calls per day" is, beside a month's calls."""
    grain = grain_named(tie.series.header)
    own = {grain_named(tie.measure.name), *(key.grain for key in index.keys if isinstance(key, PeriodKey))}
    return bool(grain) and grain not in own and tie.measure.additive and not tie.agreement.mostly_near


def _is_in_another_unit(tie: Tie) -> bool:
    """Minutes do not state seconds, nor does a percentage state a count, even with the very same digits."""
    share = tie.profile.unit == "percent" and tie.measure.counts and tie.measure.is_total
    return share or tie.measure.is_timed_otherwise(tie.series.header)


def is_another_kind(tie: Tie) -> bool:
    """A percentage is not an amount, money is not a count, and a count is not a sum of cents."""
    profile, measure = tie.profile, tie.measure
    if profile.unit == "percent":
        return not measure.may_be_percent
    if profile.unit == "money":
        return measure.counts or measure.is_rate
    return profile.whole and not measure.whole and not tie.agreement.mostly_near and not tie.agreement.right
