"""Runs Harbor's trials on Paddock's providers: `harbor run --env paddock.harbor:PaddockEnvironment`."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import posixpath
from pathlib import Path
from typing import Any

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities, EnvironmentResourceCapabilities
from harbor.environments.definition import require_agent_environment_definition, should_use_prebuilt_docker_image
from harbor.environments.options import EnvironmentOptions
from harbor.models.task.config import HealthcheckConfig, NetworkPolicy
from pydantic import Field

from . import _blocking, _sandbox
from ._errors import MissingFileError, NotDirectoryError, PaddockError, SessionEndedError, UnsupportedError
from ._models import Capabilities
from ._plugin import (
    CANNOT_EXECUTE,
    OpenEnvironment,
    is_failed_start,
    isolating_capabilities,
    open_environment,
    shell_status,
)

__all__ = ["PaddockEnvironment", "PaddockOptions"]

_MAX_OUTPUT_BYTES = 256 * 2**20


class PaddockOptions(EnvironmentOptions):
    """What `--ek` accepts."""

    provider: str = Field(default="docker", description="The id of a Paddock provider.")
    params: dict[str, Any] = Field(default={}, description="The provider's params, which override the task's settings.")
    pass_env: list[str] = Field(default=[], description="The host's variables that a Compose file may read.")
    allow_compose: list[str] = Field(default=[], description="What a Compose file may ask for, such as privileged.")


@functools.cache
def _capabilities_of(provider: str) -> Capabilities:
    # Harbor asks in a constructor, where nothing can be awaited.
    return _blocking.run(isolating_capabilities(provider))


def _policy_of(policy: NetworkPolicy) -> dict[str, Any]:
    return {"network_mode": policy.network_mode.value, "allowed_hosts": list(policy.allowed_hosts)}


class PaddockEnvironment(BaseEnvironment):
    """Gives commands and files the meaning that they have in Harbor's own Docker environment."""

    options_model = PaddockOptions
    options: PaddockOptions

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._opened: OpenEnvironment | None = None
        self._commands: set[asyncio.Task[_sandbox.ExecResult]] = set()
        super().__init__(*args, **kwargs)

    @staticmethod
    def type() -> str:
        return "paddock"

    @classmethod
    def preflight(cls, kwargs: dict[str, Any] | None = None) -> None:
        super().preflight(kwargs)
        _capabilities_of(PaddockOptions.model_validate(kwargs or {}).provider)

    @classmethod
    def resource_capabilities(cls) -> EnvironmentResourceCapabilities:
        # A provider that cannot enforce a limit refuses to open the sandbox.
        return EnvironmentResourceCapabilities(cpu_limit=True, memory_limit=True, fractional_cpus=True)

    @property
    def capabilities(self) -> EnvironmentCapabilities:
        own = _capabilities_of(self.options.provider)
        return EnvironmentCapabilities(
            gpus="gpu" in own.resources,
            disable_internet="no-network" in own.network_modes,
            network_allowlist="allowlist" in own.network_modes,
            network_allowlist_hostnames="name" in own.allowlist_entries,
            network_allowlist_wildcard_hostnames="wildcard" in own.allowlist_entries,
            network_allowlist_ipv4_addresses="ipv4" in own.allowlist_entries,
            network_allowlist_ipv6_addresses="ipv6" in own.allowlist_entries,
            network_allowlist_ipv4_cidrs="ipv4-cidr" in own.allowlist_entries,
            network_allowlist_ipv6_cidrs="ipv6-cidr" in own.allowlist_entries,
            dynamic_network_policy=own.network_switching,
            docker_compose=own.services,
        )

    def _validate_definition(self) -> None:
        require_agent_environment_definition(self.environment_dir, docker_image=self.task_env_config.docker_image)
        if self._host_mounts:
            raise UnsupportedError("Paddock does not take Harbor's mounts. Put Docker's mounts in --ek params")
        if self.extra_docker_compose_paths:
            raise UnsupportedError("Paddock does not take --extra-docker-compose. Put setup.services in --ek params")

    async def start(self, force_build: bool) -> None:
        self._opened = await open_environment(
            self.logger,
            dir=self.environment_dir.absolute(),
            env=self.options.provider,
            envParams=self.options.params,
            passEnv=self.options.pass_env,
            allowCompose=self.options.allow_compose,
            environment=self._environment_table(force_build),
            laterNetworkPolicies=[_policy_of(policy) for policy in self._phase_network_policies],
        )
        for hint in self._opened.session.dropped_hints:
            self.logger.warning("Dropped the task's %s: %s", hint.field, hint.reason)
        if self._opened.healthcheck:
            await self.run_healthcheck(HealthcheckConfig(**self._opened.healthcheck))
        await self._upload_environment_dir_after_start()
        await self.ensure_dirs(self._mount_targets(writable_only=True))

    async def stop(self, delete: bool) -> None:
        if self._opened:
            await self._opened.session.close()

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        cwd = cwd or self.task_env_config.workdir or self._started.workdir
        session = self._started.session
        return await self._run(
            session, "bash", command, cwd, self._merge_env(env), timeout_sec, self._resolve_user(user)
        )

    async def service_exec(
        self,
        command: str,
        *,
        service: str | None = None,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        if self.is_main_service(service):
            return await self.exec(command, cwd, env, timeout_sec, user)
        return await self._run(self._sandbox_of(service), "sh", command, cwd, env, timeout_sec, user)

    async def stop_service(self, service: str) -> None:
        session = self._started.session
        # A Compose file with main alone needs no services.
        if not session.services and self.is_main_service(service):
            await session.kill_processes()
        else:
            await session.service(service).stop()

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        target = posixpath.join("/", target_path)
        if target.endswith("/") or await self._is_folder(target):
            target = posixpath.join(target, Path(source_path).name)
        await self._started.session.upload(source_path, target, user=self._root)

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        target = posixpath.join("/", target_dir)
        await self._started.session.upload(Path(source_dir).resolve(), target, user=self._root)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        await self.service_download_file(source_path, target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        await self.service_download_dir(source_dir, target_dir)

    async def service_download_file(
        self, source_path: str, target_path: Path | str, *, service: str | None = None
    ) -> None:
        target = Path(target_path)
        if target.is_dir():
            target /= Path(source_path).name
        await self._sandbox_of(service).download(posixpath.join("/", source_path), target, user=self._root)

    async def service_download_dir(
        self, source_dir: str, target_dir: Path | str, *, service: str | None = None
    ) -> None:
        sandbox = self._sandbox_of(service)
        await sandbox.download(await self._follow_links(sandbox, source_dir), target_dir, user=self._root)

    async def _apply_network_policy(self, network_policy: NetworkPolicy) -> None:
        if not self._started.is_network_fixed:
            await self._started.session.set_network_policy(_policy_of(network_policy))

    @property
    def _started(self) -> OpenEnvironment:
        if not self._opened:
            raise SessionEndedError("The environment has not started")
        return self._opened

    @property
    def _root(self) -> int | None:
        return 0 if self._started.session.capabilities.users else None

    def _sandbox_of(self, service: str | None) -> _sandbox.Sandbox:
        session = self._started.session
        return session if service is None or self.is_main_service(service) else session.service(service)

    def _environment_table(self, force_build: bool) -> dict[str, Any]:
        """The task's `[environment]`, after Harbor's overrides."""
        config = self.task_env_config
        is_prebuilt = should_use_prebuilt_docker_image(
            self.environment_dir, docker_image=config.docker_image, force_build=force_build
        )
        table = {
            **_policy_of(self.network_policy),
            "docker_image": config.docker_image if is_prebuilt else None,
            "workdir": config.workdir,
            "cpus": self._effective_cpus,
            "memory_mb": self._effective_memory_mb,
            "storage_mb": self._effective_storage_mb,
            "gpus": self._effective_gpus,
            "gpu_types": config.gpu_types,
            "env": self._startup_env(),
            # Harbor applies its own time-out, with a multiplier that it does not tell the environment.
            "build_timeout_sec": 24 * 3600,
        }
        return {key: value for key, value in table.items() if value is not None}

    async def _is_folder(self, path: str) -> bool:
        with contextlib.suppress(MissingFileError, NotDirectoryError):
            session = self._started.session
            return (await session.stat(await self._follow_links(session, path), user=self._root)).type == "directory"
        return False

    async def _follow_links(self, sandbox: _sandbox.Sandbox, path: str) -> str:
        """Docker copies the content of a folder that is named through a link, and Paddock would copy the link."""
        path = posixpath.join("/", path)
        for _ in range(40):
            target = (await sandbox.stat(path, user=self._root)).link_target
            if target is None:
                break
            path = posixpath.join(posixpath.dirname(path.rstrip("/")), target)
        return path

    async def _run(
        self,
        sandbox: _sandbox.Sandbox,
        shell: str,
        command: str,
        cwd: str | None,
        env: dict[str, str] | None,
        timeout_sec: int | None,
        user: str | int | None,
    ) -> ExecResult:
        callback = self._output_callback()
        is_waiting = True

        async def forward(chunk: _sandbox.OutputChunk) -> None:
            if callback and is_waiting:
                await callback(chunk.text, "stdout")

        running = asyncio.create_task(
            sandbox.exec(
                # Harbor's Docker environment merges the two outputs, and its agents read only stdout.
                [shell, "-c", f"exec 2>&1; {command}"],
                cwd=cwd,
                env=env,
                user=user,
                max_output_bytes=_MAX_OUTPUT_BYTES,
                on_output=forward if callback else None,
            )
        )
        self._commands.add(running)
        running.add_done_callback(self._forget)
        # At a time-out or a cancel Harbor only stops waiting. Killing the command would change some scores.
        try:
            await asyncio.wait([running], timeout=timeout_sec or None)
        finally:
            is_waiting = False
        if not running.done():
            raise RuntimeError(f"Command timed out after {timeout_sec} seconds")
        try:
            result = running.result()
        except PaddockError as error:
            if not is_failed_start(error):
                raise
            return ExecResult(stdout=str(error), return_code=CANNOT_EXECUTE)
        return ExecResult(stdout=result.stdout + result.stderr or None, return_code=shell_status(result))

    def _forget(self, command: asyncio.Task[_sandbox.ExecResult]) -> None:
        self._commands.discard(command)
        # A command that nobody waits for ends with `session_closed`.
        if not command.cancelled():
            command.exception()
