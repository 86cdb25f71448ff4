"""Listeners, predictors and performance nets: arrays in, arrays out."""
