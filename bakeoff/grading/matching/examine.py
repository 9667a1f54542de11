"""The stages in order: read an answer, reshape it for each truth, tie its columns, compare its cells."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from bakeoff.domain.rubric import Truth
from bakeoff.grading.matching.cells import compare_cells, compare_names
from bakeoff.grading.matching.findings import Findings
from bakeoff.grading.matching.layout import lay_out
from bakeoff.grading.matching.phrases import holds_key, is_key
from bakeoff.grading.matching.ranking import (
    invented_names,
    order_faults,
    read_numbered_names,
    read_ranking,
    read_sections,
)
from bakeoff.grading.matching.scope import within_scope
from bakeoff.grading.matching.sentences import Sentences
from bakeoff.grading.matching.series import Sheet, reshape
from bakeoff.grading.matching.setting import Setting
from bakeoff.grading.matching.ties import Tie, learn_synonyms, possible_ties
from bakeoff.grading.matching.truth_index import Key, TruthIndex, index_of
from bakeoff.grading.matching.tying import choose_ties
from bakeoff.grading.reading.grid import Grid
from bakeoff.grading.reading.lists import list_grids
from bakeoff.grading.reading.markdown import Document


def examine(grids: Sequence[Grid], text: Document, truths: Mapping[str, Truth], question: str) -> dict[str, Findings]:
    indexes = {name: index_of(truth, question) for name, truth in truths.items()}
    setting = Setting(list(indexes.values()), text.lines)
    stated = {name: [*grids, *_listed(text, index)] for name, index in indexes.items()}
    sheets = {name: _sheets(stated[name], index) for name, index in indexes.items()}
    possible = {name: possible_ties(sheets[name], index) for name, index in indexes.items()}
    for name, index in indexes.items():
        learn_synonyms(possible[name], index, setting)
    found = {name: _findings(sheets[name], possible[name], text, index, setting) for name, index in indexes.items()}
    if not any(sheets.values()):
        for name, index in indexes.items():
            found[name].faults += invented_names(stated[name], index)
    return found


def _listed(text: Document, index: TruthIndex) -> list[Grid]:
    tests = partial(is_key, index=index), partial(holds_key, index=index)
    # Lines are read as sentences, not as rows, where the truth is one figure or one row of them.
    lists = text.lists if index.keys or index.size > 1 else []
    return [grid for items in lists for grid in list_grids(items, *tests)]


def _sheets(grids: Sequence[Grid], index: TruthIndex) -> list[Sheet]:
    layouts = (lay_out(grid, index) for grid in grids if index.size)
    return [reshape(layout, index) for layout in layouts if layout]


def _findings(
    sheets: list[Sheet], possible: list[Tie], text: Document, index: TruthIndex, setting: Setting
) -> Findings:
    findings = Findings(index)
    sentences = Sentences(text.lines, index, hedges=setting.hedges) if index.size == 1 else None
    said = sentences.right if sentences else set()
    ties = defaultdict(list)
    for tie in within_scope(choose_ties(possible, index, setting, said), index, setting, said):
        ties[id(tie.sheet)].append(tie)
    rankings, sections = [], []
    for sheet in sheets:
        tied = ties[id(sheet)]
        if not tied and index.measures:
            rankings += read_numbered_names(sheet, index)
            continue
        ignored: set[Key] = set()
        if index.truth.ordered and sheet.titled == len(index.keys) > 0:
            sections.append(sheet)
        elif index.truth.ordered:
            rankings.append(read_ranking(sheet, tied, index))
            ignored = rankings[-1].past_the_end
        if tied:
            compare_cells(tied, ignored, findings)
        else:
            compare_names(sheet, ignored, findings)
    if sections:
        rankings.append(read_sections(sections, [], index))
    findings.faults += order_faults(rankings)
    if sentences:
        sentences.report(findings)
    return findings
