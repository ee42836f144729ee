"""Running a model's calls, and deciding what the model may learn from them."""
