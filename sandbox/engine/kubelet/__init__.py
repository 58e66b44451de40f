"""The kubelets: starting and stopping containers, and keeping each node within its memory and disk."""
