"""Everything that a team does to a corpus, each as one transaction under the corpus's lock."""
