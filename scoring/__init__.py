"""The formulas: arrays in, arrays out, no store and no model."""
