"""`python -m benchmarks [NAME ...]` runs the quick benchmarks, or those named."""

import subprocess
import sys

QUICK = ("engine", "scale", "startup", "reflection")

if __name__ == "__main__":
    failed = False
    for name in sys.argv[1:] or QUICK:
        print(f"\n== {name}", flush=True)
        failed |= subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode != 0
    sys.exit(failed)
