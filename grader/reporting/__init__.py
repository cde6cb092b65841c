"""Pages, gradebooks and CI formats. Decides nothing."""
