"""Mistakes in plots and in drawings of trees."""
