"""Look-ups derived from the state. Their order depends on history, so sort whatever decides something."""
