"""Runs a command, then writes its seconds, peak memory and exit status to a file.

usage: python launch.py REPORT MOST_SECONDS COMMAND...

A child inherits its parent's peak memory, so the parent has to be this small process.
"""

import json
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    start = time.perf_counter()
    # subprocess's own timeout polls, which would round the times up.
    child = subprocess.Popen(sys.argv[3:])
    signal.signal(signal.SIGALRM, lambda *_: child.kill())
    signal.alarm(int(sys.argv[2]))
    status = child.wait()
    seconds, peak = (
        time.perf_counter() - start,
        resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss,
    )
    mib = peak / (2**20 if sys.platform == "darwin" else 2**10)
    Path(sys.argv[1]).write_text(
        json.dumps({"seconds": seconds, "peak_mib": round(mib), "status": status})
    )
