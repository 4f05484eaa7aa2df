"""The pages for reviewing."""
