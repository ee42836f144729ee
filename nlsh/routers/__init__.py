"""Routers turn words into tool calls, and do nothing else."""
