"""The tests use a real `paddock serve`. Those that need Docker are skipped unless PADDOCK_TEST_IMAGE names an image."""

import os
import shlex
from collections.abc import AsyncIterator
from pathlib import Path

import pytest
from support import ROOT

import paddock

os.environ.setdefault("PADDOCK_COMMAND", shlex.join(["node", str(ROOT / "apps/cli/dist/main.js")]))
os.environ["HARBOR_TELEMETRY"] = "0"
# LiteLLM, which Harbor imports, would download its list of prices.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="session")
def image() -> str:
    if "PADDOCK_TEST_IMAGE" not in os.environ:
        pytest.skip("It needs a Docker engine")
    return os.environ["PADDOCK_TEST_IMAGE"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
async def session() -> AsyncIterator[paddock.Session]:
    async with paddock.open_session("host_process") as opened:
        yield opened
