"""Step 5: put the networks together, and choose every setting on validation rows."""
