"""The page's console: kubectl's everyday commands, for those who have nothing installed."""
