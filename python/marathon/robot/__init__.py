"""Play at a real board: a camera sees the moves, and an arm makes them. `marathon` starts this."""
