"""A bot's generated code against a slow, obvious reading of its rules, and its cache."""

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.bots.bot import Bot
from arena.bots.generator import LIBRARY
from arena.bots.rule import Rule
from arena.jit.library import Library
from staging import HIDDEN, at, stage

FACTS = {"health": 70, "armour": 5}
CHANNELS = {"both": {"move", "attack"}, "move": {"move"}, "attack": {"attack"}}

traits = {
    "when": st.sampled_from(
        [None, "health > 50", "armour > 50", "health > 50 and not armour", "armour or health < 3"]
    ),
    "score": st.sampled_from([None, "health", "armour * 14", "-armour", "100"]),
    "channel": st.sampled_from(list(CHANNELS)),
}
actions = st.builds(
    Rule, do=st.sampled_from(["wait", "drive", "charge"]), **traits
)  # with no enemy to charge
rules = st.recursive(
    actions,
    lambda inner: st.builds(
        Rule,
        rule=st.lists(inner, min_size=1, max_size=3),
        choose=st.sampled_from(["order", "utility"]),
        **traits,
    ),
    max_leaves=7,
)


def tried(group, channel="both"):
    """Each action that holds, in turn, with its channels."""
    by_score = sorted(group.rule, key=lambda rule: -eval(rule.score or "1e9", dict(FACTS)))
    for rule in by_score if group.choose == "utility" else group.rule:
        own = channel if rule.channel == "both" else rule.channel
        if eval(rule.when or "1", dict(FACTS)):
            yield from tried(rule, own) if rule.rule else [(rule, CHANNELS[own])]


def outermost_channels_agree(rule, channel="both"):
    own = channel if rule.channel == "both" else rule.channel
    return channel in ("both", own) and all(outermost_channels_agree(each, own) for each in rule.rule)


@settings(max_examples=25)
@given(
    st.lists(rules.filter(outermost_channels_agree), min_size=1, max_size=3),
    st.sampled_from(["order", "utility"]),
)
def test_each_channel_goes_to_the_first_rule_that_holds_and_can_act(listed, choose):
    root = Rule(rule=listed, choose=choose)
    match = stage([at(2000, 2000, bot=Bot("test", root=root), **FACTS)], [HIDDEN])
    match.step()
    board, walked = match.agents[0].blackboard, list(root.walk())
    for channel, place in ("move", board.rule), ("attack", board.attack_rule):
        able = (rule for rule, channels in tried(root) if channel in channels and rule.do != "charge")
        assert (walked[place] if place >= 0 else None) is next(able, None)


def test_bots_that_differ_only_in_their_numbers_and_words_share_their_code():
    one = Bot("one", root=Rule(rule=[{"when": "health > 3", "do": "follow(distance=9)"}]))
    rule = {"name": "'); evil(", "say": '"\\00', "when": "HEALTH > low", "do": "follow(distance=700)"}
    other = Bot("other", root=Rule(rule=[rule]), terms=(("low", "45.5"),))
    assert one.brain.rules.address == other.brain.rules.address != 0
    assert one.tables["numbers"].tolist() != other.tables["numbers"].tolist()


def test_another_process_finds_a_bots_code_in_the_cache(monkeypatch):
    generated = Bot("test", root=Rule(rule=[{"when": "time % 7 > armour", "do": "wait"}])).code["rules"]
    LIBRARY.address_of(generated)
    monkeypatch.setattr(Library, "_compile", None)
    monkeypatch.setattr(Library, "_build", None)
    assert Library([], []).address_of(generated)
