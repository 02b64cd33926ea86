"""The sandbox type `paddock` for Inspect, which finds this module by its entry point."""

from __future__ import annotations

import contextlib
import errno
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, overload

import anyio
from inspect_ai.util import (
    ComposeConfig,
    ExecResult,
    OutputLimitExceededError,
    SandboxEnvironment,
    SandboxEnvironmentConfigType,
    SandboxEnvironmentLimits,
    SandboxTimeoutError,
    SandboxUnavailableError,
    SandboxUserUnsupportedError,
    sandboxenv,
)

from ._errors import (
    FileError,
    InvalidSpecError,
    PaddockError,
    ProviderError,
    ServiceStoppedError,
    SessionEndedError,
    TooLargeError,
)
from ._inspect_config import CONFIG_FILES, PaddockConfig, open_sample
from ._plugin import CANNOT_EXECUTE, is_failed_start, shell_status
from ._sandbox import Sandbox
from ._session import Session

__all__ = ["PaddockConfig", "PaddockSandboxEnvironment"]

_ERROR_NUMBERS = {
    "file_not_found": errno.ENOENT,
    # No file has a name with a NUL.
    "invalid_spec": errno.ENOENT,
    "permission_denied": errno.EACCES,
    "is_directory": errno.EISDIR,
    "not_directory": errno.ENOTDIR,
}
_MAX_OUTPUT_BYTES = 250 * 2**20
_logger = logging.getLogger("paddock")


@sandboxenv(name="paddock")
class PaddockSandboxEnvironment(SandboxEnvironment):
    """One container of a sample."""

    def __init__(self, session: Session, sandbox: Sandbox, workdir: str | None = None) -> None:
        super().__init__()
        self.session = session
        """The sample's whole session, for its network policy, its usage and its blocked traffic."""
        self._sandbox = sandbox
        self._workdir = Path(workdir or sandbox.workdir)

    @classmethod
    def config_files(cls) -> list[str]:
        return CONFIG_FILES

    @classmethod
    def config_deserialize(cls, config: dict[str, Any]) -> PaddockConfig | ComposeConfig:
        return ComposeConfig.model_validate(config) if "services" in config else PaddockConfig.model_validate(config)

    @classmethod
    def default_concurrency(cls) -> int:
        return 64

    @classmethod
    async def sample_init(
        cls, task_name: str, config: SandboxEnvironmentConfigType | None, metadata: dict[str, str]
    ) -> dict[str, SandboxEnvironment]:
        main_name, opened = await open_sample(config, metadata, _logger)
        session = opened.session
        others = {name: cls(session, session.service(name)) for name in session.services[1:]}
        return {main_name: cls(session, session, opened.workdir), **others}

    @classmethod
    async def sample_cleanup(
        cls,
        task_name: str,
        config: SandboxEnvironmentConfigType | None,
        environments: dict[str, SandboxEnvironment],
        interrupted: bool,
    ) -> None:
        with anyio.CancelScope(shield=True):
            for environment in environments.values():
                await environment.as_type(cls).session.close()

    async def exec(
        self,
        cmd: list[str],
        input: str | bytes | None = None,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        user: str | None = None,
        timeout: int | None = None,
        timeout_retry: bool = True,
        concurrency: bool = True,
    ) -> ExecResult[str]:
        """A command is never run twice, and starts no process on the host, so the last two arguments do not apply."""
        limit = min(SandboxEnvironmentLimits.MAX_EXEC_OUTPUT_SIZE, _MAX_OUTPUT_BYTES)
        with self._inspect_errors(user):
            try:
                result = await self._sandbox.exec(
                    cmd,
                    stdin=input,
                    cwd=self._workdir / (cwd or "."),
                    env=env,
                    user=user,
                    timeout=timeout or None,
                    # Half of it is for the start of a longer output, and Inspect's Docker sandbox keeps only the end.
                    max_output_bytes=2 * limit,
                )
            except PaddockError as error:
                if not is_failed_start(error):
                    raise
                return ExecResult(success=False, returncode=CANNOT_EXECUTE, stdout="", stderr=str(error))
        stdout, stderr = (data[-limit:].decode(errors="replace") for data in (result.stdout_bytes, result.stderr_bytes))
        if result.outcome == "timeout":
            message = f"The command timed out after {timeout} seconds"
            raise SandboxTimeoutError(message, stdout + stderr or None, reason="command")
        if result.exit_code == CANNOT_EXECUTE and await self._is_not_executable(cmd[0], cwd, user):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), cmd[0])
        status = shell_status(result)
        return ExecResult(success=status == 0, returncode=status, stdout=stdout, stderr=stderr)

    async def write_file(self, file: str, contents: str | bytes, *, user: str | None = None) -> None:
        with self._inspect_errors(user, file):
            await self._sandbox.write_file(self._workdir / file, contents, user=user)

    @overload
    async def read_file(self, file: str, text: Literal[True] = True, *, user: str | None = None) -> str: ...

    @overload
    async def read_file(self, file: str, text: Literal[False], *, user: str | None = None) -> bytes: ...

    async def read_file(self, file: str, text: bool = True, *, user: str | None = None) -> str | bytes:
        limits = SandboxEnvironmentLimits
        try:
            with self._inspect_errors(user, file):
                data = await self._sandbox.read_file(
                    self._workdir / file, max_bytes=limits.MAX_READ_FILE_SIZE, user=user
                )
        except TooLargeError as error:
            raise OutputLimitExceededError(limits.MAX_READ_FILE_SIZE_STR, None) from error
        return data.decode() if text else data

    async def _is_not_executable(self, program: str, cwd: str | None, user: str | None) -> bool:
        """Tells a program that could not be started from one that chose to exit with the same code."""
        if "/" not in program:
            return False
        test = ["sh", "-c", 'test -f "$0" && test -x "$0"', program]
        return (await self._sandbox.exec(test, cwd=self._workdir / (cwd or "."), user=user)).exit_code == 1

    @contextlib.contextmanager
    def _inspect_errors(self, user: str | None, file: str | None = None) -> Iterator[None]:
        if user is not None and not self.session.capabilities.users:
            raise SandboxUserUnsupportedError(f"This provider cannot act as the user {user}")
        try:
            yield
        except (FileError, InvalidSpecError) as error:
            if error.code not in _ERROR_NUMBERS:
                raise
            # Inspect builds what the model sees from these fields.
            number = _ERROR_NUMBERS[error.code]
            raise OSError(number, os.strerror(number), file) from error
        except (SessionEndedError, ServiceStoppedError, ProviderError) as error:
            # Inspect would hand this error to the model and score the sample, which is fair only if it was the cause.
            if error.from_inside or isinstance(error, ServiceStoppedError):
                raise SandboxUnavailableError(str(error)) from error
            raise
