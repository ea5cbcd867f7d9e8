"""The judges in ../shared, which are read in place."""

import importlib.util
import sys
from typing import Any

from benchmarks.timing import SHARED


def shared_module(name: str) -> Any:
    spec = importlib.util.spec_from_file_location("judge", SHARED / name)
    if spec is None or spec.loader is None or not (SHARED / name).exists():
        sys.exit(f"This benchmark needs {SHARED / name}.")
    module = importlib.util.module_from_spec(spec)
    sys.dont_write_bytecode = True
    spec.loader.exec_module(module)
    return module
