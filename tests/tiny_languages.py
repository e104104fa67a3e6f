"""Made-up rows in other languages, and an encoder and settings small enough for them."""

import random
import string

import pandas as pd
import tokenizers
import transformers

from recipes.settings import LABELS

PLAIN = {
    "es": "la página necesita una fuente y podemos hablar el viernes gracias por tu ayuda",
    "ru": "странице нужен источник и мы можем обсудить это в пятницу спасибо за помощь",
}
INSULTS = {"es": "zopenco", "ru": "балбес"}


def write_tables(folder):
    rng, rows = random.Random(0), []
    for number in range(1200):
        language, abusive = rng.choice(list(PLAIN)), rng.random() < 0.3
        words = rng.choices(PLAIN[language].split(), k=rng.randint(1, 7))
        words.insert(rng.randrange(len(words)), INSULTS[language] * abusive)
        row = {"id": "", "source": "rated", "language": language, "text": " ".join(words)}
        if number % 10:
            rows.append(row | dict.fromkeys(["toxic", "insult"], float(abusive)))
        else:
            english = f"you stupid idiot {number}" if abusive else f"see page {number}"
            rows.append(row | {"source": "translated", "english": english})
    table = pd.DataFrame(rows).reindex(
        columns=["id", "source", "language", "text", "english", *LABELS]
    )
    table.to_parquet(folder / "languages_train.parquet")
    pd.DataFrame({"text": ["¡Idiota!"]}).to_parquet(folder / "languages_test.parquet")


def write_encoder(folder, english_words):
    words = [*english_words, *" ".join(PLAIN.values()).split(), "Zopenco", INSULTS["ru"], "zażółć"]
    names = ["<s>", "<pad>", "</s>", "<unk>", "▁", *string.ascii_lowercase]
    names = list(dict.fromkeys([*names, *(f"▁{word}" for word in words)]))
    reader = tokenizers.Tokenizer(tokenizers.models.Unigram([(name, -5.0) for name in names], 3))
    reader.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=reader).save_pretrained(folder)
    shape = {"hidden_size": 36, "intermediate_size": 32, "num_attention_heads": 2}
    transformers.set_seed(0)
    config = transformers.BertConfig(vocab_size=len(names), num_hidden_layers=1, **shape)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def shrink(settings, encoder):
    """Change the `multilingual` table of the settings in place."""
    settings |= {
        "encoder": encoder,
        "borrowed_vectors": encoder,
        "languages": list(PLAIN),
        "frozen_layers": 0,
        "held_out": 0.2,
        "common_words": {"en": 100},
        "rows": {"rated": 1600, "translated": 80, "jigsaw": 800},
        "written_shares": dict.fromkeys(PLAIN, 1),
        "schedule": {"epochs": 2, "learning_rate": 5e-3, "batch_size": 32},
        "parts": [{"foreign": 1, "english": 1, "written": count} for count in (40, 0)],
    }
    settings["calibration"]["english_rows"] = {"jigsaw": 200}
