"""kubesandbox: a Kubernetes cluster in a browser tab."""
