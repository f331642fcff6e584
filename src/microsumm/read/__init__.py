"""Read posts from files, frames and Python objects into one table. Start at `sources`."""
