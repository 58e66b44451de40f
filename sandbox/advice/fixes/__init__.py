"""Changes that might cure a case, drawn from its recorded reasons. `search` tries each on a fork."""
