"""Kill real `fareclaw` processes at work, and count what the family lost. See docs/reliability.md.

PYTHONPATH=tests python -m benchmarks.chaos [--kills 200] [--seed 1] [--keep FOLDER]
"""
