"""Why a case is as it is: one sentence with its arithmetic, and the tables that bear it out."""
