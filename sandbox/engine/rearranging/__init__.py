"""Not stock Kubernetes: planning which pods to move so that others fit, and doing it when asked to."""
