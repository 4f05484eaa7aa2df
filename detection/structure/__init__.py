"""A model of the corpus's trees, which proposes repairs of their structure and says how much likelier each makes them."""
