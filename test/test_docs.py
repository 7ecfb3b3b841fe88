import re
import runpy
from pathlib import Path

import pytest

from usv_control.graph import topics
from usv_control.graph.bus import Topic

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
up_to_date = runpy.run_path(str(ROOT / "docs" / "tables.py"))["up_to_date"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_s_tables_match_the_code_and_its_links_lead_somewhere(page):
    text = page.read_text()
    assert up_to_date(text) == text, "run `make docs`"
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_topic_is_documented():
    text = (ROOT / "docs" / "ros.md").read_text()
    names = [topic.name for topic in vars(topics).values() if isinstance(topic, Topic)]
    assert [n for n in names if not n.startswith("internal/") and f"`{n}`" not in text] == []
