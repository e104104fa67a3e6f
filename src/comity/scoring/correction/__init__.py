"""What adaptation adds to a model: a small linear layer that corrects its scores."""
