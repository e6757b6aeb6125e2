"""Saved datasets and runs: Parquet, JSON and skops files in the user's data folder."""
