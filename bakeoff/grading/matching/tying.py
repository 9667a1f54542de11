"""Tying: which series state which measure, by their headers and their values together."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from bakeoff.grading.matching.lookalikes import is_captioned_as, is_lookalike, learn_differences
from bakeoff.grading.matching.measures import Measure
from bakeoff.grading.matching.setting import Setting
from bakeoff.grading.matching.ties import Naming, Tie, is_another_kind, names_what_is_counted, naming_of
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.words import read_label, stems


def choose_ties(ties: Sequence[Tie], index: TruthIndex, setting: Setting, said: Collection[Measure]) -> list[Tie]:
    """`said` holds the measures that a sentence already states rightly."""
    by_series = defaultdict(list)
    for tie in ties:
        tie.naming = naming_of(tie, index, setting)
        by_series[id(tie.series)].append(tie)
    open_ties = [tie for tie in ties if not _is_spoken_for(tie, by_series[id(tie.series)], index)]
    open_ties = _without_misnamed(_without_swaps(open_ties), index)
    answered = {*said, *(tie.measure for tie in open_ties if tie.agrees and tie.agreement.right >= min(index.size, 2))}
    by_sheet = defaultdict(list)
    for tie in open_ties:
        by_sheet[id(tie.sheet)].append(tie)
    whole = any(len({tie.measure for tie in found if tie.agrees}) == len(index.measures) for found in by_sheet.values())
    for found in by_sheet.values() if len(by_sheet) > 1 else ():
        learn_differences(found, setting)
    chosen = []
    for found in by_sheet.values():
        held = _assign([tie for tie in found if _holds(tie, tie.measure in answered, index, setting)], index)
        chosen += held + (_retold(found, held, index, setting) if whole else [])
    return chosen


def _retold(ties: Sequence[Tie], held: Sequence[Tie], index: TruthIndex, setting: Setting) -> list[Tie]:
    """A second table whose every column is likely for some measure tells them again, whatever its headers."""
    width = sum(not series.aside for series in ties[0].sheet.series)
    if not 1 < width <= len(index.measures):
        return []
    same_rows = ties[0].sheet.grid.source == "table" and any(tie.agrees for tie in held)
    words = index.asked | setting.measured_words(index)
    likely = [
        tie
        for tie in ties
        if tie.naming >= Naming.UNRELATED
        and not tie.series.aside
        and all(tie.measure is not one.measure and tie.series is not one.series for one in held)
        and (tie.agreement.mostly_near or (same_rows and tie.agreement.compared and tie.label.subject <= words))
    ]
    added = _assign(likely, index)
    return added if len({tie.measure for tie in (*held, *added)}) >= width else []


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


def _without_misnamed(ties: list[Tie], index: TruthIndex) -> list[Tie]:
    """Right values under "Donors" earn nothing beside close ones under "Gifts received"."""
    close = defaultdict(list)
    for tie in ties:
        if tie.naming >= Naming.UNRELATED and tie.agreement.mostly_near and not tie.agrees:
            close[id(tie.sheet), tie.measure].append(tie)

    def is_misnamed(tie: Tie) -> bool:
        rivals = close[id(tie.sheet), tie.measure]
        asked = tie.label.subject & index.asked or tie.label.aspects & read_label(index.question).aspects
        if asked or _shares_words(tie) or not (tie.profile.label.subject or tie.naming is Naming.ANOTHER):
            return False
        return any(tie.naming is Naming.ANOTHER or _is_named(rival) for rival in rivals)

    return [tie for tie in ties if not (tie.agrees and is_misnamed(tie))]


def _is_named(tie: Tie) -> bool:
    label, own = tie.profile.label, tie.measure.label
    worded = own.subject <= label.subject or tie.naming is Naming.PARTLY
    return worded and bool(own.subject and label.subject) and own.aspects <= label.aspects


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
    alone = sum(not series.aside for series in tie.sheet.series) <= len(index.measures)
    if answered and alone and (is_captioned_as(tie, index, setting) or names_what_is_counted(tie, index)):
        return True
    if tie.naming is Naming.PARTLY:
        unnamed = not (tie.label.subject or tie.label.aspects) and len(index.measures) > 1
        fits = tie.measure.counts and tie.label.counts if unnamed else True
        sure = not answered or not agreement.compared or (alone and _is_bare(tie, index))
        return share >= 0.5 or agreement.mostly_near or (fits and sure)
    if answered and is_lookalike(tie, index, setting):
        return True
    asked = tie.label.subject <= index.asked
    if share >= 0.5:
        excerpt = alone and agreement.near == agreement.compared < index.size / 2
        return not answered or asked or excerpt or share >= 2 / 3
    if asked and agreement.mostly_near and tie.measure.counts and len(index.asked & tie.measure.label.subject) == 0:
        return True  # the question's own word for what is counted
    # A lone cell, or a line for every row, is offered as the answer whatever it is called.
    grid = tie.sheet.grid
    listed = grid.source == "list" and bool(tie.profile.label.subject)
    offered = alone and grid.height == index.size and (index.size == 1 or listed)
    return agreement.mostly_near and (offered or (not answered and (asked or alone)))


def _is_bare(tie: Tie, index: TruthIndex) -> bool:
    """Whether nothing says that a figure is anything but the answer, as in "- North: $120" or a table of one cell."""
    grid = tie.sheet.grid
    if grid.source == "list":
        return not (tie.series.header or any(tie.label) or grid.caption.lead)
    return index.size == grid.height == 1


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
    if first.agrees and first.naming >= Naming.PARTLY and is_another_kind(tie):
        return False  # "Refunds" counts them, beside "Refunded amount"
    # Asked for net revenue, "Net revenue" is the answer and plain "Revenue" is not, whatever the truth calls it.
    added = stems(first.series.header) - stems(tie.series.header)
    finer = first.label.subject >= tie.label.subject and first.label[:2] != tie.label[:2]
    return not (first.agrees and finer and added & index.asked)
