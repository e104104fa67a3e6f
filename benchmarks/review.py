"""Whether the rows that `comity review` chooses beat random ones, and its estimates are honest.

A data set's labels stand in for the moderator. Three quarters of one source are the comments to
review, and adapted models are measured on the rest. The model should not have been trained on that
source, or there is little left to teach it.
"""

import argparse
import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from comity import Classifier
from comity.cli.main import main as comity
from comity.metrics.curves import POSITIVE, Ranking
from comity.reports.by_threshold import ROUND_THRESHOLDS
from comity.review.comments import distinct
from comity.review.estimates import estimates, suggested
from comity.review.labels_file import LabelsFile
from comity.review.sampling import Draw
from comity.review.session import Answer, Review

LABELS = ("toxic",)


def community(options):
    """Return the rows to review and the held-out rows, both with the wanted share of abuse."""
    rows = pd.read_parquet(options.file, filters=[("source", "=", options.source)])
    rows = rows.dropna(subset="toxic").assign(abusive=lambda rows: rows.toxic >= POSITIVE)
    odds = options.abuse / (1 - options.abuse) if options.abuse else np.inf
    kept = min(1, odds * (~rows.abusive).sum() / rows.abusive.sum())
    rows["weight"] = np.where(rows.abusive, kept, 1)
    held = rows.sample(frac=0.25, random_state=0)
    pool = rows.drop(held.index)
    return pool[np.random.default_rng(0).random(len(pool)) < pool.weight], held


def chosen(comments, scores, truth, count, seed):
    review = Review(comments, LABELS, scores[:, None], seed=seed)
    for _ in range(count):
        review.answer([truth[review.current.comment]])
    return review


def at_random(comments, scores, truth, count, seed):
    order = np.random.default_rng(seed).permutation(len(comments))[:count]
    answers = [Answer(Draw(n, 1 / (len(comments) - at)), (truth[n],)) for at, n in enumerate(order)]
    return Review(comments, LABELS, scores[:, None], answers=answers)


def figures(truth, scores, weights, threshold):
    flagged = scores >= threshold
    hits, alarms = weights @ (flagged * truth), weights @ (flagged * (1 - truth))
    precision, recall = hits / max(hits + alarms, 1e-9), hits / (weights @ truth)
    return {"precision": precision, "recall": recall, "F1": stats.hmean([precision, recall])}


def honesty(review, truth, threshold):
    """Compare a review's estimates with the truth, at a fixed threshold and at its own."""
    rows, scores = review.labelled()
    labels = rows.targets[:, 0]
    table = estimates(labels, scores[:, 0], rows.weights, sorted({*ROUND_THRESHOLDS, threshold}))
    own = (suggested(labels, table) or {"review": threshold})["review"]
    found = {"abusive rows seen": labels.sum()}
    for name, at in (("model's", threshold), ("suggested", own)):
        estimate = next(row for row in table if row.threshold == at)
        true = figures(truth, review.scores[:, 0], review.comments.copies, at)
        found[f"true F1 at the {name} threshold"] = true["F1"]
        for figure in ("precision", "recall"):
            if share := getattr(estimate, figure):
                what = f"{figure} at the {name} threshold"
                found[f"{what}: mean error"] = share.value - true[figure]
                found[f"{what}: mean absolute error"] = abs(share.value - true[figure])
                found[f"{what}: interval's width"] = share.high - share.low
                found[f"{what}: interval holds it"] = float(share.low <= true[figure] <= share.high)
    return found


def quality(model, held):
    scores = model.predict_proba(held.text)[:, model.labels.index("toxic")]
    truth, weights = held.abusive.to_numpy(float), held.weight.to_numpy()
    curve = Ranking(truth, scores).curve(weights)
    ranking = {"AUC": curve.auc, "average precision": curve.average_precision}
    return ranking | figures(truth, scores, weights, model.thresholds["toxic"])


def recall_on_card(card):
    rows = (line.strip("| ").split(" | ") for line in card.read_text("utf-8").splitlines())
    by_name = {row[0]: row for row in rows}
    return float(by_name["toxic"][by_name["Label"].index("Recall")])


def adapted(review, held, start, seed):
    with tempfile.TemporaryDirectory() as folder:
        LabelsFile(Path(folder, "labels.csv"), review.comments).save(LABELS, review.answers)
        command = ["train", f"{folder}/labels.csv", "-o", f"{folder}/model", "--model", start]
        log = io.StringIO()
        with contextlib.redirect_stdout(log), contextlib.redirect_stderr(log):
            status = comity([*command, "--seed", str(seed), "--threads", "1"])
        if status:
            raise SystemExit(log.getvalue())
        found = quality(Classifier(f"{folder}/model", threads=1), held)
        return found | {"claimed recall": recall_on_card(Path(folder, "model", "README.md"))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="Parquet, with id, source, text and toxic")
    parser.add_argument("--source", default="cad")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--rows", type=int, default=600, help="that the moderator labels")
    parser.add_argument("--abuse", type=float, default=0.05, help="its share; 0 leaves it as it is")
    parser.add_argument("--reviews", type=int, default=40, help="of each kind")
    parser.add_argument("--trainings", type=int, default=8, help="of each kind")
    options = parser.parse_args()

    pool, held = community(options)
    comments = distinct(zip(pool.text, pool.id.astype(str), strict=True))
    truth = pool.abusive.set_axis(pool.id.astype(str))[comments.places].to_numpy(float)
    model = Classifier(options.model, threads=1)
    scores = model.predict_proba(comments.texts)[:, model.labels.index("toxic")]
    print(f"{len(comments):,} comments, {truth.mean():.1%} abusive; {len(held):,} held out\n")

    estimated, trained = {}, {}
    for name, arm in (("chosen", chosen), ("random", at_random)):
        estimated[name], trained[name] = [], []
        for seed in range(max(options.reviews, options.trainings)):
            review = arm(comments, scores, truth, options.rows, seed)
            estimated[name].append(honesty(review, truth, model.thresholds["toxic"]))
            if seed < options.trainings:
                trained[name].append(adapted(review, held, options.model, seed))
    means = pd.DataFrame({name: pd.DataFrame(runs).mean() for name, runs in estimated.items()})
    print(means.round(3).to_string(), end="\n\n")

    if options.trainings < 2:
        return
    for figure, before in quality(model, held).items():
        ours, theirs = ([run[figure] for run in runs] for runs in trained.values())
        low, high = stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()
        print(
            f"{figure}: {before:.3f} before; adapted, {np.mean(ours):.3f} on chosen rows and "
            f"{np.mean(theirs):.3f} on random ones (gap over seeds, 95%: {low:+.3f} to {high:+.3f})"
        )
    for name, runs in trained.items():
        claimed, true = pd.DataFrame(runs).mean()[["claimed recall", "recall"]]
        print(f"On {name} rows, the card claims a recall of {claimed:.3f} where it is {true:.3f}")


if __name__ == "__main__":
    main()
