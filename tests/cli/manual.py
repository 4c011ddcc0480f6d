"""The examples in the manual: its fenced blocks of code, and its indented blocks that call winnow."""

import re
import textwrap

from conftest import ROOT


def examples_in(page):
    text = page.read_text()
    fence = re.compile(r"^```(?!json)\w+\n(.*?)^```", re.MULTILINE | re.DOTALL)
    indented = map(textwrap.dedent, re.findall(r"(?:^    .*\n)+", fence.sub("", text), re.MULTILINE))
    return fence.findall(text) + [block for block in indented if re.search(r"(^| )winnow +[a-z-]", block, re.MULTILINE)]


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The reference quotes the commands' help, which test_commands.py checks.
EXAMPLES = {page.name: examples_in(page) for page in PAGES if page.name != "reference.md"}


def example(page, words):
    """The one on that page which has these words."""
    (found,) = (text for text in EXAMPLES[page] if words in text)
    return found
