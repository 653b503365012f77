"""Works in steps, saves its place when it is warned of the walltime, and goes on from there in the next attempt.

berth submit --walltime 4h --signal USR1@5m --retries 10 python checkpoint.py
"""

import os
import signal
import sys
import time
from pathlib import Path

STEPS = 20
SAVED = Path(f"checkpoint-{os.environ['BERTH_JOB_ID']}")


def main() -> int:
    warnings: list[int] = []
    signal.signal(signal.SIGUSR1, lambda number, _: warnings.append(number))
    first = int(SAVED.read_text()) if SAVED.exists() else 0
    print(f"attempt {os.environ['BERTH_ATTEMPT']} begins at step {first}")
    for step in range(first, STEPS):
        if warnings:
            SAVED.write_text(str(step))
            # A job that fails by itself is retried. One that Berth stops at its walltime is not.
            return 1
        time.sleep(0.5)
    print("done")
    return 0


if __name__ == "__main__":
    sys.exit(main())
