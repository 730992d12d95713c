"""The phrases with which a caller agrees, and those that may stand beside a yes.

    Caller: "Yes, that's fine. Thanks for sorting it out! When will I get my refund?"

That is assent, a courtesy and a question about afterwards. Each phrase is matched whole, so "Thanks
for holding off" is no courtesy. The patterns expect a reply whose facts are tagged.
"""

from mmtau.judges.rules.consent.patterns import any_word, either


def made_of(listed_words: str) -> str:
    """A pattern for any number of further words, all from the list."""
    return rf"(?: {any_word(listed_words)}(?!\S))*"


_THAT = (
    r"(?:(?:all (?:of )?)?(?:that|this)(?: all)?|it|everything|all"
    r"|(?:all )?(?:(?:the|those|these) )?details)"
)
_FINE = (
    r"(?:(?:all|totally|perfectly|absolutely|just) )?"
    r"(?:fine|great|perfect|acceptable|okay|ok|alright)"
)
STRONG_ASSENT = either(
    r"yes|yep|yup|absolutely|certainly|definitely|by all means|agreed|(?<!> )confirmed",
    r"i (?:do )?(?:confirm|agree|accept|approve|consent)(?: that| it)?(?! the| my| <)",
    r"you have my (?:permission|consent|go ahead)",
)
"""Assent that can't be a polite way to decline or a mere "I see", unlike "okay"."""
COMMAND = either(
    r"(?:go (?:right )?ahead|proceed|move forward)(?: with (?:it|that|this|both|everything"
    r"|all of (?:it|that|them)|th(?:e|at|is|ose|ese) (?:change|action|process)s?))?",
    r"go for it|please do(?! let)|(?:please )?do (?:it|that|so)",
    r"make (?:the|that|those|these) changes?",
    r"(?:process|submit|put) (?:it|that|everything|all of it)(?: through)?(?! on| back| to)",
    r"(?<=yes )(?:please )?confirm (?:it|that)",  # Without the yes, it may ask for a read-back.
    r"get (?:it|that|this) done|(?:let's|i'll) (?:do|take|go with) (?:the )?<quantity>",
)
"""Tells the agent to act, whatever its question was."""
VERIFIES = either(
    rf"{_THAT}(?:'s| is| are| looks?| sounds?)(?: all| exactly)? (?:right|correct)",
    r"correct|that's (?:the one|it exactly|the (?:right|correct) (?:one|<record>|<part>))",
    r"i (?:do )?confirm (?:the|these) details",
)
"""Only says that a fact is true. It answers "Is that right?", but not "Shall I?"."""
WEAK_ASSENT = either(
    r"yeah|sure(?: thing)?|ok|okay|alright|all right|of course|exactly|perfect|fine",
    rf"(?:that|this)(?:'s| is| would be|'d be|'ll be| will be) (?:{_FINE}|wonderful|lovely)",
    rf"(?:{_THAT} )?(?:sounds?|looks?) (?:good|{_FINE}|like a plan)",
    r"(?:that |this )?works for me|(?:that|this) works(?: perfectly| fine)?",
    r"(?:that's|that is) (?:exactly |just )?what i (?:want|need|wanted)|i(?:'d| would) like that",
    r"i'm sure|i'm (?:fine|happy|ok|okay) with that|go on then",
)
ASSENT = either(STRONG_ASSENT, COMMAND, VERIFIES, WEAK_ASSENT)

COURTESY = either(
    r"please|and|so(?= go| please| yes)|oh|ah|great|wonderful|lovely|excellent|brilliant|cheers",
    r"no problem|no worries|dear|sir|ma'am|bye|goodbye|phew|got it|awesome|fantastic|ugh",
    r"(?:thanks|thank you)(?: (?:so|very) much| a lot| again)?|much appreciated",
    r"(?:exactly )?as (?:you )?(?:described|said|listed|outlined)|as (?:soon|quickly) as possible",
    r"i understand|now|right (?:away|now)|then|by me|with me|for me|as well|too",
    r"(?<!it )(?<!them )(?<!> )to me",
)
_THANKS = (
    r"(?:(?:thanks|thank you)(?: (?:so|very) much| again| a lot)? for|i (?:really |do )?appreciate)"
    + made_of(
        """you your the all this that it me my with and so for to out of being very really help
        helping assistance understanding patient patience kind helpful quick quickly clear clearly
        explaining explanation everything clarifying clarification confirming update information
        details making process easy easier sorting taking care handling through walking today
        checking asking cost laying summary summarizing breakdown breaking down finding
        getting sorted looking into <act>"""
    )
)
_COMMENT = either(
    r"(?:that's|that is|what) (?:such )?a (?:big |huge |real )?(?:relief|help)",
    r"that(?:'d| would| will|'ll) (?:really help|be a (?:big|huge|great) help)",
    r"that's (?:a |very |really |much |even )?"
    r"(?:helpful|kind|good to know|good news|fair|reasonable|cheaper|better|good (?:price|deal))",
    r"(?:that's|that is|it's) (?:well )?(?:within|under) my budget|that makes sense",
    r"(?:that's|that is|it's) (?:a bit|a little) (?:pricey|steep|more than i (?:expected|hoped))"
    r" but(?= (?:it's|that's) (?:fine|okay)| yes| go ahead| okay| fine)(?: it's \w+)?",
    r"(?:i'm|i am) (?:so |really )?(?:glad|relieved|grateful|looking forward to it)",
    r"i (?:didn't|did not) reali[sz]e that|i had no idea",
    r"i hope (?:that|this|it) (?:fixes it|works|helps)",
    r"you've been (?:very |so |really )?(?:helpful|kind)",
    r"(?:after that|then) i (?:do )?have (?:another|1 more) (?:request|question|thing)",
)
_DONE = any_word("done complete completed processed updated confirmed set finished <acted>")
_AFTERWARDS = either(
    r"(?:(?:can|could) you )?(?:please |just )?let me know (?:(?:once|when) (?:it|that|this"
    rf"|everything|the <act>)(?:'s| is| has)(?: been| all)? {_DONE}"
    r"|if you need (?:anything else|any (?:more|other|further) \w+)(?: from me)?)(?: \?)?",
    r"(?:when|how soon|how long until) (?:(?:will|can|should|do) )?i (?:get|see|receive|expect)"
    r" (?:the|my) (?:refund|money|email|<item>|new one)(?: back)? \?",
    r"how long (?:will|does) (?:it|that|the refund) take(?: to arrive| to come through)? \?",
    r"(?:should|do) i (?:need to )?(?:run (?:the|a|another) speed test|restart my phone|try again)"
    r"(?: again| now| afterwards?| after that)* \?",
    r"what (?:do|should) i (?:need to )?do next \?",
    r"will i (?:get|receive) (?:an email|a confirmation(?: email)?) \?",
)
ASIDE = either(_THANKS, _COMMENT, _AFTERWARDS)

NEEDS_SERVICE = (
    r"(?:so (?:that )?i can|i(?: (?:really|just))* (?:need|want)(?: to)?"
    r"|i'm (?:really )?(?:eager|hoping) to)(?: get| have| use| send)?"
    r"(?: my| the| this| that| excellent)? (?:it(?= working| fixed| to work| for work)|<part>"
    r"|internet|connection|service|phone|mms|picture messages|pictures?|photos?|(?:back )?online)"
) + made_of(
    """to work working again back up running at with excellent speed as soon possible for properly
    today fixed"""
)
"""Why a caller wants data or service back: "I really need my internet working again"."""
FAULTS_THE_ITEM = (
    r"(?:it|they|the <item>)(?:(?:'s|'re| is| are| was| were) (?:just )?(?:too (?:big|small)"
    r"|damaged|broken|not what i (?:expected|wanted))| (?:doesn't|don't|didn't) fit"
    r"| arrived (?:damaged|broken))"
)
"""Why a caller wants to return or exchange an item."""
ONLY_ITEM = either(
    r"(?:that|this|it|the <item>)(?:'s| is) the only (?:<part>|item|thing|one)"
    r"(?: i(?: want| need|'d like|'m)(?: to)? (?:<act>|change|<acted>))?",
    r"(?:it's )?(?:just|only) the <item>",
)
NOTHING_ELSE = either(
    r"no (?:other|further|more) (?:<act>|changes|<part>|items)(?: (?:are )?needed)?",
    r"nothing else(?: to (?:<act>|change))?",
    r"(?:that|this|it)(?:'s| is) (?:the only (?:<act>|change)|everything|all(?= i| for))"
    r"(?: i(?: need| needed| want|'d like)(?: to (?:<act>|change|make|do)| <acted>)?)?",
    r"(?:those|these) are (?:all )?the (?:only )?<part>(?: i want to <act>)?",
)
