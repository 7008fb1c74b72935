"""Exams, the metrics that mark them, and repeated experiments."""
