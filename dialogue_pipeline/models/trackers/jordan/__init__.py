"""The trackers of Wen et al. (2017)."""
