"""The verbs of the API server. Users and controllers change objects through the same ones."""
