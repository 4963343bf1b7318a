"""The end-to-end system of Wen et al. (2017)."""
