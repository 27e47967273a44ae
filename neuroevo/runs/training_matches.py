"""A match like those that a run trained on."""

from dataclasses import replace

from arena import Bot
from neuroevo.formats.experiment import open_experiment
from neuroevo.formats.levels.load_map import load_map
from neuroevo.formats.match_config import MatchConfig
from neuroevo.formats.run.run_folder import RunFolder
from neuroevo.runs.run_plans import read_plan


def training_match(run: RunFolder, bot: Bot, seed: int, seconds: float | None) -> MatchConfig:
    """The seed picks among the run's maps, partners and opponents. `players` are the bot's teammates."""
    plan = read_plan(open_experiment(run.experiment_file), stored=True)
    setup = plan.evaluator.setup(bot, fixture := plan.evaluator.fixture(seed))
    if plan.scenarios:
        config = plan.scenarios[fixture[0]]
    else:
        level_map = plan.maps[fixture[2]] or load_map(setup.map.name, rules=setup.rules)  # a generated one
        config = MatchConfig((level_map,), setup.against, setup.rules, setup.seconds, setup.mode)
    return replace(config, players=setup.team[1:], seconds=seconds or setup.seconds)
