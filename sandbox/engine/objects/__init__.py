"""Values and parsed views of API objects. Nothing here knows of a cluster."""
