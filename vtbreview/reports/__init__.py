"""Progress, precision and agreement."""
