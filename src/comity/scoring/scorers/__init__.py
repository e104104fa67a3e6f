"""Scorers: windows of prepared text in, logits out. A model's scorer is a tree of them."""

from comity.scoring.scorers.base import Scorer
from comity.scoring.scorers.deferred import Deferred
from comity.scoring.scorers.ensembles import Average, Cascade
from comity.scoring.scorers.network import Network
from comity.scoring.scorers.sentences import BySentence

__all__ = ["Average", "BySentence", "Cascade", "Deferred", "Network", "Scorer"]
