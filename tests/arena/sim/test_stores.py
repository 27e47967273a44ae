"""What a match keeps in stores of a fixed size is all there, or the match is refused."""

import pytest

from arena.errors import InputError
from arena.sim.world import Happening
from commandline import refusal
from staging import FAR_AWAY, TRUE_AIM, arm, at, stage, wait


def rifles(**changes):
    return TRUE_AIM | {"weapons": {"rifle": {"spread": 0, "burst_spread": 0, **changes}}}


def test_every_one_of_thousands_of_shots_in_the_air_arrives():
    rules = rifles(speed=300, pellets=16, interval=0.05, damage=1)
    match = stage([at(500, 1000)], [at(3500, 1000, health=9000)], rules=rules)
    shooter, target = match.agents
    arm(shooter, "rifle")
    shooter.command.fire = True
    wait(match, 8)
    in_the_air = match.world.projectile_count
    wait(match, 12)
    assert (in_the_air, 9000 - target.health) == (1600, 1600)


def test_every_event_of_a_crowded_tick_is_told():
    rules = rifles(pellets=16, interval=0.05, damage=1)
    team = [at(500, 400 * place) for place in range(1, 9)]
    against = [at(900, 400 * place, 180, health=9000) for place in range(1, 9)]
    match = stage(team, against, rules=rules)
    for agent in match.agents:
        arm(agent, "rifle")
        agent.command.fire = True
    match.step()
    events = match.world.events[: match.world.event_count]
    assert [(events["what"] == what).sum() for what in (Happening.SHOT, Happening.STRIKE)] == [256, 256]


def test_a_match_past_the_limit_of_projectiles_is_refused():
    rules = rifles(speed=100, pellets=16, interval=0.01)
    match = stage([at(100, 400 * place) for place in range(1, 9)], [FAR_AWAY], rules=rules)
    for agent in match.agents[:8]:
        arm(agent, "rifle", 9999)
        agent.command.fire = True
    with pytest.raises(InputError, match=r"more than 100,000 projectiles in the air.*higher `speed`"):
        wait(match, 30)


@pytest.mark.parametrize(("speed", "jumps"), [(0, 0), (1, 0), (340, 2)])
def test_a_jump_counts_only_if_it_leaves_the_ground(speed, jumps):
    match = stage([at(500, 500)], [FAR_AWAY], rules={"jump_speed": speed})
    match.agents[0].command.jump = True
    wait(match, 1)
    assert match.tallies[0]["agents"][0]["jumps"] == jumps


@pytest.mark.parametrize("workers", [1, 2])
def test_that_refusal_is_one_message_from_any_worker(workers, tmp_path):
    (tmp_path / "spray.toml").write_text('[[rule]]\ndo = "drive(shoot=1, turn=0.1)"')
    spawns = "[{ at = [20000, 30000] }, { at = [40000, 30000] }]"
    (tmp_path / "huge.toml").write_text(f"size = [60000, 60000]\nspawn = {spawns}\nitem = []")
    team = ",".join([str(tmp_path / "spray.toml")] * 8)
    words = "match", "--team", team, "--against", team, "--map", tmp_path / "huge.toml", "--workers", workers
    rules = "--set", "weapons.rifle={speed=100, pellets=16, interval=0.01}", "--set", "endless_ammo=true"
    assert "more than 100,000 projectiles in the air" in refusal(*words, *rules)
