"""The page's templates. Every value is escaped, and loses its control characters, on its way in."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from bakeoff.reports import figures
from bakeoff.reports.content.grid import blocking_failures
from bakeoff.reports.html.canvas_chart import chart_of
from bakeoff.reports.text import plain
from bakeoff.reports.trial.blocks import SIGNS
from bakeoff.values.phrases import counted, exact_points

# No HTML, links or images: a model's answer can neither load anything nor lead anywhere.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    ["backticks", "blockquote", "emphasis", "escape", "fence", "heading", "list", "newline", "table"]
)


def _prose(text: str) -> Markup:
    return Markup(_MARKDOWN.render(plain(text)))


def _sentence(text: str) -> str:
    return text if not text or text.endswith((".", "…", "?", "!")) else f"{text}."


def _without_controls(value: object) -> object:
    return plain(value) if type(value) is str else value


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_without_controls,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(SIGNS=SIGNS, blocking_failures=blocking_failures)
TEMPLATES.filters.update(
    prose=_prose,
    chart=chart_of,
    sentence=_sentence,
    kind=lambda block: type(block).__name__,
    counted=counted,
    exact_points=exact_points,
    whole_points=figures.whole_points,
    points_range=figures.points_range,
    dollars=figures.dollars,
    seconds=figures.seconds,
    tokens=figures.tokens,
    points=figures.points,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
