"""The page: one column for each run. It loads nothing, so it works offline and can be mailed."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from usv_control.analysis.report import figures
from usv_control.analysis.report.findings import Finding, findings_of, milestones_of
from usv_control.analysis.report.markup import Markup, prose, tag
from usv_control.analysis.report.panels import Panel, panels_of
from usv_control.analysis.report.plots import plots_of
from usv_control.analysis.report.run import Run
from usv_control.analysis.report.story import Event
from usv_control.analysis.report.words import clock

MAX_RUNS = 8
_MOST_EVENTS = 2_000
_NOTHING_FROM_OUTSIDE = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_HINT = "Drag across a chart to zoom in; double-click to zoom out. Ctrl-scroll zooms the map."


def page_of(runs: Sequence[Run]) -> str:
    findings, panels = [findings_of(run) for run in runs], [panels_of(run) for run in runs]
    data = [plots_of(*parts, 1 / len(runs)) for parts in zip(runs, panels, findings, strict=True)]
    title = runs[0].vessel.name if len(runs) == 1 else f"{len(runs)} runs compared"

    def row(cell: Callable[[int], str | Iterable[str]], kind: str = "div") -> Markup:
        return tag("div.row", (tag(kind, cell(k), data_run=k) for k in range(len(runs))))

    def section(heading: str, *content: str | Iterable[str]) -> Markup:
        return tag("section", tag("h2", heading), *content)

    story = row(lambda k: _findings(runs[k], findings[k]), "div.card.findings")
    chart = row(lambda _: "", "div.card.map")
    body = (
        tag("h1.compared", title) if len(runs) > 1 else "",
        row(lambda k: _header(runs[k], "h1" if len(runs) == 1 else "h3"), "header"),
        _tiles(runs[0]) if len(runs) == 1 else _comparison(runs),
        tag("div.overview", section("What happened", story), section("Track", chart)),
        section("Modes and faults", tag("p.hint", _HINT), row(lambda _: "", "div.card.timeline")),
        *_chart_sections(runs, panels),
        section(
            "Events", row(lambda k: _events(runs[k], _MOST_EVENTS // len(runs)), "div.card.scrolls")
        ),
        section("What sailed", row(lambda k: _details(runs[k]), "div.card.details")),
    )
    return _document(f"{title}: report", tag("main", body, data_runs=len(runs)), data)


def _document(title: str, body: Markup, data: object) -> str:
    style, script = (
        Path(__file__).with_name(f"page.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"{_NOTHING_FROM_OUTSIDE}; script-src 'sha256-{digest}'"
    packed = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return "\n".join(
        (
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<link rel="icon" href="data:,">',
            tag("title", title),
            tag("style", Markup(style)),
            body,
            tag("noscript", "The map and the charts need JavaScript."),
            tag("script", Markup(packed), type="application/json", id="runs"),
            tag("script", Markup(script)),
            "</html>\n",
        )
    )


def _header(run: Run, level: str) -> list[str]:
    parameters = run.log.parameters
    mission = Path(str(parameters.get("mission", ""))).name
    facts = (
        run.log.facts.get("date", "")[:16],
        f"{parameters.get('profile')} profile",
        mission,
        run.name,
    )
    kind = {"completed": "good", "not completed": "bad"}.get(run.outcome, "plain")
    return [
        tag("div.title", tag(level, run.vessel.name), tag(f"span.pill.{kind}", run.outcome)),
        tag("p.facts", (tag("span", fact) for fact in facts if fact)),
    ]


def _tiles(run: Run) -> Markup:
    tiles = (
        tag("div.card", tag("dt", label), tag("dd", value), tag("dd.remark", remark))
        for label, (value, remark) in figures.headline_figures(run).items()
    )
    return tag("dl.tiles", tiles)


def _comparison(runs: Sequence[Run]) -> Markup:
    scores = [figures.headline_figures(run) for run in runs]
    settings = [figures.settings_of(run) for run in runs]
    differing = [
        name
        for name in dict.fromkeys(name for one in settings for name in one)
        if len({one.get(name) for one in settings}) > 1
    ]

    def column(k: int) -> Markup:
        rows = []
        for label in dict.fromkeys(label for one in scores for label in one):
            value, remark = scores[k].get(label, ("–", ""))
            rows.append((label, Markup(tag("b", value) + tag("span.remark", remark))))
        changed = _table((name, settings[k].get(name, "–")) for name in differing)
        heading = "Where the settings differ" if differing else "The settings are the same"
        return tag("div.card.scores", _table(rows), tag("h4", heading), tag("div.scrolls", changed))

    return tag("div.row", map(column, range(len(runs))))


def _findings(run: Run, findings: Sequence[Finding]) -> Markup:
    well = "Nothing went wrong: no fault, no fallback, and thrust to spare."
    items = (
        tag(f"li.{one.weight.name.lower()}", tag("p", prose(one.text)), _when(one.start, one.end))
        for one in findings or milestones_of(run)
    )
    return tag("ul", "" if findings else tag("li.well", tag("p", well)), items)


def _when(start: float | None, end: float | None = None) -> str:
    if start is None:
        return ""
    span = {"data_start": f"{start:.2f}", "data_end": f"{end or start:.2f}"}
    return tag("button.when", clock(start), title="Zoom in on this", **span)


def _chart_sections(runs: Sequence[Run], panels: Sequence[Sequence[Panel]]) -> Iterator[Markup]:
    """Every run gets each chart that any has, so that the columns stay level."""
    sections: dict[str, dict[str, None]] = {}
    for panel in (panel for some in sorted(panels, key=len, reverse=True) for panel in some):
        sections.setdefault(panel.section, {})[panel.title] = None
    for heading, titles in sections.items():
        cards = []
        for k, run in enumerate(runs):
            content = [tag("figure.chart", data_title=title) for title in titles]
            if heading == "Loop timing":
                content.append(_table(figures.timing_rows(run), ("", "median", "99%", "longest")))
            cards.append(tag("div.card", content, data_run=k))
        yield tag("section", tag("h2", heading), tag("div.row", cards))


def _events(run: Run, most: int) -> Markup:
    story = run.story
    events = [
        *story.events,
        *(Event(spell.start, spell.name, spell.detail) for spell in story.modes),
        *(Event(one.start, one.name, one.detail, True) for one in story.faults if one.matters),
    ]
    events.sort(key=lambda event: round(event.t, 1))
    if (more := len(events) - most) > 0:
        events[most // 2 : -most // 2] = [Event(events[most // 2].t, "…", f"{more} more events")]
    rows = (
        tag(
            "tr.trouble" if event.is_trouble else "tr",
            tag("td", _when(event.t)),
            tag("th", event.source),
            tag("td", prose(event.text[:400])),
        )
        for event in events
    )
    return tag("table.events", rows)


def _details(run: Run) -> list[Markup]:
    parameters = (
        row for row in figures.settings_of(run).items() if not row[0].startswith("vessel.")
    )
    return [
        _table(figures.provenance(run).items()),
        tag("details", tag("summary", "Parameters"), _table(parameters)),
        tag("details", tag("summary", "Vessel file"), tag("pre", run.log.vessel_text[:50_000])),
    ]


def _table(rows: Iterable[Sequence[str]], headings: Sequence[str] = ()) -> Markup:
    head = tag("tr", (tag("th", heading) for heading in headings)) if headings else ""
    body = (tag("tr", tag("th", row[0]), (tag("td", cell) for cell in row[1:])) for row in rows)
    return tag("table.numbers" if headings else "table", head, body)
