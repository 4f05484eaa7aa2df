"""One queue from all the evidence, with suggested fixes, which learns from verdicts."""
