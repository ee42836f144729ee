"""Typed tools. They answer or return steps, and never write."""
