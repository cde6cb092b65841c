"""Reads the fit that a notebook's own code made from its recorded values, and gives it the shape of a library's fit."""
