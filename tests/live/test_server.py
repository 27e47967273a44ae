"""Whom the server answers, and what it does with bad messages."""

import asyncio
import json

import aiohttp
import pytest

from commandline import refusal
from neuroevo.live import person
from serving import DUEL_MAP, origin_of, server, tab


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    (folder / "duel.toml").write_text(DUEL_MAP)
    words = "--against", "idle", "--map", folder / "duel.toml", "--record", folder / "played.json"
    with server("play", "idle", "--seconds", 600, *words) as process:
        yield process.link


def test_only_its_own_page_is_answered(link):
    async def statuses():
        ours, port = origin_of(link), origin_of(link).rpartition(":")[2]
        requests = {
            "ours": (link, {}),
            "by name": (link, {"Host": f"localhost:{port}"}),
            "no token": (f"{ours}/", {}),
            "wrong token": (f"{ours}/{'é' * 24}/", {}),
            "other host": (link, {"Host": f"example.test:{port}"}),
            "other origin": (link, {"Origin": "http://example.test"}),
            "socket, no origin": (f"{link}socket", {}),
            "socket, other origin": (f"{link}socket", {"Origin": "http://example.test"}),
            "socket, wrong token": (f"{ours}/{'a' * 24}/socket", {"Origin": ours}),
        }
        async with aiohttp.ClientSession() as session:
            return {
                name: (await session.get(url, headers=sent)).status for name, (url, sent) in requests.items()
            }

    found = asyncio.run(statuses())
    assert found == dict.fromkeys(found, 403) | {"ours": 200, "by name": 200}


def test_bad_messages_are_dropped_and_the_match_goes_on(link):
    controls = {"type": "controls", "move": [0, 1], "fire": True}
    bad = ["", "{", "[]", "null", "[" * 30_000, '{"type": "cheat"}', '{"type": "weapon", "slot": 99}']
    bad += [json.dumps(controls | change) for change in ({"move": [0, 9]}, {"aim": float("nan")}, {"x": 1})]
    bad.append(json.dumps(controls) + " " * 5_000_000)

    async def meddle():
        async with tab(link) as page:
            await page.send("pause", paused=False)
            before = await page.next("snapshot", where=lambda seen: not seen["paused"])
            for text in bad:
                await page.socket.send_str(text)
            await page.socket.send_bytes(json.dumps(controls).encode())
            for _ in range(5000):
                await page.send("weapon", slot=0)
            after = await page.next("snapshot", where=lambda seen: seen["tick"] > before["tick"] + 40)
            assert (after["agents"][0], after["ammo"]) == (before["agents"][0], before["ammo"])
            await page.socket.send_json(controls)
            await page.next("snapshot", where=lambda seen: seen["ammo"] < before["ammo"])

    asyncio.run(meddle())


def test_a_flood_is_cut_to_the_rate(monkeypatch):
    now = 0.0
    monkeypatch.setattr(person.time, "monotonic", lambda: now)
    gate = person.Gate()

    def admitted():
        return sum(gate.admit('{"type": "pause", "paused": true}') is not None for _ in range(5000))

    assert admitted() == person.MAX_PER_SECOND
    now += 0.5
    assert admitted() == person.MAX_PER_SECOND / 2


def test_a_closed_tab_pauses_the_match(link):
    async def look():
        async with tab(link) as page:
            return await page.next("snapshot")

    async def leave():
        async with tab(link) as page:
            await page.send("pause", paused=False)
            last = await page.next("snapshot", where=lambda seen: not seen["paused"])
        await asyncio.sleep(3)
        return last, await look()

    last, again = asyncio.run(leave())
    assert again["paused"]
    assert again["tick"] - last["tick"] < 30  # unpaused, it would be 60


def test_a_second_tab_takes_over(link):
    async def both():
        async with tab(link) as first:
            await first.next("snapshot")
            async with tab(link) as second:
                await second.next("snapshot")
                return (await first.socket.receive(timeout=60)).data

    assert asyncio.run(both()) == 4000


def test_a_port_in_use_is_refused(link):
    assert "already in use" in refusal("play", "jude", "--port", origin_of(link).rpartition(":")[2])
