"""The queue of a search for a route: the lead with the least estimate comes out first.

Of some forty leads, a search tries four. So they wait in a reserve until a horizon reaches them.
"""

from arena.jit import Table, assign, compiled, rows, subroutine
from arena.maps.segments import FAR

_FIRST_STRIDE, _STRIDE_GROWTH = 15.0, 3.0  # of the horizon, past the least estimate that it has not reached


class Lead:
    """A way to a corner that the search has yet to try."""

    estimate: float
    distance: float
    corner: int
    came_from: int


class Leads:
    """Both tables have room for every corner and link, and one more."""

    heap: Table[Lead]
    count: int
    reserve: Table[Lead]  # those that were beyond the horizon when they came
    reserved: int
    least: float  # estimate in the reserve
    horizon: float
    stride: float


@compiled
def clear(leads: Leads) -> None:
    leads.count, leads.reserved, leads.least, leads.stride = 0, 0, FAR, _FIRST_STRIDE
    leads.horizon = -1.0


@compiled
def offer(leads: Leads, wanted: bool, estimate: float, distance: float, corner: int, came_from: int) -> None:
    """Whether it is `wanted` could not be predicted, so it is written first and counted after."""
    lead = rows(leads.reserve)[leads.reserved]
    lead.estimate, lead.distance, lead.corner, lead.came_from = estimate, distance, corner, came_from
    if estimate > leads.horizon:
        leads.reserved += wanted
        leads.least = min(leads.least, estimate if wanted else FAR)
    elif wanted:
        _push(leads, lead)


@compiled
def has_any(leads: Leads) -> bool:
    if not leads.count:
        _move_horizon(leads)
    return leads.count > 0


@subroutine
def _move_horizon(leads: Leads) -> None:
    """A lead that it reaches is left in the reserve as FAR, which is cheaper than closing the gap."""
    if leads.least == FAR:
        return
    horizon, least = leads.least + leads.stride, FAR
    for lead in rows(leads.reserve)[: leads.reserved]:
        if lead.estimate <= horizon:
            _push(leads, lead)
            lead.estimate = FAR
        least = min(least, lead.estimate)
    leads.horizon, leads.stride, leads.least = horizon, leads.stride * _STRIDE_GROWTH, least


@compiled
def _push(leads: Leads, lead: Lead) -> None:
    heap, place = rows(leads.heap), leads.count
    leads.count += 1
    while place and heap[(place - 1) >> 1].estimate > lead.estimate:
        assign(heap[place], heap[(place - 1) >> 1])
        place = (place - 1) >> 1
    heap[place].estimate, heap[place].distance = lead.estimate, lead.distance
    heap[place].corner, heap[place].came_from = lead.corner, lead.came_from


@compiled
def take(leads: Leads) -> tuple[int, int, float]:
    """The best lead's corner, where it came from, and its distance."""
    heap = rows(leads.heap)
    corner, came_from, distance = heap[0].corner, heap[0].came_from, heap[0].distance
    leads.count -= 1
    last, place, child = leads.count, 0, 1
    while child < last:
        child += (child + 1 < last) & (heap[child + 1].estimate < heap[child].estimate)
        if heap[child].estimate >= heap[last].estimate:
            break
        assign(heap[place], heap[child])
        place, child = child, 2 * child + 1
    assign(heap[place], heap[last])
    return corner, came_from, distance
