"""The small encoder's main pass, over every label."""

from comity.training.loop import Schedule
from mixture import labelled_rows, mixture
from training_run import train
from warm_up import student

if __name__ == "__main__":
    train(
        "student",
        *student("warm_up"),
        lambda number: mixture(
            labelled_rows(), 100 + number, clean=44_000, frames=18_000, burials=3_500
        ),
        Schedule(epochs=1, learning_rate=1.3e-4, batch_tokens=2400, seed=100),
    )
