"""The whole `samehand pan` process beside a scikit-learn script, and the memory for 1,000 texts.

python benchmarks/speed.py $SAMEHAND_DATA
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMEHAND = [sys.executable, "-m", "samehand"]


def cost(*command):
    """Seconds, and peak memory in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(data, scratch):
    dataset = data / "pan16-train"
    ours = [*SAMEHAND, "pan", "-i", dataset, "-o", scratch / "ours"]
    peer = [sys.executable, Path(__file__).with_name("peer_sklearn.py"), dataset, scratch / "peer"]
    cost(*ours)  # compiles
    rounds = [(cost(*ours)[0], cost(*peer)[0]) for _ in range(2)]
    our_time, peer_time = map(min, zip(*rounds, strict=True))
    print(
        f"samehand {our_time:.2f} s, scikit-learn {peer_time:.2f} s: {peer_time / our_time:.1f} times as fast"
    )

    with gzip.open(data / "corpora" / "blogs_en.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [text[:1000] for line in lines if len(text := json.loads(line)["text"]) >= 1000][:1000]
    table = scratch / "texts.jsonl"
    table.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    cluster = [*SAMEHAND, "cluster", table, "-o", scratch / "result"]
    for state in ("first run", "compiled"):
        seconds, memory = cost(*cluster)
        print(f"1,000 texts of 1,000 characters, with the report, {state}: {seconds:.1f} s, {memory:.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
