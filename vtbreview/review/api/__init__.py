"""The API for flags, decisions and the team."""
