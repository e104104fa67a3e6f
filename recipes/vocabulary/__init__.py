"""Step 2: the words, letter n-grams and starting vectors that the small networks know."""
