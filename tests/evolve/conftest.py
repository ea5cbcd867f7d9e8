import pytest


@pytest.fixture(scope="session")
def warm_home(tmp_path_factory):
    """One cache for the tests that use the real model, since its vocabulary takes a while to embed."""
    base = tmp_path_factory.getbasetemp()
    return {"ELIZA_HOME": str((base.parent if base.name.startswith("popen-gw") else base) / "warm-home")}
