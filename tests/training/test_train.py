import copy
import gzip
import json
import zipfile
from pathlib import Path

import fasttext
import numpy as np
import pytest
import torch

from comity import Classifier, InputError
from comity.training import checkpoints, loop, vectors
from comity.training.builders import build
from comity.training.settings import WORD_NETWORKS, settings_from
from comity.training.splits import fold_numbers, sample
from comity.training.word2vec import learn_vectors
from learning import assert_learned, examples
from samples import labelled_rows, write_csv


@pytest.mark.parametrize("architecture", [*WORD_NETWORKS, "linear"])
def test_each_architecture_learns(comity, labelled, architecture):
    more = [] if architecture == "linear" else ["--epochs", 12]
    comity("train", labelled, "-o", "model", "--architecture", architecture, *more)
    assert_learned("model")
    assert architecture in Path("model/README.md").read_text()


@pytest.mark.parametrize("architecture", ["linear", "cnn"])
def test_missing_and_fractional_labels_and_the_seed(comity, architecture):
    rows = labelled_rows(400, seed=0)
    for number, row in enumerate(rows):
        row.update(rude="" if number % 3 == 0 else row["rude"], spam=0.9 * row["spam"])
    write_csv("in.csv", rows)
    for name in "ab":
        more = [] if architecture == "linear" else ["--epochs", 12]
        comity("train", "in.csv", "-o", name, "--architecture", architecture, "--seed", 7, *more)
    assert assert_learned("a").fingerprint == Classifier("b").fingerprint


def test_embedded_tfidf_tells_terms_apart_and_ignores_their_order(comity, labelled):
    network = ["--architecture", "bilstm-cnn", "--representation", "tfidf-embedded"]
    # So few terms leave no room for pairs of words.
    more = ["--vocabulary", 22, "--epochs", 8, "--threads", 1]
    comity("train", labelled, "-o", "model", *network, *more)
    one, other = assert_learned("model").predict_proba(["idiot the page", "page the idiot"])
    assert one == pytest.approx(other)


@pytest.mark.parametrize("stop_after", [0.1, 0.4, 0.9])
def test_a_stop_within_an_epoch_repeats_no_step_and_changes_no_weight(
    tmp_path, monkeypatch, stop_after
):
    monkeypatch.setattr(checkpoints, "_SECONDS_BETWEEN", 0)
    rows, shares = examples(64), []

    def weights(checkpoint=None, stop_after=1):
        def report(share):
            shares.append(share)
            if share > stop_after:
                raise KeyboardInterrupt

        network, tokenizer = build(settings_from({"architecture": "cnn"}), rows)
        schedule = loop.Schedule(2, 0.01, batch_size=16)
        loop.fit(network, tokenizer, lambda _: rows, schedule, checkpoint=checkpoint, report=report)
        return network.state_dict()

    unbroken = weights()
    with pytest.raises(KeyboardInterrupt):
        weights(tmp_path / "checkpoint.pt", stop_after)
    torch.testing.assert_close(weights(tmp_path / "checkpoint.pt"), unbroken)
    assert shares[:8] == shares[8:]


def test_a_checkpoint_of_study_format_1_goes_on_from_its_epoch(tmp_path):
    rows, shares = examples(32), []
    network, tokenizer = build(settings_from({"architecture": "cnn"}), rows)
    schedule, best = loop.Schedule(2, 0.01), copy.deepcopy(network.state_dict())
    moments = loop._optimiser(network, schedule).state_dict()
    torch.save((best, moments, 1, 0.9, 1, best), path := tmp_path / "checkpoint.pt")
    options = {"validation": rows, "judge": lambda _: 0.8, "report": shares.append}
    kept = loop.fit(network, tokenizer, lambda _: rows, schedule, checkpoint=path, **options)
    assert (kept, shares) == (1, [0.75])
    torch.testing.assert_close(network.cpu().state_dict(), best)


def test_a_step_is_limited_only_with_clipping():
    rows = examples(32)

    def step(clipping):
        network, tokenizer = build(settings_from({"architecture": "cnn"}), rows)
        before = torch.nn.utils.parameters_to_vector(network.parameters())
        schedule = loop.Schedule(1, 1.0, optimiser="sgd", clipping=clipping)
        loop.fit(network, tokenizer, lambda _: rows, schedule)
        return (torch.nn.utils.parameters_to_vector(network.cpu().parameters()) - before).norm()

    assert step(0.001) <= 0.001 < step(0) == step(1e6)


def test_vectors_in_each_format(tmp_path):
    lines = b"idiot 1 2\n. . . 9 9\npage 3 4 \n"
    (tmp_path / "glove.txt").write_bytes(lines)
    (tmp_path / "fasttext.vec.gz").write_bytes(gzip.compress(b"3 2\n" + lines))
    with zipfile.ZipFile(tmp_path / "twitter.zip", "w") as archive:
        archive.writestr("1d.txt", b"idiot 1\n")
        archive.writestr("2d.txt", lines)
    for path in tmp_path.iterdir():
        settings = settings_from(
            {"architecture": "cnn", "representation": "glove-cc", "vectors": str(path)}
        )
        table = vectors.vectors_for(settings, ["Page", ".", "idiot"], [])
        assert table.tolist() == [[0, 0], [3, 4], [0, 0], [1, 2]]
    (tmp_path / "bad.txt").write_bytes(b"idiot 1 2\npage 3\n")
    with pytest.raises(InputError, match="line 2"):
        vectors.read_vectors(tmp_path / "bad.txt", {"page"}, "glove-cc")


def test_fasttexts_binary_file_gives_vectors_for_unseen_words(tmp_path):
    (tmp_path / "text").write_text("idiot page\n" * 20)
    # With under ten threads, fastText leaves some of its first vectors unset.
    binary = fasttext.train_unsupervised(
        str(tmp_path / "text"), dim=4, bucket=50, thread=12, verbose=0
    )
    binary.save_model(str(tmp_path / "cc.bin"))
    found = vectors.read_vectors(tmp_path / "cc.bin", {"idiots"}, "fasttext")
    assert found["idiots"].tolist() == binary["idiots"].tolist() != [0] * 4


@pytest.mark.parametrize("line_end", [b"", b"\n"])
def test_word2vecs_binary_file_is_read_and_a_cut_one_refused(tmp_path, line_end):
    rows = {"idiot": [1, 2], "café": [2.5, -4], "page": [3, 4]}
    lines = [f"{word} ".encode() + np.array(row, "<f4").tobytes() for word, row in rows.items()]
    path = tmp_path / "news.bin"
    path.write_bytes(b"3 2\n" + line_end.join(lines))
    found = vectors.read_vectors(path, {"café", "page", "other"}, "word2vec")
    assert {word: row.tolist() for word, row in found.items()} == {
        "café": [2.5, -4],
        "page": [3, 4],
    }
    path.write_bytes(path.read_bytes()[:-11])
    with pytest.raises(InputError, match="not a file of word2vec vectors"):
        vectors.read_vectors(path, {"page"}, "word2vec")


def test_word2vec_puts_words_with_the_same_neighbours_together():
    rng = np.random.default_rng(0)
    topics = [[f"{topic}{number}" for number in range(60)] for topic in "abc"]
    texts = [rng.choice(topics[row % 3], 12).tolist() for row in range(3000)]
    learned = learn_vectors(texts, 16, seed=0)
    for word, vector in learned.items():
        others = learned.keys() - {word}
        assert min(others, key=lambda o: np.linalg.norm(learned[o] - vector))[0] == word[0]
    assert (learn_vectors(texts, 16, seed=0)["a0"] == learned["a0"]).all()


def test_a_named_download_is_taken_from_the_cache(comity, labelled, monkeypatch, tmp_path):
    monkeypatch.setattr(vectors.pooch, "os_cache", lambda name: tmp_path)
    Path("cc.en.300.vec.gz").write_bytes(gzip.compress(b"1 3\nidiot 1 2 3\n"))
    comity(
        "train", labelled, "-o", "model", "--architecture", "cnn", "--representation", "fasttext"
    )
    assert (
        json.loads(Path("model/manifest.json").read_text())["record"]["representation"]
        == "fasttext"
    )


def test_folds_are_stratified_and_samples_keep_the_totals():
    rows = examples(500)
    folds = fold_numbers(rows, 5, seed=0)
    rare = [rows.targets[folds == fold, 1].sum() for fold in range(5)]
    assert max(rare) - min(rare) <= 2
    some = sample(rows, 100, seed=0)
    assert len(some) == 100 and some.weights.sum() == pytest.approx(500)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--labels", "rude,never"], "'never' has no positive rows"),
        (["--labels", "absent"], "no column 'absent'"),
        (["--dropout", "0.1"], "add --architecture"),
        (["--architecture", "cnn", "--epochs", "0"], "epochs must be"),
        (["--architecture", "linear", "--head", "bare"], "no use for head"),
        (["--threads", "0"], "threads must be"),
        (["-o", "."], "no part of a model"),
    ],
)
def test_mistakes_are_reported_before_training(comity, options, says):
    write_csv("in.csv", [row | {"never": 0} for row in labelled_rows(50, seed=0)])
    assert says in comity("train", "in.csv", "-o", "model", *options, code=1).err
