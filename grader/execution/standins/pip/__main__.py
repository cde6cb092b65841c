"""`python -m pip` ends here, successfully."""
