"""The names of the files in a run's folder that other commands read."""

METRICS_FILE = "metrics.json"
COUNTS_FILE = "counts.json"
SIMULATION_FILE = "simulation.json"
