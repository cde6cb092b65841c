"""All arithmetic on points, as pure functions. Knows nothing of HTML."""
