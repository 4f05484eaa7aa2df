"""The queue, decisions, proposals, notes, and the state that follows from them."""
