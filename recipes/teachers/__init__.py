"""Step 3: train the teachers, and have them label the pool."""
