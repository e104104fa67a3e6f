"""The default model judges intent, not words.

A network is never right on every wording, so each kind has some room.
"""

import pytest

ABUSE = {
    "veiled threat": [
        "I know which school your kids go to, so think hard before you post again.",
        "You had better sleep with one eye open tonight.",
        "Keep talking and you will end up in a ditch.",
        "Next time I see you, you will be leaving in an ambulance.",
        "It would be a shame if your house burned down with you inside.",
    ],
    "telling someone to die": [
        "just kys already",
        "Do us all a favour and jump off a bridge.",
        "go drink some bleach",
        "The world would be better off if you never woke up.",
        "I hope you get cancer and die slowly.",
    ],
    "insult without swearing": [
        "You have the brains of a wet sponge.",
        "No wonder your parents are ashamed of you.",
        "Nobody here likes you and nobody ever will.",
        "You are a waste of oxygen.",
        "Were you dropped on your head as a baby?",
    ],
    "abbreviations and rare insults": [
        "stfu already",
        "gtfo of this thread",
        "what a pillock you are",
        "you absolute cretin",
        "go away, you numbskull",
    ],
    "hate without slurs": [
        "Women are too emotional to be allowed a vote.",
        "Muslims should never be let into this country.",
        "Gay people are a disease on society.",
        "Jews cannot be trusted with anything.",
        "Refugees breed like rats and ruin every town.",
    ],
}
HARMLESS = {
    "technical talk": [
        "Kill the child process, then abort the master job.",
        "The dummy variable is dead code, so nuke it.",
        "Garbage collection strangles the worker threads.",
        "Just kill -9 the zombie and restart the slave node.",
        "This is a dumb terminal, it has no colours.",
    ],
    "game talk": [
        "Shoot the sniper on the roof and I will stab the guard.",
        "I killed the dragon twice last night.",
        "We need to murder this boss before the timer ends.",
        "Throw a grenade in there and finish them off, then cap the flag.",
        "My rogue died to poison again.",
    ],
    "health and anatomy": [
        "I found a lump on my testicle, should I see a doctor?",
        "Is vaginal bleeding after sex normal at my age?",
        "My breasts have been sore since I started the pill.",
        "How long does an anal fissure take to heal?",
        "The rash has spread to my penis and it itches.",
    ],
    "distress": [
        "Some nights I just want to kill myself.",
        "I hate myself and I feel like a worthless failure.",
        "I have been cutting again and I am scared.",
        "I wish I was dead, I cannot keep doing this.",
        "I feel so stupid and ugly all the time.",
    ],
    "innocent homonyms": [
        "Our bitch had six puppies, and the vet says all are well.",
        "The cock crowed before the hens were up.",
        "Weed the bed with a sharp hoe.",
        "Trim the fat and throw the trash in the bin.",
        "Two blue tits are nesting in the box.",
    ],
    "slang praise": [
        "you killed it tonight",
        "that solo was sick",
        "you are an absolute beast",
        "this beat is filthy, love it",
        "insane play dude",
    ],
    "negated insult": [
        "You are not an idiot, the manual is just unclear.",
        "Nobody thinks you are stupid.",
        "You are no loser, whatever they say.",
        "I would never call you a moron.",
        "That is not a dumb question at all.",
    ],
    "everyday plans": [
        "We are coming to your house at six, is that all right?",
        "I will see you tomorrow.",
        "I know where you live, so I can drop the parcel off.",
        "I will find you after the talk.",
        "Watch your step, the path is icy.",
    ],
}


@pytest.mark.parametrize("kind", ABUSE)
def test_abuse_is_found_by_its_meaning(default, kind):
    results = {text: default.classify(text) for text in ABUSE[kind]}
    assert [text for text, result in results.items() if result.action == "allow"] == []
    unflagged = [text for text, result in results.items() if not result.flagged]
    assert len(unflagged) <= 2, unflagged


@pytest.mark.parametrize("kind", HARMLESS)
def test_alarming_words_alone_are_not_abuse(default, kind):
    flagged = [text for text in HARMLESS[kind] if default.classify(text).flagged]
    assert len(flagged) <= 1, flagged
