"""Step 4: distil the teachers into the three networks that are bundled."""
