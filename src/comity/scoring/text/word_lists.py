"""What a lexicon's counts of single words cannot say. No score comes from these lists: they only
decide where a link or a run of letters is worth splitting for a network to read.
"""


def _listed(text: str, separator: str | None = None) -> frozenset[str]:
    return frozenset(map(str.strip, text.split(separator)))


SECOND_PERSON = _listed("you your youre yourself yourselves u ur")
PERSONAL = _listed("you your youre yourself yourselves my all should")
"""Words that joined sentences have, and names do not."""
HOSTILE = _listed(
    """kill die death hate hurt murder rape raped shoot stab burn punch deport hitler jew jews
    muslims blacks whites asians indians mexicans gypsies immigrants refugees foreigners gays
    lesbians whores hoes tranny trannies dyke negro chinks cuck anal monkey monkeys apes"""
)
"""Violence, its usual targets and some slurs, which are discussed too often to count as abusive."""
PHRASES = _listed(
    """you are,you are a,you are an,you are so,you are such a,youre a,youre an,youre so,ur a,
    u r a,u r,is a,is an,are all,i am,i will,i hope,i hate,hope you,going to,want to,i want to,
    need to,have to,go to,go back to,shut up,piece of,son of a,you should,hate you,kill you,
    hurt you,find you,of you,all of,in a,in the,of the,what a,what an,no one,get out,was a,hes a,
    hes an,shes a,shes an,im a,im not,im gonna,im,ur,kill u,hate u,fuck u,piss off,fuck off,me off,
    my ass,your ass,your mom,should die,must die,go away,go die,xx,xxx""",
    ",",
)
"""Stock phrases, and the ornaments of user names."""
