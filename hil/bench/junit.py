"""Results as JUnit XML. A bench that was late or broken is an error, and never a failure."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from hil.bench.trial import Result, Verdict

_TAGS = {
    Verdict.FAILED: "failure",
    Verdict.LATE: "error",
    Verdict.BROKEN: "error",
    Verdict.SKIPPED: "skipped",
}


def save_junit(results: Sequence[Result], path: Path) -> None:
    tags = Counter(_TAGS.get(result.verdict) for result in results)
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="usv-hil", tests=str(len(results)))
    for count, tag in ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
        suite.set(count, str(tags[tag]))
    for result in results:
        case = SubElement(suite, "testcase", classname="usv-hil", name=_legal(result.name))
        case.set("time", f"{result.seconds:.1f}")
        if result.verdict in _TAGS:
            kind, message = result.verdict.value, _legal(result.reason)
            SubElement(case, _TAGS[result.verdict], type=kind, message=message)
        SubElement(case, "system-out").text = _legal(result.timeline)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _legal(text: str) -> str:
    """XML has no way to write most control characters."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "?", text)
