"""Prints every figure in docs/performance.md but the longest runs. It needs the `bench` extra.

python -m tests.bench
"""

import platform
import subprocess
import sys

from tests.support.shared import SHARED

TOPICS = ("dealing", "table", "console", "commands", "club", "engine", "replay", "odds")

print(f"Python {platform.python_version()} on {platform.platform()}")
for topic in TOPICS:
    print(f"\n== {topic}", flush=True)
    if topic == "replay" and not SHARED.is_dir():
        print("skipped: the public hand histories are absent")
    else:
        subprocess.run([sys.executable, "-m", f"tests.bench.{topic}"], check=True)
