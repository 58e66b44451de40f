"""The ways in: REST and the stream."""
