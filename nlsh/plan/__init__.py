"""Plans: steps simulated in order, so that the preview is what will happen."""
