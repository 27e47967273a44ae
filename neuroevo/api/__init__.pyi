# ruff: noqa: I001
# fmt: off
from .analyses import analyse_study as analyse_study
from .catalogue import examine_bot as examine_bot, examine_map as examine_map, init as init
from .catalogue import shipped_maps as shipped_maps
from .environments import demonstrations as demonstrations, parallel_env as parallel_env
from .environments import vector_env as vector_env
from .evaluators import Evaluator as Evaluator
from .evolution import evolve as evolve, resume as resume
from .exports import export as export
from .judgements import compare as compare, explain as explain, ladder as ladder
from .matches import match as match
from .replays import replay as replay
from .runs import Run as Run, open_run as open_run, pick as pick, report as report
from .sessions import play as play, run_study as run_study
from .statuses import status as status, status_blocks as status_blocks
