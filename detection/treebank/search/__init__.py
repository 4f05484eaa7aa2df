"""Search a corpus by tgrep pattern, by word or by rule."""
