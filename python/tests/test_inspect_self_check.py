"""Inspect's own checks of a sandbox provider, on Docker."""

import sys
from collections.abc import AsyncIterator

import pytest

if sys.version_info < (3, 11):
    pytest.skip("Inspect needs Python 3.11", allow_module_level=True)

from inspect_ai.util import SandboxEnvironment
from inspect_ai.util._sandbox.self_check import *  # noqa: F403

from paddock.inspect_ai import PaddockConfig, PaddockSandboxEnvironment

# Root may read and write any file, so Inspect expects its own Docker sandbox to fail these as root.
AS_ANOTHER_USER = {
    "test_read_file_not_allowed",
    "test_write_text_file_without_permissions",
    "test_write_binary_file_without_permissions",
}
EXCEPTIONS = {"test_exec_large_command": "It passes 1 MiB of arguments, and Paddock allows 768 KiB on every provider"}

# The test image has useradd only.
ADDUSER = '#!/bin/sh\nfor name; do :; done\n[ "$name" = --help ] || useradd --create-home "$name"\n'


@pytest.fixture(scope="module")
async def sandboxes(image: str) -> AsyncIterator[dict[str, SandboxEnvironment]]:
    opened = {}
    for user in ("root", "tester"):
        config = PaddockConfig(params={"image": image, "user": user, "setup": {"workdir": "/home/tester"}})
        opened[user] = (await PaddockSandboxEnvironment.sample_init("self_check", config, {}))["default"]
    await opened["root"].session.write_file("/usr/local/bin/adduser", ADDUSER, mode=0o755)
    yield opened
    await PaddockSandboxEnvironment.sample_cleanup("self_check", None, opened, False)


@pytest.fixture
def sandbox_env(sandboxes: dict[str, SandboxEnvironment], request: pytest.FixtureRequest) -> SandboxEnvironment:
    name = request.node.originalname
    if name in EXCEPTIONS:
        request.applymarker(pytest.mark.xfail(reason=EXCEPTIONS[name], raises=AssertionError, strict=True))
    return sandboxes["tester" if name in AS_ANOTHER_USER else "root"]
