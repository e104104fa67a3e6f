"""The tables that `comity evaluate` prints."""

import shlex

from comity.cli.terminal import printable, table
from comity.metrics.comparison import Comparison, Difference
from comity.metrics.evaluation import Evaluation
from comity.metrics.summary import COUNTS, Summary
from comity.reports.render import figure

_HEADINGS = {
    "auc": "ROC AUC",
    "average_precision": "AP",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "mcc": "MCC",
    "accuracy": "accuracy",
    "accuracy_of_nothing": "of nothing",
    "calibration_error": "ECE",
}
_BY_GROUP = ("auc", "precision", "recall", "f1")


def evaluation_text(evaluation: Evaluation, group_column: str | None) -> str:
    policy = [
        [f"{kind} rows", figure(shares.held, ".1%"), figure(shares.blocked, ".1%")]
        for kind, shares in evaluation.policy.items()
    ]
    parts = [_summary(evaluation.summary), table([["policy", "held", "blocked"], *policy])]
    if group_column:
        parts.append(_groups(evaluation, group_column))
    return "\n\n".join(parts)


def suggestions_text(summary: Summary, suggested: dict[str, float | None]) -> str:
    """Show thresholds beside the figures of a `summary` that was made with them."""
    lines = [["label", "suggested threshold", "precision", "recall"]]
    for label, threshold in suggested.items():
        figures = [figure(summary.labels[label][name]) for name in ("precision", "recall")]
        lines.append([label, *([str(threshold), *figures] if threshold else ["none", "-", "-"])])
    option = ",".join(f"{label}={value}" for label, value in suggested.items() if value)
    advice = f"\n\nTo use them: --threshold {printable(shlex.quote(option))}"
    return table(lines) + advice * bool(option)


def comparison_text(first: str, second: str, comparison: Comparison) -> str:
    def cells(gap: Difference) -> list[str]:
        difference, low, high = (figure(value, "+z.4f") for value in vars(gap).values())
        return [difference, f"{low} to {high}"]

    lines = [["label", "ROC AUC", "95% interval", "F1", "95% interval"]]
    for name, gaps in (*comparison.labels.items(), ("macro", comparison.macro)):
        lines.append([name, *cells(gaps["auc"]), *cells(gaps["f1"])])
    heading = printable(f"{second} minus {first}; a paired interval that holds 0 may be chance.")
    return f"{heading}\n{table(lines)}"


def _summary(summary: Summary) -> str:
    lines = [["label", *_HEADINGS.values(), *map(str.upper, COUNTS)]]
    for name, row in (*summary.labels.items(), ("macro", summary.macro), ("micro", summary.micro)):
        shares = [figure(row.get(key)) for key in _HEADINGS]
        lines.append([name, *shares, *(figure(row.get(key), ",.0f") for key in COUNTS)])
    absent = [label for label, row in summary.labels.items() if not row["tp"] + row["fn"]]
    return (
        f"{table(lines)}\n\n{summary.rows:,} rows. Every label is right on "
        f"{summary.exact_match:.2%}; flagging nothing gets {summary.exact_match_of_nothing:.2%}."
    ) + printable(f" Left out of macro, with no positive row: {', '.join(absent)}.") * bool(absent)


def _groups(evaluation: Evaluation, column: str) -> str:
    headings = [_HEADINGS[key] for key in _BY_GROUP]
    lines = [[column, "rows", *headings, "false alarms", "abusive held", "harmless held"]]
    for name, group in evaluation.groups.items():
        macro, micro = group.summary.macro, group.summary.micro
        negatives = micro["fp"] + micro["tn"]
        shares = [
            micro["fp"] / negatives if negatives else None,
            group.policy["abusive"].held,
            group.policy["harmless"].held,
        ]
        lines.append(
            [
                name,
                f"{group.summary.rows:,}",
                *(figure(macro[key]) for key in _BY_GROUP),
                *(figure(share, ".1%") for share in shares),
            ]
        )
    return table(lines)
