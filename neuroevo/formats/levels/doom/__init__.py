"""Doom's levels, in WAD files. They need the package omgifol."""
