"""One module a controller. Each compares what is wanted with what is, so it is safe to run twice."""
