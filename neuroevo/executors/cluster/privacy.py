"""Settings that keep Ray from reaching beyond the cluster. They must be in place before Ray is imported."""

from pathlib import Path

QUIET = {
    # Otherwise Ray finds its address by routing toward a public DNS server, and a new head listens there.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",  # some heads post one report even with reports off
    # Under `uv run`, Ray would upload the working folder, and build each worker a new environment from it.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}


def private_environment(home: Path) -> dict[str, str]:
    """For a Ray that we start: loopback only, with a token of its own, and contacting nothing.

    A head asks the cloud metadata addresses which provider it is on, unless its home holds this file.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return QUIET | {"HOME": str(home), "USERPROFILE": str(home), "RAY_AUTH_MODE": "token"}
