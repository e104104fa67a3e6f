from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
import transformers
from torch.nn.utils import parameters_to_vector

from comity import Classifier, InputError
from comity.training import loop, train
from comity.training.export import export
from comity.training.fidelity import checked_export
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from comity.training.settings import settings_from
from comity.training.unexported import Unexported
from learning import assert_learned, examples
from samples import labelled_rows, write_csv

TEXTS = examples().texts
WORDS = sorted({word for text in TEXTS for word in text.split()})
SHAPE = {
    "vocab_size": 64,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}


def word_pieces():
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    return transformers.BertTokenizer(vocab={word: n for n, word in enumerate(names)})


def unigrams(tokenizer):
    names = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "[CLS]", "[SEP]"]
    return tokenizer(vocab=[(name, -1.0) for name in (*names, *(f"▁{word}" for word in WORDS))])


ENCODERS = {
    "bert": lambda: (word_pieces(), transformers.BertConfig(**SHAPE)),
    "xlnet": lambda: (
        unigrams(transformers.XLNetTokenizer),
        transformers.XLNetConfig(vocab_size=64, d_model=32, n_layer=1, n_head=2, d_inner=32),
    ),
    "distilbert": lambda: (
        word_pieces(),
        transformers.DistilBertConfig(vocab_size=64, dim=32, n_layers=1, n_heads=2, hidden_dim=32),
    ),
    "albert": lambda: (unigrams(transformers.AlbertTokenizer), transformers.AlbertConfig(**SHAPE)),
    "modernbert": lambda: (word_pieces(), transformers.ModernBertConfig(**SHAPE, pad_token_id=0)),
}


def tiny_encoder(kind, folder):
    tokenizer, config = ENCODERS[kind]()
    config.initializer_range = 0.15
    transformers.set_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder / kind)
    tokenizer.save_pretrained(folder / kind)
    return str(folder / kind)


def tiny_network(kind, folder):
    encoder, tokenizer = load_encoder(tiny_encoder(kind, folder), 128, TEXTS)
    return TransformerNetwork(encoder, 2, head="mean-max", dropout=0, blames=True), tokenizer


@pytest.mark.parametrize(
    ("kind", "head"), [("bert", "bare"), ("bert", "stacked"), ("xlnet", "bare")]
)
def test_a_local_encoder_learns(comity, labelled, tmp_path, kind, head):
    encoder = ["--architecture", "transformer", "--encoder", tiny_encoder(kind, tmp_path)]
    schedule = ["--learning-rate", 0.003, "--epochs", 30]
    comity("train", labelled, "-o", "model", *encoder, "--head", head, *schedule)
    assert_learned("model")


@pytest.mark.parametrize("kind", ["bert", "distilbert", "xlnet"])
def test_stacked_begins_with_the_encoders_stock_head(tmp_path, kind):
    folder = tiny_encoder(kind, tmp_path)
    encoder, tokenizer = load_encoder(folder, 128)
    network = TransformerNetwork(encoder, 6, head="stacked", dropout=0).eval()
    stock = transformers.AutoModelForSequenceClassification.from_pretrained(folder).eval()
    theirs = [
        p for name, p in stock.named_parameters() if not name.startswith(stock.base_model_prefix)
    ]
    network.head = network.head[:-4]
    for ours, other in zip(network.head.parameters(), theirs, strict=True):
        ours.data = other.data
    inputs = {name: torch.from_numpy(array) for name, array in tokenizer.encode(TEXTS[:1]).items()}
    torch.testing.assert_close(network(**inputs)[0], stock(inputs["ids"]).logits)


@pytest.mark.parametrize("kind", ["bert", "distilbert"])
def test_a_head_on_the_first_token_skips_the_others_and_scores_the_same(tmp_path, kind):
    folder = tiny_encoder(kind, tmp_path)
    (encoder, tokenizer), (whole, _) = (load_encoder(folder, 128) for _ in range(2))
    TransformerNetwork(encoder, 2, head="bare", dropout=0)
    ids, mask = map(torch.from_numpy, tokenizer.encode(TEXTS[:5]).values())
    first, every = (each(ids, mask.long()).last_hidden_state for each in (encoder, whole))
    assert every.shape[1] > 1
    torch.testing.assert_close(first, every[:, :1])


def test_frozen_layers_stay_as_they_are_and_training_reads_only_the_start(tmp_path, monkeypatch):
    seen = {}

    def watched_fit(network, tokenizer, *arguments, **options):
        before = {name: weights.clone() for name, weights in network.encoder.named_parameters()}
        epoch = loop.fit(network, tokenizer, *arguments, **options)
        after = network.encoder.named_parameters()
        seen["changed"] = [name for name, weights in after if not weights.equal(before[name])]
        seen["tokens"] = tokenizer.length(" ".join(TEXTS))
        return epoch

    monkeypatch.setattr(train, "fit", watched_fit)
    given = {"architecture": "transformer", "encoder": tiny_encoder("bert", tmp_path), "epochs": 1}
    settings = settings_from(given | {"frozen_layers": 1, "training_tokens": 8})
    trained = train.train(settings, examples(), examples())
    assert {name.split(".")[2] for name in seen["changed"] if "pooler" not in name} == {"1"}
    assert (seen["tokens"], trained.manifest.scorer.tokenizer.length(" ".join(TEXTS))) == (8, 128)
    with pytest.raises(InputError, match="the encoder has only 2"):
        train.train(settings_from(given | {"frozen_layers": 3}), examples(), examples())


def test_head_boost_speeds_only_the_head(tmp_path, monkeypatch):
    moves = []

    def watched_fit(network, *arguments, **options):
        parts = network.head.parameters, network.encoder.parameters
        before = [parameters_to_vector(part()) for part in parts]
        epoch = loop.fit(network, *arguments, **options)
        after = [parameters_to_vector(part()).cpu() for part in parts]
        moves.append([(new - old).norm().item() for new, old in zip(after, before, strict=True)])
        return epoch

    monkeypatch.setattr(train, "fit", watched_fit)
    given = {"architecture": "transformer", "encoder": tiny_encoder("bert", tmp_path)}
    one_step = {"epochs": 1, "batch_size": 1000, "learning_rate": 1e-3}
    for boost in 1, 10:
        train.train(settings_from(given | one_step | {"head_boost": boost}), examples(), examples())
    assert np.divide(moves[1], moves[0]) == pytest.approx([10, 1], rel=0.01)


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-4), (True, 0.2)])
@pytest.mark.parametrize("kind", ["bert", "modernbert"])
def test_the_export_scores_as_trained_at_any_length(monkeypatch, tmp_path, kind, int8, tolerance):
    monkeypatch.setattr(loop, "_has_bf16", lambda: False)
    network, tokenizer = tiny_network(kind, tmp_path)
    texts = [*TEXTS[:10], "idiot", " ".join(" ".join(TEXTS).split()[:120])]
    exported = checked_export(network, tokenizer, TEXTS, int8=int8)
    trained = loop.predict(network, tokenizer, texts)
    np.testing.assert_allclose(exported.logits(texts), trained, atol=tolerance)
    assert np.isfinite(exported.blame_logits("you idiot")).tolist() == [1, 1, 1, 0, 1, 1, 1, 1, 1]


def test_a_layer_with_an_outlier_is_spared_int8_and_the_others_are_not(monkeypatch, tmp_path):
    monkeypatch.setattr(loop, "_has_bf16", lambda: False)
    network, tokenizer = tiny_network("bert", tmp_path)
    layer, seen = network.encoder.encoder.layer[0], []
    with layer.intermediate.register_forward_pre_hook(lambda _, states: seen.append(states[0])):
        loop.predict(network, tokenizer, TEXTS)
    first_token = seen[0][:, 0].mean(0)
    with torch.no_grad():  # A neuron that is huge on that token alone, and that nothing reads.
        layer.intermediate.dense.weight[0] = 5000 * first_token / first_token.square().sum()
        layer.intermediate.dense.bias[0] = -4000
        layer.output.dense.weight[:, 0] = 0
    trained = loop.predict(network, tokenizer, TEXTS)
    exported = checked_export(network, tokenizer, TEXTS)
    spared, unspared = (
        np.abs(each.logits(TEXTS) - trained).mean()
        for each in (exported, export(network, tokenizer))
    )
    assert spared < unspared / 3
    weights = {each.name for each in onnx.load_from_string(exported.onnx).graph.initializer}
    assert "encoder.encoder.layer.0.output.dense.weight.T" in weights
    assert "encoder.encoder.layer.1.output.dense.weight.T_quantized" in weights


def test_an_export_that_drifts_only_on_long_rows_is_refused(tmp_path):
    network, tokenizer = tiny_network("bert", tmp_path)

    def differ_when_long(module, inputs, output):
        return -output if output.shape[1] > 64 and not torch.onnx.is_in_onnx_export() else output

    network.encoder.encoder.layer[-1].output.register_forward_hook(differ_when_long)
    with pytest.raises(InputError, match=r"cannot export .* row of 128 tokens"):
        checked_export(network, tokenizer, TEXTS)


def test_a_tokenizer_that_scoring_cannot_reproduce_is_refused(comity, tmp_path):
    rows = [row | {"text": row["text"].replace("e", "É")} for row in labelled_rows(50, seed=0)]
    encoder = ["--architecture", "transformer", "--encoder", tiny_encoder("albert", tmp_path)]
    ran = comity("train", write_csv("in.csv", rows), "-o", "model", *encoder, code=1)
    assert "cannot reproduce this encoder's tokenizer" in ran.err and not Path("model").exists()


def test_scoring_on_the_gpu_reads_long_texts_as_the_export_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_has_bf16", lambda: False)
    network, tokenizer = tiny_network("bert", tmp_path)
    texts = [*TEXTS[:70], " ".join(TEXTS[:60]), ""]
    assert len(tokenizer.ids(texts[-2])) > 2 * tokenizer.limit
    exported = checked_export(network, tokenizer, TEXTS, int8=False)
    unexported = Unexported(network, tokenizer)
    assert unexported.logits(texts) == pytest.approx(exported.logits(texts), abs=1e-3)
    assert unexported.logits([]).shape == (0, exported.label_count)


def test_a_transformer_trained_on_a_gpu_is_saved_as_its_export(tmp_path, monkeypatch):
    monkeypatch.setattr(train, "has_gpu", lambda: True)
    given = {"architecture": "transformer", "encoder": tiny_encoder("bert", tmp_path), "epochs": 6}
    trained = train.train(settings_from(given | {"learning_rate": 3e-3}), examples(), examples())
    assert isinstance(trained.quickest, Unexported)
    trained.save(tmp_path / "model")
    saved = Classifier(tmp_path / "model").predict_proba(TEXTS)
    assert saved.std() > 0.2
    assert np.abs(saved - trained.probabilities(TEXTS)).mean() < 0.03
