"""The default method: the most information, with the least repetition."""
