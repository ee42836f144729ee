"""Function calling against any OpenAI-compatible server."""
