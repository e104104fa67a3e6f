"""Step 3: train the teachers, and have them score the corpus."""
