# ruff: noqa: I001
# fmt: off
from .analyses import analyse_study as analyse_study
from .browsing import (
    examine_map as examine_map, open_bot as open_bot, shipped_bots as shipped_bots,
    shipped_maps as shipped_maps,
)
from .comparisons import Comparison as Comparison, compare as compare, compare_and_save as compare_and_save
from .environments import parallel_env as parallel_env
from .evolving import evolve as evolve, resume as resume
from .exports import export as export
from .ladders import Ladder as Ladder, ladder as ladder
from .matches import MatchOptions as MatchOptions, match as match, match_reports as match_reports
from .picks import Pick as Pick, pick as pick
from .replays import replay as replay
from .reporting import RunReport as RunReport, report as report, report_and_save as report_and_save
from .serving import play as play, run_study as run_study
from .starters import init as init
from .statuses import status as status
