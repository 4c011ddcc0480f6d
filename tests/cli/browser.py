"""Draws a page as a user's browser would."""

import re
import subprocess

from conftest import need


def drawn(page):
    """The page's elements after its script has run."""
    need("chromium")
    command = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom", page.as_uri()]
    profile = f"--user-data-dir={page.parent / 'profile'}"
    text = subprocess.run([*command, profile], capture_output=True, text=True, check=True, timeout=120).stdout
    return re.sub(r"<script.*?</script>", "", text, flags=re.DOTALL)
