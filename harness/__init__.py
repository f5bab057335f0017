"""Starts servers and drives PostgreSQL's client programs, for the tests and the benchmark."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
