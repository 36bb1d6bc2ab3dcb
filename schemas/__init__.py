"""Generated facts about Paddle's releases, and the scripts that regenerate them."""
