# ruff: noqa: I001
# fmt: off
from .analyses import analyse_study as analyse_study
from .catalogue import (
    examine_map as examine_map, open_bot as open_bot, shipped_bots as shipped_bots,
    shipped_maps as shipped_maps,
)
from .comparisons import Comparison as Comparison, compare as compare, compare_and_save as compare_and_save
from .environments import parallel_env as parallel_env
from .evaluators import Evaluation as Evaluation, Evaluator as Evaluator
from .evolution import (
    continue_runs as continue_runs, evolve as evolve, resume as resume, start_runs as start_runs,
)
from .explanations import Explanation as Explanation, explain as explain, explain_and_save as explain_and_save
from .exports import export as export
from .ladders import Ladder as Ladder, ladder as ladder, ladder_and_save as ladder_and_save
from .matches import (
    MatchOptions as MatchOptions, match as match, OUTCOMES as OUTCOMES, match_reports as match_reports,
    engine_named as engine_named, play_matches as play_matches,
)
from .values import Member as Member
from .runs import Pick as Pick, pick as pick
from .replays import Replay as Replay, record_and_draw as record_and_draw, replay as replay
from .runs import RunReport as RunReport, report as report, report_and_save as report_and_save
from .runs import Run as Run, open_run as open_run
from .sessions import play as play, run_study as run_study
from .catalogue import init as init
from .statuses import status as status
