"""`python -m benchmarks [NAME ...]` runs the usual benchmarks, or those named."""

import subprocess
import sys

USUAL = ("engine", "cues", "scale", "startup", "reflection", "care", "desks", "serve")

if __name__ == "__main__":
    failed = False
    for name in sys.argv[1:] or USUAL:
        print(f"\n== {name}", flush=True)
        failed |= subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode != 0
    sys.exit(failed)
