"""A pretrained encoder with a classification head."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from comity.errors import InputError, UnavailableError
from comity.scoring.tokenizers.pieces import Pieces, PieceTokenizer
from comity.training.fidelity import check_tokenizer

# These encoders have no pooler; their stock classification heads begin with a dense layer instead.
_STOCK_ACTIVATIONS = {"distilbert": nn.ReLU, "xlnet": nn.Tanh}
# In these, each token goes its own way after a layer's first normalisation.
_NORMALISE_AFTER_ATTENTION = {"bert", "distilbert", "roberta", "xlm-roberta"}


class TransformerNetwork(nn.Module):
    """An encoder under one of three heads.

    `bare` and `stacked` are the paper's; `stacked` sits on the encoder's stock two-label head, as
    its code did. `mean-max` pools every token, and can also learn which tokens to blame.
    """

    def __init__(
        self, encoder: Any, labels: int, *, head: str, dropout: float, blames: bool = False
    ) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder, self.head_name = encoder, head
        if head == "mean-max":
            self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * width, labels))
        else:
            squeeze = _stock_head(encoder.config) if head == "stacked" else []
            self.head = nn.Sequential(
                *squeeze,
                nn.Linear(2 if squeeze else width, 128),
                nn.ReLU(),
                nn.Dropout(dropout),
                nn.Linear(128, labels),
            )
        self.blamer = nn.Linear(width, 1) if blames else None
        if hasattr(encoder, "embeddings"):
            encoder.embeddings.register_forward_hook(_in_autocast_precision)
        if head != "mean-max" and not blames:
            _skip_unread_tokens(encoder)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        """Map ids and mask (texts, tokens) to logits (texts, labels) and blame (all tokens,)."""
        # An exported network reads one text a call, so it has no padding to mask.
        padded = not torch.onnx.is_in_onnx_export()
        output = self.encoder(input_ids=ids, attention_mask=mask.long() if padded else None)
        states = output.last_hidden_state.float()
        with torch.autocast(ids.device.type, enabled=False):
            if self.head_name == "mean-max":
                real = mask.unsqueeze(2)
                mean = (states * real).sum(1) / real.sum(1)
                pooled = torch.cat([mean, (states + (real - 1) * 1e4).amax(1)], 1)
            elif getattr(output, "pooler_output", None) is not None:
                pooled = output.pooler_output.float()
            elif self.encoder.config.model_type == "xlnet":  # Its summary token comes last.
                pooled = states[torch.arange(ids.shape[0]), mask.sum(1).long() - 1]
            else:
                pooled = states[:, 0]
            logits = self.head(pooled)
            return (logits,) if self.blamer is None else (logits, self.blamer(states).flatten())

    def freeze(self, layers: int) -> None:
        """Stop training the embeddings and the lowest `layers` layers, which saves their time."""
        if layers > (depth := self.encoder.config.num_hidden_layers):
            raise InputError(f"frozen_layers is {layers}, but the encoder has only {depth}")
        self.encoder.get_input_embeddings().requires_grad_(False)
        for name, parameter in self.encoder.named_parameters():
            layer = next((int(part) for part in name.split(".") if part.isdigit()), None)
            if name.startswith("embeddings.") or (layer is not None and layer < layers):
                parameter.requires_grad_(False)


def _stock_head(config: Any) -> list[nn.Module]:
    width, activation = config.hidden_size, _STOCK_ACTIVATIONS.get(config.model_type)
    dense = [nn.Linear(width, width), activation()] if activation else []
    return [*dense, nn.Linear(width, 2)]


def _skip_unread_tokens(encoder: Any) -> None:
    """Run the last feed-forward block, two thirds of a layer, only on the token that heads read."""
    if encoder.config.model_type in _NORMALISE_AFTER_ATTENTION:
        *_, after_attention, _ = (m for m in encoder.modules() if isinstance(m, nn.LayerNorm))
        after_attention.register_forward_hook(lambda module, inputs, states: states[:, :1])


def _in_autocast_precision(module: nn.Module, inputs: object, vectors: Tensor) -> Tensor:
    """On a CPU, float32 embeddings would keep every residual sum in float32, at twice the cost."""
    return vectors.bfloat16() if torch.is_autocast_enabled("cpu") else vectors


def _without_dropout(config: Any) -> Any:
    # The paper turns the encoder's dropout off too, and on a CPU it takes a third of the time.
    for name, value in config.to_dict().items():
        if "dropout" in name and isinstance(value, float):
            setattr(config, name, 0.0)
    return config


def load_encoder(name: str, limit: int, texts: Sequence[str] = ()) -> tuple[Any, PieceTokenizer]:
    """Return a hub model or local folder's encoder, and a tokenizer of at most `limit` tokens.

    The tokenizer is checked against the encoder's own on some of `texts`.
    """
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        config = _without_dropout(AutoConfig.from_pretrained(name))
        encoder = AutoModel.from_pretrained(
            name, config=config, attn_implementation="eager", dtype=torch.float32
        )
        tokenizer: Any = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise UnavailableError(f"cannot load the encoder {name!r}: {reason}") from error
    inner = tokenizer("a", add_special_tokens=False).input_ids
    framed = tokenizer("a").input_ids
    start = framed.index(inner[0])
    prefix, suffix = framed[:start], framed[start + len(inner) :]
    definition = json.loads(tokenizer.backend_tokenizer.to_str())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokenizer.json")
        path.write_text(json.dumps(definition | {"truncation": None, "padding": None}))
        pieces = Pieces(path)
    inner_limit = limit - len(prefix) - len(suffix)
    ours = PieceTokenizer(pieces, limit=inner_limit, prefix=prefix, suffix=suffix)
    if texts:
        check_tokenizer(ours, lambda text: tokenizer.encode(text, add_special_tokens=False), texts)
    return encoder, ours
