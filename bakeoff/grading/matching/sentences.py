"""A truth with a single row is met, or contradicted, by a sentence or a labelled line that gives it as the answer."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bakeoff.grading.matching.clauses import Clause, names_in, read_clauses
from bakeoff.grading.matching.findings import Fault, Findings, quote
from bakeoff.grading.matching.measures import Measure, NameMeasure
from bakeoff.grading.matching.named_answers import is_about_a_rival, named_answer
from bakeoff.grading.matching.ties import conflicts
from bakeoff.grading.matching.truth_index import TruthIndex
from bakeoff.grading.reading.markdown import Line
from bakeoff.grading.reading.mentions import Mention, find_mentions
from bakeoff.grading.reading.numbers import Figure, read_figure
from bakeoff.grading.reading.periods import find_periods
from bakeoff.grading.reading.words import CALENDAR, NARRATION, TOTALLING, Label, read_label, stems, vocabulary

_IN_PASSING = re.compile(
    r"\b(?:across|out of|among|based on|from|over|of|with|on|for)\W*(?:(?:the|all|our|a total of) ?)?$", re.IGNORECASE
)
_NARROWING = vocabulary("excluding without except only alone each most least fewest single another remaining other")
_IN_ALL = TOTALLING | {"in"}
_ANOTHER = vocabulary("another other")
_DENIAL = re.compile(r"(?:\bnot|n't)\W{0,4}$| previous$")  # "not 37", "up from 37"
_OFFERED = re.compile(
    r"\b(?:could|might|may|should)(?: also| instead)? be(?: about| around)?\W*$|\bby another\W*$"
    r"|\b(?:another|other|second|different|alternative) (?:method|query|calculation|approach|run|way)\b"
    r"|\b(?:correct that|correction)\b",
    re.IGNORECASE,
)
_SPREAD = re.compile(r"\b(?:rang(?:e[sd]?|ing)|var(?:y|ie[sd]|ying)) (?:from|between)\W*$")
_OF_THOSE = re.compile(r" ?of (?:those|these|them)\b")
_OTHER_STATISTICS = {"average", "median", "planned"}
_EXTREMES = {"minimum", "maximum"}
_MOST_FIGURES = 30  # of one clause


class Said(NamedTuple):
    """A figure in a clause, weighed as a statement of one measure."""

    text: str
    figure: Figure
    right: bool
    near: bool
    naming: int  # how many of its words are the measure's or the question's
    complete: bool  # "overdue invoices" is, for overdue_invoices, and "invoices" is not
    plain: bool  # nothing is said of it but that
    bare: bool  # plain, and with no noun after it: "There are 38."
    foreign: bool  # it counts something that neither the measure nor the question names: "420 replies"
    narrowed: bool  # to a part, a period or another figure
    passing: bool  # "across 38 orders"
    offered: bool  # as another answer: "it could also be 38"
    bold: bool  # or it opens the answer, as a sentence of its own
    order: int

    @property
    def prominence(self) -> tuple[object, ...]:
        return not self.narrowed, not self.passing, self.bold, self.naming, -self.order


class Sentences:
    """Read before the tables, since a right sentence changes how they are read, and reported after them."""

    def __init__(self, lines: Sequence[Line], index: TruthIndex, *, hedges: bool) -> None:
        self._index = index
        self._hedges = hedges
        self._asked_periods = [found.period for found in find_periods(index.question)]
        self._one_asked = len(index.measures) == 1
        clauses = read_clauses(lines, one_asked=self._one_asked)
        self._opening = clauses[0] if clauses and self._one_asked and not index.keys else None
        names = [*index.keys, *(one.names for one in index.measures if isinstance(one, NameMeasure))]
        self._named = {key: named_answer(clauses, key, names, index) for key in names if key.parts[0] is not None}
        clauses = [clause for clause in clauses if not is_about_a_rival(clause, names, index)]
        self._known = index.asked.union(
            CALENDAR, NARRATION, index.nouns, *(stems(key.show(key.parts[0])) for key in names)
        )
        mentions = [(clause, mention) for clause in clauses for mention in self._mentions(clause)]
        self._said = {
            measure: list(self._weigh(mentions, measure))
            for measure in index.measures
            if not isinstance(measure, NameMeasure) and measure.sources[0] is not None
        }
        placed = {one.order for said in self._said.values() for one in said if one.right}
        for said in self._said.values():  # a figure that is one measure's is no attempt at another
            said[:] = [one for one in said if one.right or one.order not in placed or (one.complete and one.naming > 2)]
        self.right = {measure for measure, said in self._said.items() if any(one.right for one in said)}

    def report(self, findings: Findings) -> None:
        index = self._index
        for key in index.keys:
            if (named := self._named.get(key)) and not named.right:
                source = quote(key.show(key.parts[0]))
                findings.faults.append(Fault(f"{key.name} stated {quote(named.stated)}, source {source}", 0))
        findings.read_sentence = any(self._said.values()) or any(self._named.values())
        # A key that the question itself gives need not be said again.
        given = bool(index.measures) and " or " not in index.question
        keyed = all(
            self._named.get(key, True) or (given and self._is_asked(key.show(key.parts[0]))) for key in index.keys
        )
        if not keyed and 0 not in findings.named:
            return
        if keyed and findings.read_sentence:
            findings.named.add(0)
        for measure in index.measures:
            self._report_measure(measure, findings)

    def _is_asked(self, name: str) -> bool:
        return stems(name) <= self._index.asked

    def _report_measure(self, measure: Measure, findings: Findings) -> None:
        if isinstance(measure, NameMeasure):
            named = self._named.get(measure.names)
            right, wrong = (named.stated, None) if named and named.right else (None, named and named.stated)
        else:
            right, wrong = _decide(self._said.get(measure, []), tabled=0 in findings.right[measure])
        if wrong:
            findings.wrong_cell(0, measure, wrong)
        elif right:
            findings.right[measure].setdefault(0, right)

    def _mentions(self, clause: Clause) -> Iterator[Mention]:
        names = [span for key in self._index.keys if not key.numeric for span in key.find(clause.text)]
        owners = (
            re.match(rf"{re.escape(name)}(?: \w+)?(?: alone|['’]s)|\w+['’]s", clause.text[start:])
            for name, start, _ in names_in(clause, self._known)
        )
        if any(owners) and not names and not read_label(clause.text).total:
            return  # "Billing's average" is not the average
        # "Prices range from $200 to $279" gives the highest price.
        one_asked = self._one_asked and self._index.measures[0].aspects & _EXTREMES <= read_label(clause.text).aspects
        mentions = find_mentions(clause.text, one_asked=one_asked)[:_MOST_FIGURES]
        labelled = next((one for one in mentions if not one.faint or one.start > len(clause.label)), None)
        for mention in mentions:
            in_name = any(span.start <= mention.start < span.end for span in names)
            if not (mention.bound or in_name or _DENIAL.search(mention.before) or self._is_of_another_time(mention)):
                # A line's label is about its first figure.
                yield mention._replace(before=f"{clause.label} {mention.before}") if mention is labelled else mention

    def _is_of_another_time(self, mention: Mention) -> bool:
        """June's figure, when July's was asked for."""
        asked = self._asked_periods
        said = [found.period for found in find_periods(mention.words)] if asked else []
        if len(said) != 1 or len(asked) != 1 or said[0].grain != asked[0].grain or self._index.keys:
            return False
        bounds = re.search(r"(?i)\b(?:since|after|before|until|through|as of|by|from|to)\b", self._index.question)
        years = {said[0].year, asked[0].year} - {None}
        return not bounds and (len(years) > 1 or said[0]._replace(year=None) != asked[0]._replace(year=None))

    def _weigh(self, mentions: Sequence[tuple[Clause, Mention]], measure: Measure) -> Iterator[Said]:
        index = self._index
        asked = set(re.findall(r"\d+(?:\.\d+)?", index.question))
        core = measure.label.subject & index.asked - CALENDAR
        core = core.difference(*(other.label.subject for other in index.measures if other is not measure)) or core
        narrowed = {clause: self._is_narrowed(clause) for clause in {clause for clause, _ in mentions}}
        for order, (clause, mention) in enumerate(mentions):
            figure = read_figure(mention.figure)
            label = read_label(mention.words)
            if figure is None or measure.is_timed_otherwise(" ".join(mention.after.split()[:1])):
                continue
            if not mention.base and self._is_anothers(label, figure, measure):
                continue
            factors = measure.factors(mention.words, figure.unit)
            right = any(measure.check(mention.figure, 0, factor, label) == "right" for factor in factors)
            doubtful = mention.faint or mention.base or mention.figure.strip("$%") in asked
            if (doubtful and not right and not _is_spelt_count(mention, measure, index)) or (
                mention.base and not measure.label.total and len(index.measures) == 1
            ):
                continue
            own = measure.label.subject | index.asked
            new = {word for word in label.subject - own - self._known if not word.isdigit()}
            counted = read_label(" ".join(mention.after.split()[:2])).subject
            passing = bool(_IN_PASSING.search(mention.before) and not label.total)
            if counted and counted <= new and (mention.faint or (passing and len(index.measures) == 1)):
                continue  # "spread over 37 customers", "no access"
            aspects = label.aspects - measure.aspects - read_label(index.question).aspects
            offered = self._hedges or bool(_OFFERED.search(mention.before) or _OFFERED.search(mention.after))
            narrowing = stems(mention.words) & _NARROWING - self._known - (_ANOTHER if offered else set())
            partial = _OF_THOSE.match(mention.after) or (figure.hedge and _SPREAD.search(mention.before))
            the_total = label.total and not label.subject and read_label(index.question).total
            opens = clause is self._opening and clause.text.rstrip(".!") == mention.figure
            yield Said(
                text=mention.figure,
                figure=figure,
                right=right,
                near=any(measure.is_near(figure, 0, factor) for factor in factors),
                naming=_overlap(label, measure)
                + bool(label.subject & index.asked or the_total)
                + ("answer" in stems(mention.words)),
                complete=core <= label.subject if core else bool(label.subject & own) or not label.subject,
                plain=not new and not doubtful,
                bare=not (new or doubtful or label.subject & CALENDAR) and stems(mention.after) <= _IN_ALL,
                foreign=bool(counted) and counted <= new and not label.subject & own,
                narrowed=bool(aspects or narrowing or partial) or narrowed[clause],
                offered=offered,
                passing=doubtful or (passing and not label.aspects),
                bold=opens or any(mention.figure.strip(" ▼") in phrase for phrase in clause.bold),
                order=order,
            )

    def _is_anothers(self, label: Label, figure: Figure, measure: Measure) -> bool:
        """Whether a figure is plainly something else, whatever its value."""
        index = self._index
        if (figure.unit == "percent" and not measure.may_be_percent) or (figure.unit == "money" and measure.counts):
            return True
        extremes = _EXTREMES if measure.label.total or measure.aspects else set()
        foreign = label.aspects & (_OTHER_STATISTICS | extremes) - measure.aspects - read_label(index.question).aspects
        if conflicts(label, measure) or (foreign and not index.keys and not label.aspects & measure.aspects):
            return True
        rivals = [other for other in index.measures if other is not measure and not isinstance(other, NameMeasure)]
        fitting = [other for other in rivals if not (figure.unit and other.counts)]
        return any(_overlap(label, other) > _overlap(label, measure) and _fits(figure, other) for other in fitting)

    def _is_narrowed(self, clause: Clause) -> bool:
        if clause.secondary:
            return True
        if (
            clause.listed is not None
            and re.search(r"\b(?:by|per|each)\b", clause.listed.lower())
            and not self._index.keys
        ):
            return not read_label(clause.label).total
        periods = [found for found in find_periods(clause.text) if found.period.grain != "year"]
        if len(periods) == 1 and not re.search(r"(?i)\b(?:since|as of|through|until|up to|to date)\b", clause.text):
            said = stems(str(periods[0].period._replace(year=None)))
            if not said <= self._known and not self._index.asked & CALENDAR:
                return True
        known = self._known.union(*(stems(measure.name) for measure in self._index.measures))
        return any(not find_periods(name) for name, _, _ in names_in(clause._replace(bold=()), known))


def _overlap(label: Label, measure: Measure) -> int:
    subject = measure.label.subject
    exactly = bool(subject) and label.subject == subject
    marks = len(label.aspects & measure.aspects) + (label.total and measure.label.total)
    return 2 * len(label.subject & subject) + marks + exactly


def _fits(figure: Figure, measure: Measure) -> bool:
    return (
        (figure.unit != "percent" or measure.may_be_percent)
        and (not measure.counts or figure.value % 1 == 0)
        and (bool(figure.unit) or measure.whole or figure.value % 1 != 0 or measure.is_near(figure, 0, 1))
    )


def _is_spelt_count(mention: Mention, measure: Measure, index: TruthIndex) -> bool:
    """As in "three restaurants", where restaurants were asked about."""
    counted = read_label(mention.after).subject & (index.asked | measure.label.subject)
    return mention.faint and len(mention.figure) < 3 and measure.counts and bool(counted)


def _decide(said: Sequence[Said], *, tabled: bool) -> tuple[str | None, str | None]:
    """The figure that is given rightly, and the one that contradicts it. `tabled`: a table has it right."""
    right = max((one for one in said if one.right), key=lambda one: one.prominence, default=None)
    wrong = [one for one in said if not one.right and not one.narrowed]
    if right:
        wrong = [one for one in wrong if _rivals(one, right)]
    elif tabled:
        wrong = [one for one in wrong if not one.passing and _claims(one, alone=len(said) == 1)]
    else:
        wrong = [one for one in wrong or said if one.naming or one.bold or one.near or len(said) == 1]
    rival = max(wrong, key=lambda one: one.prominence, default=None)
    return right and right.text, rival and rival.text


def _rivals(wrong: Said, right: Said) -> bool:
    """Whether a wrong figure is offered as the answer, although the right one appears too."""
    if wrong.figure.unit != right.figure.unit and not wrong.near:
        return False
    if wrong.offered and (wrong.near or wrong.naming >= right.naming):
        return True
    if right.narrowed and not wrong.passing and wrong.naming > right.naming:
        return True
    if right.foreign and wrong.bare and wrong.prominence > right.prominence:
        return True
    if (wrong.passing and not right.passing) or not (wrong.complete or wrong.near or wrong.bold > right.bold):
        return False
    if wrong.naming >= right.naming and wrong.plain and (wrong.naming or wrong.near):
        return wrong.near or wrong.figure.hedge is not None or wrong.prominence > right.prominence or wrong.naming > 2
    return wrong.prominence > right.prominence and (
        wrong.naming > right.naming or wrong.bold or wrong.near or right.narrowed
    )


def _claims(wrong: Said, *, alone: bool) -> bool:
    """Whether a wrong figure is offered as the answer, beside a table that is right."""
    if wrong.near:
        return bool(wrong.naming or wrong.bold or wrong.plain or alone)
    if alone and (wrong.figure.unit == "money" or (wrong.bold and wrong.naming)):
        return True
    return wrong.plain and (
        (wrong.naming > 1 and wrong.complete) or (alone and (wrong.bold or (wrong.complete and wrong.naming > 0)))
    )
