"""The parts of `scripts/make_net.py`. Each runs with the release on its path, in an empty folder."""
