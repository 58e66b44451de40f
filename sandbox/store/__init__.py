"""Keeps each engine alive in memory, and stored in the database."""
