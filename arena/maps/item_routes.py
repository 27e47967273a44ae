"""Baking the shortest way from every corner to an item: Dijkstra's search, outward from the item."""

from numba import types

from arena.jit import entry, length, numba_type, rows
from arena.maps.leads import clear, has_any, offer, take
from arena.maps.level import LAST_CORNER, Level, Onward
from arena.maps.routes import Route, Search, can_end_at
from arena.maps.segments import FAR


@entry(numba_type(Level), numba_type(Search), numba_type(Route), types.int64, numba_type(Onward)[::1])
def find_onward(level: Level, search: Search, route: Route, item: int, found: list[Onward]) -> None:
    """Write each corner's way into `found`."""
    corners, starts, leads = rows(level.corners), rows(level.link_starts), search.leads
    route.goal_x, route.goal_y = rows(level.items)[item].x, rows(level.items)[item].y
    clear(leads)
    for index in range(len(corners)):
        found[index].distance = FAR
        away = length(route.goal_x - corners[index].x, route.goal_y - corners[index].y)
        offer(leads, can_end_at(level, route, corners[index], level.radius), away, away, index, LAST_CORNER)
    while has_any(leads):
        index, after, distance = take(leads)
        if found[index].distance == FAR:
            found[index].distance, found[index].corner = distance, after
            for link in rows(level.links)[starts[index] : starts[index + 1]]:
                further = distance + link.distance
                offer(leads, found[link.corner].distance == FAR, further, further, link.corner, index)
