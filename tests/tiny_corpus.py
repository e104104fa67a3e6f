"""A made-up corpus in the shape of the recipe's tables, and settings small enough for it."""

import random
import shutil
import string
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w
import transformers
import wordfreq

import recipes
import tiny_languages
from comity.scoring.scorers import Cascade
from comity.scoring.storage.folder import write_folder
from comity.scoring.text.language import TABLE
from comity.scoring.text.windows import Windows
from comity.server.perspective.attributes import LABELS as ATTRIBUTES
from comity.training.calibrate import uncalibrated_manifest
from comity.training.export import export
from comity.training.loop import Schedule, fit
from comity.training.networks.transformer import TransformerNetwork, load_encoder
from recipes.fitting import as_examples
from recipes.settings import LABELS, Recipe

PLAIN = "the page needs a source and we can discuss this part on friday thanks for your edit people"
MARKERS = dict(zip(LABELS, ["shutup", "scum", "damn", "stab", "idiot", "vermin"], strict=True))
RESERVED = "the page needs a source you reserved idiot"
WORDS = [*PLAIN.split(), *MARKERS.values()]


def comments(count, rng, source, abuse=0.2):
    rows = []
    for _ in range(count):
        fired = {label: rng.random() < abuse for label in LABELS}
        words = rng.choices(PLAIN.split(), k=rng.randint(4, 10))
        words += [MARKERS[label] for label in LABELS if fired[label]]
        rng.shuffle(words)
        fired["toxic"] = any(fired[label] for label in LABELS if label != "obscene")
        labels = {label: float(fired[label]) for label in LABELS}
        split = "validation" if rng.random() < 0.35 else "train"
        rows.append({"id": "", "source": source, "text": " ".join(words), "split": split, **labels})
    return pd.DataFrame(rows)


def write_tables(folder, rng):
    jigsaw = comments(1500, rng, "jigsaw")
    jigsaw.loc[0, ["text", "split"]] = RESERVED.upper(), "train"
    jigsaw = jigsaw.drop(columns="source").rename(columns={"text": "comment_text"})
    marked = comments(150, rng, "toxic_spans", abuse=0)
    marked = marked.assign(text="idiot " + marked.text, toxic=1.0, insult=1.0)
    more = [
        comments(300, rng, "cad"),
        comments(300, rng, "dynahate"),
        comments(60, rng, "cooking", 0),
    ]
    scored = comments(200, rng, "bluesky")
    attributes = {label: name for name, label in ATTRIBUTES.items()}  # Some labels have two.
    scores = {name: 0.02 + 0.8 * scored[label] for label, name in attributes.items()}
    tables = {
        "perspective_recent": scored[["text", "source"]].assign(**scores),
        "jigsaw_train": jigsaw,
        "jigsaw_test": pd.DataFrame({"comment_text": [RESERVED]}),
        "extra": marked.drop(columns="split"),
        "more_english": pd.concat(more),
        "toxic_spans": marked[["text", "split"]].assign(spans=[[[0, 5]]] * len(marked)),
    }
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet")


def write_encoder(folder):
    letters = string.ascii_lowercase
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *(f"##{c}" for c in letters)]
    names = list(dict.fromkeys([*names, *letters]))
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(names), num_hidden_layers=1, **shape)
    transformers.set_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab={name: n for n, name in enumerate(names)}).save_pretrained(
        folder
    )
    return str(folder)


def write_previous(folder, encoder, rng):
    """Write a last release's model, with one small transformer on both sides of its cascade."""
    rows = as_examples(comments(800, rng, "jigsaw"), LABELS)
    pretrained, tokenizer = load_encoder(encoder, 64)
    pretrained.pooler = None
    network = TransformerNetwork(pretrained, len(LABELS), head="mean-max", dropout=0, blames=True)
    fit(network, tokenizer, lambda _: rows, Schedule(epochs=8, learning_rate=1e-2))
    scorer = export(network, tokenizer)
    cascade = Cascade(scorer, scorer, [0.5] * len(LABELS), threshold=0.001)
    write_folder(folder, uncalibrated_manifest(rows, [], Windows(900), cascade), "")
    return folder


def tiny_settings(encoder):
    settings = tomllib.loads((Path(recipes.__file__).parent / "settings.toml").read_text("utf-8"))
    settings["corpus"] |= {"written": 300, "freehand": 60, "held_out": 0.2}
    settings["corpus"]["reserved"] = ["jigsaw_test.parquet"]
    settings["vocabulary"] |= {"list": "small", "rows": 400, "rated": 600, "never_misspelt": 50}
    counts = dict.fromkeys(["cad", "dynahate", "cooking", "toxic_spans"], 200)
    settings["pool"] |= {"lone_words": 20, "rows": counts}
    settings["lessons"] |= dict.fromkeys(
        ["disguised", "buried", "identities", "endings", "foreign"], 30
    )
    settings["lessons"]["languages"] = ["sv"]
    students = settings["students"]
    students["transformer"]["encoder"] = encoder
    students["gru"]["shape"] = {"width": 16, "hidden": 8}
    for network in (students["gru"], students["trigram"], *students["transformer"]["passes"]):
        network["schedule"] = {"epochs": 4, "learning_rate": 1e-2, "batch_size": 48}
    students["trigram"]["schedule"]["epochs"] = 10
    return settings


def tiny_recipe(folder):
    """Write all that the recipe takes, and return it."""
    rng = random.Random(0)
    (folder / "data").mkdir()
    write_tables(folder / "data", rng)
    common = wordfreq.top_n_list("en", 600, ascii_only=True)
    words = list(dict.fromkeys([*WORDS, *common]))
    vectors = np.random.default_rng(0).normal(size=(len(words), 16)).round(3)
    lines = [
        " ".join([word, *map(str, vector)]) for word, vector in zip(words, vectors, strict=True)
    ]
    (folder / "glove.txt").write_text("\n".join(lines))
    for size in ("large", "insane"):
        (folder / f"american-english-{size}").write_text("idiom\nVernon\nscud\n")
    settings = tiny_settings(write_encoder(folder / "encoder"))
    previous = write_previous(folder / "previous", folder / "encoder", rng)
    tiny_languages.write_tables(folder / "data")
    encoder = tiny_languages.write_encoder(folder / "multilingual", WORDS)
    tiny_languages.shrink(settings["multilingual"], encoder)
    (folder / "work").mkdir()
    shutil.copy(TABLE, folder / "work")  # It takes minutes to build, however small the corpus.
    (folder / "settings.toml").write_text(tomli_w.dumps(settings))
    return Recipe(
        settings, folder / "data", folder / "work", previous, folder / "glove.txt", folder
    )
