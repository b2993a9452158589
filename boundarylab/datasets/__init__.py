"""Datasets: the built-in ones, drawings, and their split and preparation."""
