"""The names of the files that scoring leaves in a folder."""

METRICS_FILE = "metrics.json"
COUNTS_FILE = "counts.json"
PREDICTIONS_FILE = "predictions.jsonl"
TRACKER_OUTPUT_FILE = "tracker_output.json"
REPORT_FILE = "report.html"
SIMULATION_FILE = "simulation.json"
FAILURES_FILE = "failures.jsonl"

TEST_FILES = METRICS_FILE, COUNTS_FILE, PREDICTIONS_FILE, TRACKER_OUTPUT_FILE, REPORT_FILE
SIMULATION_FILES = SIMULATION_FILE, FAILURES_FILE
