"""The embedded router: a small tagger, and the code that reads its tags."""
