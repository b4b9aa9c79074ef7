"""Settings, from `BAYESD_*` environment variables."""

import logging
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, IPvAnyNetwork, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bayesd.errors import SetupError
from bayesd.sampling.settings import EngineName
from bayesd.toolchain.processes import usable_cores

_PREFIX = "BAYESD_"
_COMMA_SEPARATED = BeforeValidator(
    lambda value: value.replace(",", " ").split() if isinstance(value, str) else value
)

log = logging.getLogger(__name__)


class Settings(BaseSettings):
    """Each one is described in docs/deployment.md."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("bayesd"))
    api_key: SecretStr | None = None

    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    s3_bucket: str | None = None
    s3_endpoint: str | None = Field(default=None, pattern=r"^https?://[^\s/@]+(/\S*)?$")
    s3_region: str = Field(default="us-east-1", pattern=r"^[\w-]+$")
    s3_access_key: SecretStr | None = None
    s3_secret_key: SecretStr | None = None

    cores: int = Field(default_factory=lambda: usable_cores(), ge=1)
    engine: EngineName = "interpreter"  # `bayesd worker` has a default of its own
    job_seconds: float = Field(default=24 * 3600, gt=0)
    job_megabytes: int = Field(default=8192, ge=1)
    stan_seconds: int = Field(default=3600, ge=1)
    stan_unconfined: bool = False
    lease_seconds: float = Field(default=30, ge=1)
    max_lost_workers: int = Field(default=3, ge=1)
    orphan_seconds: float = Field(default=24 * 3600, ge=0)

    max_queued: int = Field(default=10_000, ge=1)
    requests_per_second: float = Field(default=1000, gt=0)
    cache_megabytes: int = Field(default=128, ge=1)
    cors_origins: Annotated[
        tuple[Annotated[str, Field(pattern=r"^https?://[^/*]+$")], ...], NoDecode, _COMMA_SEPARATED
    ] = ()
    webhook_networks: Annotated[tuple[IPvAnyNetwork, ...], NoDecode, _COMMA_SEPARATED] = ()
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    def environment(self) -> dict[str, str]:
        """The environment in which a child process loads these same settings."""
        own = {f"{_PREFIX}{name.upper()}": "" if value is None else _as_text(value) for name, value in self}
        return {**os.environ, **own}


def load_settings(**chosen: Any) -> Settings:
    """The environment's settings, but for those `chosen` that are not None."""
    if sys.platform == "win32":  # jobs rest on process groups, signals and Unix sockets
        raise SetupError(
            "unsupported_system",
            "The bayesd service does not run on Windows itself.",
            hint="Run it in WSL or in Docker. Set BAYESD_URL to use it from here.",
        )
    try:
        return Settings(**{name: value for name, value in chosen.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]  # without its input, which may be a secret
        raise SetupError("bad_setting", f"{_PREFIX}{str(first['loc'][0]).upper()}: {first['msg']}.") from None


def required(value: SecretStr | None, name: str, why: str) -> str:
    if value is None:
        raise SetupError("missing_setting", f"{_PREFIX}{name} is not set.", hint=why)
    return value.get_secret_value()


def drop_variables(pattern: str) -> None:
    """Take variables out of this process's environment, for a library that would put them before settings."""
    if names := sorted(filter(re.compile(pattern).match, os.environ)):
        log.info("bayesd has settings of its own, and ignores %s.", ", ".join(names))
    for name in names:
        os.environ.pop(name, None)


def _as_text(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
