"""Manifests and scenario files, to and from the engine's actions."""
