"""A sandbox's past: what its user did, reading an earlier moment, and going back to one."""
