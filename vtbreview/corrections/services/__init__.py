"""The writes to change sets. Each caller holds the corpus's lock, unless a function says that it takes it."""
