"""A baked map that answers a hosted bot as a user's game would, for an export's example and for tests."""

from arena.bots.bot import Bot
from arena.bots.hosted.guest import Guest, new_guest
from arena.bots.hosted.sites import use_world
from arena.bots.observation import Question
from arena.bots.terrain import FAR, way_to
from arena.game_rules import GameRules
from arena.jit import Hook, Hooks, blank, entry, records
from arena.maps.baked import BakedMap
from arena.maps.sight import cast_ray


class StandIn:
    def __init__(self, level: BakedMap, rules: GameRules) -> None:
        self._state, self._scratch = new_guest(Bot("surveyor"), level, rules)
        self._hooks = Hooks(halt=lambda: None)
        self.answers: list[tuple[float, float, float]] = []  # each distance, and a route's next stop

    def serve(self, guest: Guest) -> int:
        """Returns the status of `use_world`."""
        surveyor, question, hook = records(self._state, Guest)[0], guest.me.outer.question, blank(Hook)

        def answer(_: int) -> None:
            _answer(surveyor, question)
            self.answers.append((question.distance, question.to_x, question.to_y))

        self._hooks.attach(hook, answer)
        return int(use_world(guest, hook.address, 0))


@entry()
def _answer(surveyor: Guest, asked: Question) -> None:
    me, scale = surveyor.me, surveyor.me.rules.scale
    me.x, me.y = asked.x * scale, asked.y * scale
    if asked.is_route:
        distance, x, y = way_to(me, surveyor.board, asked.to_x * scale, asked.to_y * scale)
        asked.distance = distance / scale if distance < FAR else -1.0
        asked.to_x, asked.to_y = x / scale, y / scale
    else:
        limit = asked.distance * scale
        reach = cast_ray(me.level, me.x, me.y, asked.to_x, asked.to_y, limit)
        asked.distance = reach / scale if reach < limit else asked.distance
