"""Getting a model from the Hugging Face hub, or a quick and clear word on why not."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from evolve.errors import EvolveError

Model = TypeVar("Model")
_PATIENCE = 8  # seconds, for the hub to answer at all


def fetched(name: str, load: Callable[[bool], Model], advice: str) -> tuple[Model, float]:
    """A model, and the seconds that went on downloading it. `load` is told whether to keep to local files."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    if name.startswith((".", "/")) and not Path(name).is_dir():
        raise EvolveError(f"cannot load the model {name}: there is no such folder\n{advice}")
    try:  # the hub, its HTTP client and the model libraries each have errors of their own
        try:
            return load(True), 0.0
        except Exception as error:
            if isinstance(error, ImportError) or Path(name).is_dir():
                raise
        began = time.monotonic()
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_PATIENCE)  # a download would retry for minutes
        return load(False), time.monotonic() - began
    except ImportError as error:
        raise EvolveError(
            f"the model {name} needs {error.name}: in the project's folder, run pip install '.[evolve]'\n{advice}"
        ) from error
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise EvolveError(f"cannot load the model {name}: {cause}\n{advice}") from error
