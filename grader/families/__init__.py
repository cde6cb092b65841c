"""One package for each kind of model: its fitted state, its checks, and its picture as data. Does no I/O."""
