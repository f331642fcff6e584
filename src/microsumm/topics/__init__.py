"""What posts are about: groups of posts, their labels, and how they differ by time and source."""
