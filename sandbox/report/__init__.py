"""What `kubesandbox run` has to say: as data, and on a terminal."""
