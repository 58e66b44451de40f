"""The scheduler: a queue, and a cycle that filters and scores every node at once."""
