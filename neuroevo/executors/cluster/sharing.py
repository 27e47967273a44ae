"""In the bridge: how the runs on one cluster share its CPUs. Ray never takes one back from an actor."""

import json
import time
from collections.abc import Mapping
from typing import NamedTuple

SILENT_SECONDS = 15.0  # after which another run is taken to have ended
HANDOVER_SECONDS = 15.0  # for which a run leaves alone the CPUs that it gave up, so that another gets them
_NAMESPACE = b"neuroevo-claims"


class Claim(NamedTuple):
    held: int  # CPUs
    wanted: int


def fair_shares(claims: Mapping[str, Claim]) -> dict[str, int]:
    """The same CPUs, moved from those who hold most to those who want more, until that is no fairer."""
    shares = {run: claim.held for run, claim in sorted(claims.items())}
    while needy := [run for run, share in shares.items() if share < claims[run].wanted]:
        poorest, richest = min(needy, key=shares.__getitem__), max(shares, key=shares.__getitem__)
        if shares[richest] - shares[poorest] < 2:
            break
        shares[richest] -= 1
        shares[poorest] += 1
    return shares


class Sharing:
    """Each run keeps its claim in the head's key-value store, and works out the same shares from all."""

    def __init__(self) -> None:
        import ray
        from ray.experimental import internal_kv

        self._store, self._run = internal_kv, ray.get_runtime_context().get_job_id()
        self._seen: dict[bytes, tuple[bytes, float]] = {}  # each entry, and since when it has been that
        self._share, self._share_until = 0, 0.0

    def allowance(self, claim: Claim) -> int:
        """How many CPUs to hold or ask for now."""
        now = time.monotonic()
        self._store._internal_kv_put(self._run, json.dumps([*claim, now]), namespace=_NAMESPACE)
        if now >= self._share_until:
            self._share = fair_shares(self._claims(now) | {self._run: claim})[self._run]
            if self._share >= claim.held:
                return claim.wanted
            self._share_until = now + HANDOVER_SECONDS
        return min(self._share, claim.wanted)

    def withdraw(self) -> None:
        self._store._internal_kv_del(self._run, namespace=_NAMESPACE)

    def _claims(self, now: float) -> dict[str, Claim]:
        """Machines' clocks differ, so a run counts as alive once its entry has been seen to change."""
        claims, before, self._seen = {}, self._seen, {}
        for run in self._store._internal_kv_list(b"", namespace=_NAMESPACE):
            if entry := self._store._internal_kv_get(run, namespace=_NAMESPACE):
                earlier, since = before.get(run, (entry, now - SILENT_SECONDS))
                since = since if entry == earlier else now
                self._seen[run] = entry, since
                if since > now - SILENT_SECONDS:
                    claims[run.decode()] = Claim(*json.loads(entry)[:2])
        return claims
