"""Each probe watches one part of the libraries, and tells the recorder what the notebook asked of it."""
