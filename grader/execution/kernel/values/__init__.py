"""Records the small values that the notebook's own code computes, so that a fit written by hand can be verified."""
