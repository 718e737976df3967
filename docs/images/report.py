"""Redraws report.png from the demo: python docs/images/report.py. Needs playwright, and chromium on PATH."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import samehand

HERE = Path(__file__).resolve().parent
FIRST_SCREEN_AND_PAIR = """
  #home[hidden] { display: block !important; }
  #pictures, #groups, #shared, #provenance, #back, .choosers, button.more { display: none; }
  main { padding-bottom: 1.5rem; }
  .text.clipped { max-height: 12.9rem; }
"""

with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
    samehand.cluster(HERE.parents[1] / "examples" / "demo").save(folder)
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1216, "height": 800})
    page.goto(Path(folder, "report.html").as_uri() + "#pair=letter-10.txt&and=letter-18.txt")
    page.add_style_tag(content=FIRST_SCREEN_AND_PAIR)
    page.screenshot(path=HERE / "report.png", full_page=True)
