"""Tying: which series state which measure, by their headers and their values together."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum

from bakeoff.grading.matching.agreement import Agreement, Profile
from bakeoff.grading.matching.measures import Measure, NameMeasure
from bakeoff.grading.matching.phrases import carve
from bakeoff.grading.matching.series import Series, Sheet
from bakeoff.grading.matching.setting import Setting
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.words import CALENDAR, UNITS, Label, read_label, stems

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
        taken = any(label.subject & other.label.subject for other in index.measures if other is not measure)
        if wins and not taken and (full or (right >= 2 and 3 * right >= 2 * compared)):
            setting.learn(measure, label)


def choose_ties(ties: Sequence[Tie], index: TruthIndex, setting: Setting, said: Collection[Measure]) -> list[Tie]:
    """`said` holds the measures that a sentence already states rightly."""
    by_series = defaultdict(list)
    for tie in ties:
        tie.naming = _naming(tie, index, setting)
        by_series[id(tie.series)].append(tie)
    open_ties = [tie for tie in ties if not _is_spoken_for(tie, by_series[id(tie.series)], index)]
    open_ties = _without_swaps(open_ties)
    answered = {*said, *(tie.measure for tie in open_ties if tie.agrees and tie.agreement.right >= min(index.size, 2))}
    by_sheet = defaultdict(list)
    for tie in open_ties:
        if _holds(tie, tie.measure in answered, index, setting):
            by_sheet[id(tie.sheet)].append(tie)
    return [tie for found in by_sheet.values() for tie in _assign(found, index)]


def _label(profile: Profile, sheet: Sheet, index: TruthIndex) -> Label:
    label = profile.label
    own = label._replace(subject=label.subject - CALENDAR - _key_nouns(index))
    if own.subject or own.aspects or profile.series.aside:
        return own
    caption = sheet.grid.caption
    title = read_label(carve(caption.titles[0] if caption.titles else caption.lead, index.keys).rest)
    subject = frozenset(word for word in title.subject - CALENDAR - _key_nouns(index) if not word.isdigit())
    if sum(not one.aside for one in sheet.series) > 1 and len(index.measures) > 1:
        return own  # the title is about them all
    return own._replace(subject=subject, aspects=title.aspects - {"rank", "maximum", "minimum"})


def _key_nouns(index: TruthIndex) -> frozenset[str]:
    return index.nouns.difference(*(measure.label.subject for measure in index.measures))


def _naming(tie: Tie, index: TruthIndex, setting: Setting) -> Naming:
    label, measure = tie.label, tie.measure
    same = tie.profile.label._replace(percent=False) == measure.label._replace(percent=False)
    worded = label.subject or stems(tie.series.header) == stems(measure.name)
    if same and worded and tie.series.header and not (tie.profile.unit and _is_another_kind(tie)):
        return Naming.EXACTLY
    if conflicts(label, measure):
        return Naming.CONFLICTING
    if _is_another_kind(tie):
        return Naming.ANOTHER
    if setting.is_synonym(measure, label) and tie.profile.label.subject:
        return Naming.EXACTLY
    if label.aspects - measure.aspects or setting.names_a_part(tie.series.header, index):
        return Naming.ANOTHER
    subject = measure.label.subject - CALENDAR
    headed = bool(tie.profile.label.subject)
    plainly = label.subject == subject or (label.subject == subject - UNITS and len(label.subject | label.aspects) > 1)
    if label.subject and plainly and label.aspects >= measure.label.aspects and headed:
        return Naming.EXACTLY
    shared = label.subject & (subject | setting.measured_words(index) if len(index.measures) == 1 else subject)
    if (shared or not label.subject) and label.subject - shared <= index.asked:
        return Naming.PARTLY
    return Naming.PARTLY if not headed and setting.is_synonym(measure, label) else Naming.UNRELATED


def _is_another_kind(tie: Tie) -> bool:
    """A percentage is not an amount, money is not a count, and a count is not a sum of cents."""
    profile, measure = tie.profile, tie.measure
    if profile.unit == "percent":
        return not measure.may_be_percent
    if profile.unit == "money":
        return measure.counts or measure.is_rate
    return profile.whole and not measure.whole and not tie.agreement.mostly_near and not tie.agreement.right


def _is_spoken_for(tie: Tie, same_series: Sequence[Tie], index: TruthIndex) -> bool:
    if tie.naming is Naming.CONFLICTING:
        return True
    if tie.series.part:  # it states the whole only if it is the whole
        covered = {row for place in tie.series.places for row in place.rows}
        return not (tie.agrees and len(covered) == index.size > 1)
    return tie.naming is not Naming.EXACTLY and any(other.naming is Naming.EXACTLY for other in same_series)


def _without_swaps(ties: list[Tie]) -> list[Tie]:
    """Two columns that each hold the values of the measure that the other's header names are both wrong."""
    crossed = [tie for tie in ties if tie.agrees and not _shares_words(tie)]
    named = {(id(tie.series), tie.measure) for tie in ties if _shares_words(tie) and not tie.agrees}
    swapped = {
        one
        for one in crossed[:200]
        for other in crossed[:200]
        if (id(one.series), other.measure) in named and (id(other.series), one.measure) in named
    }
    return [tie for tie in ties if tie not in swapped]


def _shares_words(tie: Tie) -> bool:
    return bool(tie.label.subject & tie.measure.label.subject or tie.label.aspects & tie.measure.label.aspects)


def _holds(tie: Tie, answered: bool, index: TruthIndex, setting: Setting) -> bool:
    """`answered`: another series has this measure right, so this one needs more to be called a wrong one."""
    agreement, share = tie.agreement, tie.agreement.share
    if tie.agrees:
        return tie.naming > Naming.ANOTHER or agreement.right >= min(index.size, 3) or not answered
    if tie.series.aside:
        return share >= 0.5 and not answered
    if tie.naming is Naming.EXACTLY:
        return True
    if tie.naming is Naming.ANOTHER:
        return share > 0.5 and not answered
    rivals = setting.measures_elsewhere(index)
    if share < 0.5 and any(tie.label.subject == rival.label.subject != tie.measure.label.subject for rival in rivals):
        return False
    if tie.naming is Naming.PARTLY:
        unnamed = not (tie.label.subject or tie.label.aspects) and len(index.measures) > 1
        fits = tie.measure.counts and tie.label.counts if unnamed else True
        return share >= 0.5 or agreement.mostly_near or (fits and (not answered or not agreement.compared))
    asked = tie.label.subject <= index.asked
    if share >= 0.5:
        return not answered or asked or share >= 2 / 3
    if asked and agreement.mostly_near and tie.measure.counts and len(index.asked & tie.measure.label.subject) == 0:
        return True  # the question's own word for what is counted
    alone = len(tie.sheet.series) <= len(index.measures)
    return not answered and (asked or alone) and agreement.mostly_near


def _assign(ties: list[Tie], index: TruthIndex) -> list[Tie]:
    """In one table a series states one measure, and a measure is stated once for each key, unless two headers
    both name it outright: then both count, so that hedging earns nothing."""
    chosen: list[Tie] = []
    covered: dict[Measure, set[object]] = defaultdict(set)
    used = set()
    for tie in sorted(ties, key=_strength, reverse=True):
        if id(tie.series) in used:
            continue
        rivals = [one for one in chosen if one.measure is tie.measure]
        if rivals:
            covered[tie.measure].update(place.key for one in rivals[-1:] for place in one.series.places)
            overlaps = any(place.key in covered[tie.measure] for place in tie.series.places)
            if overlaps and not _also_counts(tie, rivals[0], index):
                continue
        chosen.append(tie)
        used.add(id(tie.series))
    return chosen


def _strength(tie: Tie) -> tuple[float, ...]:
    exact = stems(tie.series.header) == stems(tie.measure.name)
    share = tie.agreement.share
    return share >= 0.5, tie.agrees, tie.naming, exact, share, tie.agreement.right, tie.agreement.near


def _also_counts(tie: Tie, first: Tie, index: TruthIndex) -> bool:
    if tie.naming is not Naming.EXACTLY:
        return tie.naming is Naming.PARTLY and tie.label == first.label and bool(tie.profile.label.subject)
    if first.agrees and first.naming >= Naming.PARTLY and _is_another_kind(tie):
        return False  # "Refunds" counts them, beside "Refunded amount"
    # Asked for net revenue, "Net revenue" is the answer and plain "Revenue" is not, whatever the truth calls it.
    added = stems(first.series.header) - stems(tie.series.header)
    finer = first.label.subject >= tie.label.subject and first.label[:2] != tie.label[:2]
    return not (first.agrees and finer and added & index.asked)
