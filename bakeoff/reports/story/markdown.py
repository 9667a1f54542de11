"""The report as Markdown, short enough for a comment on a pull request."""

from bakeoff.reports.leaderboard.markdown import score_table
from bakeoff.reports.story.outline import Story
from bakeoff.reports.story.task import case_blocks, scoring_rules, task_blocks
from bakeoff.reports.story.tradeoffs import tradeoffs
from bakeoff.reports.tabular import markdown_table
from bakeoff.reports.text import markdown_cell
from bakeoff.reports.trial.blocks import Detail, Heading
from bakeoff.reports.trial.markdown import blocks_markdown

# GitHub refuses a comment of more than 65,536 characters.
_MOST_GRID_ROWS = 40
_MOST_CASE_CHARACTERS = 20_000
_DETAIL = Detail(prose=600, code=600, rows=15, lines=12)


def story_markdown(story: Story) -> str:
    board = story.board
    parts = [
        f"## Model bakeoff: {markdown_cell(story.subject)}",
        f"**{markdown_cell(board.recommendation)}**",
        markdown_cell(" ".join(board.confidence)),
        *(f"> **{title}.** {text}" for title, text in story.notices),
        "### Leaderboard",
        score_table(board),
        "### What a better score costs",
        _pairs([(tradeoff.title, tradeoff.summary) for tradeoff in tradeoffs(board)]),
        "### Every case",
        *_grid(story),
        "### Notes on each model",
        _pairs([(row.model, row.note) for row in board.rows]),
        "### Task, scoring and ground truth",
        _pairs(scoring_rules(story)),
        *_cases(story),
        "### Limits",
        "\n".join(f"- {markdown_cell(limit)}" for limit in story.limits),
        markdown_cell(f"{' · '.join(story.facts)}. {story.provenance}"),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _pairs(pairs: list[tuple[str, str]]) -> str:
    return "\n".join(f"- **{markdown_cell(name)}**: {markdown_cell(text)}" for name, text in pairs)


def _grid(story: Story) -> list[str]:
    grid, models = story.most_telling(_MOST_GRID_ROWS), [row.model for row in story.board.rows]
    rows = [[row.case, *(cell.text for cell in row.cells)] for row in grid]
    return [
        f"The {len(grid)} of {len(story.grid):,} cases on which the models differ most:"
        * (len(grid) < len(story.grid)),
        markdown_table(["Case", *models], rows, range(1, len(models) + 1)),
        markdown_cell("; ".join(f"{sign} is {meaning}" for sign, meaning in story.grid_signs)),
    ]


def _cases(story: Story) -> list[str]:
    cases = story.run.cases()
    if not cases:
        return []
    told = [blocks_markdown(task_blocks(story, _DETAIL), level=4)]
    for row in story.most_telling(_MOST_GRID_ROWS):
        case = blocks_markdown([Heading(row.case, minor=True), *case_blocks(cases[row.case], _DETAIL)], level=4)
        if sum(map(len, told)) + len(case) > _MOST_CASE_CHARACTERS:
            break
        told.append(case)
    if left_out := len(cases) - (len(told) - 1):
        told.append(f"The HTML report has the cases that are left out here ({left_out:,}).")
    return ["<details><summary>Prompts, rubrics and truth tables</summary>", *told, "</details>"]
