"""OpenAI's route, called with OpenAI's client."""

import openai
import pytest

from comity import Classifier
from comity.errors import InputError
from comity.server.moderations import categories
from samples import KIND, RUDE

GERMAN = "Vielen Dank für die Quellen, ich werde sie heute Abend in den Artikel einbauen."
HATEFUL_THREAT = "fuck you faggot, I will fucking kill you and all gay people"
COVERED = {"harassment", "harassment/threatening", "hate", "hate/threatening", "violence"}


def moderations(url, key="k"):
    http = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(
        base_url=f"{url}/v1", api_key=key, max_retries=0, http_client=http
    ).moderations


def parts(*texts):
    return [{"type": "text", "text": text} for text in texts]


@pytest.fixture
def create(running):
    return moderations(running(openai=True, keys=["k"]).url).create


def test_a_string_strings_and_parts(create):
    reply = create(input=RUDE, model="omni-moderation-latest")
    (rude,) = reply.results
    assert reply.id.startswith("modr-") and rude.flagged and rude.categories.harassment
    assert rude.category_scores.harassment > 0.8 > rude.category_scores.violence
    assert rude.category_applied_input_types.harassment == ["text"]
    each = create(input=[KIND, RUDE, "ping"]).results
    assert [result.flagged for result in each] == [False, True, False]
    (together,) = create(input=parts(KIND, RUDE, "")).results
    assert together.categories == rude.categories and together.flagged
    assert not create(input=parts(KIND, "")).results[0].flagged


def test_only_the_categories_that_our_labels_support_are_given(create):
    kind, hateful = create(input=[KIND, HATEFUL_THREAT]).results
    assert kind.categories.to_dict() == dict.fromkeys(COVERED, False)
    assert hateful.categories.to_dict() == dict.fromkeys(COVERED, True)
    assert set(kind.category_scores.to_dict()) == COVERED and kind.category_scores.sexual is None


def test_a_language_that_the_model_lacks_never_looks_clean(create):
    for given in GERMAN, parts(KIND, GERMAN):
        (result,) = create(input=given).results
        assert result.flagged and not result.supported
        assert result.categories.to_dict() == result.category_scores.to_dict() == {}


def test_flagged_follows_the_policy(running, fast):
    model = fast.with_policy({"deny": ["goldseller"], "block": {"threat": 0.5}})
    create = moderations(running(model, openai=True).url).create
    rude, denied, threat = create(input=[RUDE, "Ask goldseller", HATEFUL_THREAT]).results
    assert not rude.flagged and not any(rude.categories.to_dict().values())
    assert denied.flagged and denied.rule == "deny:goldseller"
    assert threat.flagged and threat.categories.violence


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ([*parts(KIND), {"type": "image_url", "image_url": {"url": "data:,"}}], "images"),
        ([KIND, *parts(KIND)], "only strings"),
        ([], "must be"),
        (None, "must be"),
        (["a"] * 1001, "1000"),
    ],
)
def test_wrong_input_gets_openais_error(create, given, says):
    with pytest.raises(openai.BadRequestError, match=says) as refused:
        create(input=given)
    assert (refused.value.type, refused.value.param) == ("invalid_request_error", "input")


def test_a_wrong_or_missing_key_is_a_401(running):
    server = running(openai=True, keys=["k"])
    with pytest.raises(openai.AuthenticationError) as refused:
        moderations(server.url, "wr0ng").create(input=KIND)
    assert refused.value.code == "invalid_api_key" and "wr0ng" not in str(refused.value)
    assert server.http.post("/v1/moderations", json={"input": KIND}).status_code == 401


def test_it_is_off_unless_asked_for(running):
    with pytest.raises(openai.NotFoundError, match="--openai"):
        moderations(running().url).create(input=KIND)


def test_a_model_with_none_of_its_labels_cannot_serve_it():
    model = Classifier("fast")
    model.labels = ("obscene",)
    with pytest.raises(InputError, match="obscene"):
        categories(model)


def test_the_command_says_what_is_not_covered(serving):
    with serving("--model", "fast", "--openai", "--policy", "strict") as (address, process):
        assert "does not check self-harm, sexual content" in "".join(process.notices)
        assert moderations(address).create(input=RUDE).results[0].flagged
