"""Exercises to work on paper, drawn from a seed and checked step by step."""
