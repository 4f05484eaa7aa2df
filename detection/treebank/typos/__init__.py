"""Tell a mistyped label from a convention of the corpus, and work out what was meant by it."""
