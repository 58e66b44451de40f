"""Each sandbox as a Kubernetes API server: one more way in to the engine's actions."""
