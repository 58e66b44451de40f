"""Why something is stuck. Reads the engine, and never changes it."""
