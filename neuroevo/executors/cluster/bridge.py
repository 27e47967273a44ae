"""The bridge process: it starts or joins Ray, and leaves nothing behind, however the driver ends."""

import os
import shutil
import signal
import threading
from contextlib import suppress
from pathlib import Path

from neuroevo.executors.cluster.wire import LOCAL, Message, News
from neuroevo.executors.processes import Pipe, when_driver_dies

# Settings that keep Ray from reaching beyond the cluster. They must be in place before Ray is imported.
QUIET = {
    # Otherwise Ray finds its address by routing toward a public DNS server, and a new head listens there.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "off",  # some heads post one report even with reports off
    # Under `uv run`, Ray would upload the working folder, and build each worker a new environment from it.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}

CLOSING_SECONDS = 10
_OF_ANOTHER_CLUSTER = "RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH", "RAY_JOB_CONFIG_JSON_ENV_VAR"
_UNWATCHED = {  # nobody reads a private Ray's metrics and logs, and gathering them slows the matches
    "RAY_enable_metrics_collection": "0",
    "RAY_event_stats": "0",
    "RAY_task_events_report_interval_ms": "0",
    "REPORTER_UPDATE_INTERVAL_MS": "600000",
    "RAY_LOG_MONITOR_MANY_FILES_THRESHOLD": "0",
    "LOG_NAME_UPDATE_INTERVAL_S": "600",
}
_OBJECT_STORE_BYTES = 200 * 2**20  # batches are small, and Ray would reserve a third of the machine


def private_environment(home: Path) -> dict[str, str]:
    """For a Ray that we start: loopback only, with a token of its own, and contacting nothing.

    A head asks the cloud metadata addresses which provider it is on, unless its home holds this file.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return QUIET | {"HOME": str(home), "USERPROFILE": str(home), "RAY_AUTH_MODE": "token"}


def serve(pipe: Pipe, address: str, most_workers: int | None, folder: Path, cache: Path) -> None:
    if hasattr(os, "setsid"):
        os.setsid()
    # Ray writes much that is not for our users, and standard output may be JSON.
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        for stream in 1, 2:
            os.dup2(nowhere.fileno(), stream)
    when_driver_dies(threading.Timer(CLOSING_SECONDS, _vanish, [folder]).start)
    try:
        _run(pipe, address, most_workers, folder, cache)
    except Exception as error:
        with suppress(OSError):
            pipe.send(Message(News.FAILURE, body=_explain(error)))
    finally:
        _vanish(folder)


def _run(pipe: Pipe, address: str, most_workers: int | None, folder: Path, cache: Path) -> None:
    options: dict[str, object] = {}
    os.environ.update(QUIET)
    os.environ.setdefault("RAY_AUTH_MODE", "token")  # before 2.61, Ray would join a cluster without one
    os.environ.pop("RAY_ADDRESS", None)  # the driver has read it, if it was asked to
    if address == LOCAL:
        # The engine's cache was resolved before the home folder moves.
        os.environ.update(private_environment(folder) | _UNWATCHED, NEUROEVO_CACHE=str(cache))
        for name in _OF_ANOTHER_CLUSTER:
            os.environ.pop(name, None)
        options = {"num_cpus": most_workers, "include_dashboard": False, "_temp_dir": str(folder)}
        options["object_store_memory"] = _OBJECT_STORE_BYTES

    import ray

    from neuroevo.executors.cluster.actor_pool import ActorPool

    try:
        ray.init(address, log_to_driver=False, **options)
        ActorPool(pipe, announce=address != LOCAL).run()
    finally:
        ray.shutdown()


def _explain(error: Exception) -> str:
    causes = f"{type(error).__name__}: {error} {error.__cause__ or ''}".lower()
    if "could not find any running ray" in causes:
        return "there is none. Join one with `ray start --address`, set RAY_ADDRESS, or use `--ray local`."
    if "auth" in causes or "token" in causes:
        if os.environ["RAY_AUTH_MODE"].lower() != "token":
            return "it asks for a token, and RAY_AUTH_MODE turns tokens off here. Unset that."
        where = "into ~/.ray/auth_token here, or set RAY_AUTH_TOKEN"
        return (
            f"its token is missing or wrong. Copy what `ray get-auth-token` prints on the head {where}. "
            "If the head was started with RAY_AUTH_MODE=disabled, set that here too."
        )
    if "no node info" in causes:
        return "this machine is not one of its nodes. Join it with `ray start --address`, or run on the head."
    return " ".join(str(error).split())[:1000] or type(error).__name__


def _vanish(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)  # our own group: this process, and all that it started
    os._exit(0)
