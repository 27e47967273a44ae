"""What `--ray` names."""

import os
import socket
from urllib.parse import urlsplit

from arena import InputError, shorten
from neuroevo.arguments import Argument
from neuroevo.executors.cluster.wire import AUTO, LOCAL
from neuroevo.executors.jobs import WorkError

KNOCK_SECONDS = 5
_ON_A_NODE = "Run the command on one of its nodes with `--ray auto`, or send it there with `ray job submit`"
_SCHEMES = {
    "ray": f"that is for Ray Client, which ends a job when its connection drops. {_ON_A_NODE}",
    "http": f"that is a cluster's dashboard. {_ON_A_NODE}",
}


def resolve(typed: str) -> str:
    """`LOCAL`, a HOST:PORT that answers, or `AUTO` for the cluster that this machine has joined."""
    address = typed.strip().lower()
    named = os.environ.get("RAY_ADDRESS", "").strip().lower() if address == AUTO else ""
    address = named or address
    if address in (LOCAL, AUTO):
        return address
    if problem := _problem(address):
        if named:
            raise InputError(f"RAY_ADDRESS is {shorten(named)}: {problem}. Change or unset it.")
        raise Argument("ray", shorten(address)).error(f"{problem}.")
    _knock(address)
    return address


def _problem(address: str) -> str:
    if (scheme := address.partition("://")[0].removesuffix("s")) in _SCHEMES and "://" in address:
        return _SCHEMES[scheme]
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return ""
    except ValueError:
        pass
    return "write `local`, `auto`, or the head's HOST:PORT as `ray start --head` printed it"


def _knock(address: str) -> None:
    """Fail at once where nothing listens. Ray itself would keep trying for many minutes."""
    parts = urlsplit(f"//{address}")
    try:
        socket.create_connection((parts.hostname, parts.port or 0), KNOCK_SECONDS).close()
    except (OSError, UnicodeError) as error:
        advice = "Check the address that `ray start --head` printed, and that the head is running"
        cause = getattr(error, "strerror", None) or error
        raise WorkError(f"Nothing answers at {address} ({cause}). {advice}.") from None
