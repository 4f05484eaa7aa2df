"""Change sets, undo, approval, search, bulk fixes and export."""
