"""Run the commands of docs/benchmark-command.md, and rewrite the table and the figure after each.

python benchmarks/hdp_tables.py [paper] [ask]      needs $SAMEHAND_DATA; takes a few minutes
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "benchmark-command.md"
SECTION = re.compile(
    r"^samehand (?P<arguments>benchmark .* -o (?P<folder>build/\w+))\n```\n\n"
    r"(?P<table>(?:\|.*\n)+)\n!\[.*\]\((?P<figure>.*)\)",
    re.MULTILINE,
)


def rewritten(section: re.Match[str], folder: Path) -> str:
    """With the overview from this folder, less its last column: times depend on the machine."""
    overview = (folder / "benchmark.md").read_text(encoding="utf-8").split("\n\n|")[1].split("\n\n")[0]
    table = "".join(row.rsplit(" | ", 1)[0] + " |\n" for row in f"|{overview}".splitlines())
    shutil.copyfile(folder / Path(section["figure"]).name, PAGE.parent / section["figure"])
    return section[0].replace(section["table"], table)


def refresh(section: re.Match[str]) -> str:
    folder = ROOT / section["folder"]
    if sys.argv[1:] and folder.name not in sys.argv[1:]:
        return section[0]
    data = str(Path(os.environ["SAMEHAND_DATA"]).resolve())
    arguments = [word.replace("$SAMEHAND_DATA", data) for word in section["arguments"].split()]
    subprocess.run([sys.executable, "-m", "samehand", *arguments], cwd=ROOT, check=True)
    return rewritten(section, folder)


if __name__ == "__main__":
    if "SAMEHAND_DATA" not in os.environ:
        sys.exit("Set SAMEHAND_DATA to the folder that holds pan17-train.")
    PAGE.write_text(SECTION.sub(refresh, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
