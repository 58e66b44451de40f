"""What an operator sees: logs, metrics, and whether each part answers."""
