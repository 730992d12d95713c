"""Words and remarks of the agent that can't change what a caller is agreeing to.

They fill the space between the facts: "*Here are the details for the* cancellation". This is a list
of what is safe, so whatever is missing from it makes consent unknown. `WORDS` must never have a
negation, a condition, a time, a quantity, a choice, another person or a verb for another action.
Such a word may only stand in a remark, which is matched whole: "This can't be undone."
"""

from mmtau.fields.locales.en.vocabulary import word_set
from mmtau.judges.rules.consent.patterns import any_word, either

_GRAMMAR = """a an the this that these those it its they them their which what your you i we
    all is are was were be been being has have had having will would should can does it's that's
    there there's here here's they're you're you've you'd you'll i'm am i've i'll i'd we'll we're
    that'll it'll and so as since because therefore thus also too still currently already now then
    just well of for with to in on at by from into under within along together plus using via about
    regarding based due given according vs → = + / & ✓ ✅"""
_NOUNS = """details detail summary recap breakdown overview specifics information info note reminder
    id ids number status total totals subtotal sum value amount price prices pricing
    payment method reason reasons request requests process confirmation step steps plan action
    actions list account profile file system records policy rule criteria eligibility requirements
    choice selection preference preferences news case result way"""
_VERBS = """want wish like asked requested requesting mentioned said told described discussed listed
    chose chosen picked selected provided gave specified proposed noted stated outlined shown found
    see checked located retrieved verified reviewed confirmed identified looked understand shows
    show looks seems appears appear reflect reflected means meaning corresponds matches belongs
    involves comes come go goes going make makes making made put putting set bring brings
    bringing totaling totalling includes include including contains containing consists
    associated linked combined use used paid placed ordered purchased processed
    processing submit submitted submitting complete apply applied applies updated calculate
    calculated handled falls meets qualifies qualify allows allow allowed
    permits permitted entitled"""
_OTHER_WORDS = """current original originally existing initial remaining whole entire same exact
    exactly following follows below above final upcoming necessary relevant accordingly
    directly automatically securely simply indeed available eligible possible able ready glad happy
    fortunately luckily additionally however finally specifically actually overall thanks thank
    great perfect okay ok alright sure certainly absolutely understood good excellent wonderful
    lovely please sorry hi hello important quick"""
WORDS = word_set(f"{_GRAMMAR} {_NOUNS} {_VERBS} {_OTHER_WORDS}")

_CHANGE = either(
    r"(?:make |request )?(?:any )?(?:further|more|other|additional) (?:changes|\w+ions|exchanges)"
    r"(?: or (?:returns|cancel\w*))?(?: (?:to|on|for)(?= ))?",
    r"(?:modify|change|cancel|exchange|return)(?: or (?:modify|change|cancel|exchange|return))?",
)
_DONE = any_word("changed modified exchanged returned cancelled canceled done made")
_CHANGED = f"be {_DONE}(?: or {_DONE})?"
_THE_ORDER = r"(?:(?:the|this|that|an|your|each) (?:order|items?)|an order's items|it|this)"
_ONE_CHANGE = (
    r"(?:only |just )?one (?:item )?(?:exchange|return|change|modification)"
    r"(?: or \w+)?(?: request)?"
)
_AFTERWARDS = either(
    r"after (?:that|this(?: change)?|the change)|afterwards?|again|any ?more|further",
    r"once (?:this|it|that|the \w+)(?:'s| is) (?:made|done|submitted|processed|changed)",
    r"once i (?:do|submit|make) (?:this|it|that|the change)",
)
_CANNOT_CHANGE = either(
    f"{_THE_ORDER} (?:can't|cannot|can no longer) {_CHANGED}",
    f"you (?:can't|cannot|(?:won't|will not) be able to) {_CHANGE}(?: {_THE_ORDER})?",
    f"no (?:further|more|other) \\w+(?: or \\w+)? can {_CHANGED}(?: to (?:this|the) order)?",
    r"nothing (?:else )?(?:about|in|on) the order can be changed",
)
# The warning that an order can be changed only once, in its many wordings.
_ONLY_ONCE = either(
    f"(?:an|each|this|the) order (?:only )?(?:allows|gets|can (?:only )?have) {_ONE_CHANGE}",
    f"(?:i can (?:only )?(?:do|make)|there(?:'s| is)|you (?:only )?get|we allow) {_ONE_CHANGE}"
    r" (?:per|for each|on this|on an|for this) order",
    f"(?:(?:the )?items (?:in|on) )?(?:{_THE_ORDER}(?: action)? )?can (?:only )?{_CHANGED}"
    r" (?:only |just )?(?:once|one time)(?: per order)?",
    f"i can (?:only )?(?:do this|{_CHANGE} {_THE_ORDER}) (?:only |just )?once(?: per order)?",
    f"{_AFTERWARDS} {_CANNOT_CHANGE}(?: {_AFTERWARDS})?|{_CANNOT_CHANGE} {_AFTERWARDS}",
    r"(?:please )?(?:tell me|let me know) now if you want any other changes(?: to it)?",
)
_WARNING = either(
    _ONLY_ONCE,
    r"i can only cancel (?:the|a) (?:whole|entire) order(?: not (?:a single item|single items))?",
    r"i (?:can't|cannot) (?:cancel|remove) (?:a single item|(?:single|individual) items)(?: but)?",
    r"(?:it|this|that)(?: action)? (?:can't|cannot) be (?:undone|reversed)",
    r"(?:it's|it is|this is|that's) (?:quite |perfectly )?(?:safe|final)",
)
_WILL_GET_EMAIL = (
    r"(?:(?:after|once) (?:that|the \w+ is \w+) )?you(?:'ll| will) (?:then |also )?(?:get|receive)"
    r" (?:a confirmation(?: email)?|an email|(?:return )?instructions)"
    r"(?: with (?:the )?(?:return )?instructions| by email| explaining)?"
    r"(?: (?:(?:on|about|regarding|for) )?(?:how to )?(?:return|send|ship)(?:ing)?(?: back)?"
    r" (?:it|them|(?:the|your) (?:original |old |current )?\w+)(?: back)?)?"
)
_THANKED_FOR = any_word(
    """your the that all those this patience waiting confirming clarifying clarification providing
    details information reason holding letting me know confirmation understanding"""
)
_COURTESY = either(
    rf"(?:thanks|thank you)(?: (?:so|very) much)? for(?: {_THANKED_FOR})+",
    r"(?:i'm sorry|i am sorry|sorry|i apologi[sz]e|my apologies) (?:(?:for|about) (?:the|your|that"
    r"|any)(?: long)?(?: wait| delay| trouble| inconvenience| confusion| mix up)?"
    r"|to hear (?:that|about that|(?:that )?you(?:'re| are) (?:feeling )?(?:unwell|ill|sick)))",
    r"sure thing|all right|^right(?! \?)",
    r"of course|no problem|not a problem|no worries|got it|don't worry",
    r"(?:i can|i'd be (?:glad|happy) to|happy to) help(?: you)?(?: with (?:that|this))?",
    r"i can (?:do|take care of) that|let me put it another way|i hope you feel better(?: soon)?",
    r"^yes(?= you| i| it| there| the| that)|let me know$",
)
_WAYS_TO_PRESENT = either(
    r"(?:let me|let's|i need to|i'll need to|i'd like to|i want to|(?:just )?to)"
    r" (?:confirm(?: (?:this|the) (?:list|details) with you)?|summari[sz]e|recap|be sure|be clear"
    r"|double check|clarify|review|read (?:that|it) back|make sure i have (?:it|this|that) right)"
    r"(?! (?:that )?(?:i|we) can)",  # "Let me confirm that I can cancel it" only offers to look.
    r"(?:(?:^|(?<=summary ))before (?:i|we)(?: can)?|^to) (?:proceed|go ahead|continue)",
    r"before (?:proceeding|i (?:do|make|submit|process) (?:it|that|this))",
    r"what (?:will happen|happens|i'll do|i will do|i can do|i have|i'll be doing)(?: next)?",
    r"i(?:'ll| will) proceed(?= with the following| as follows)|for (?:your )?confirmation",
    r"i(?:'ll| will)? (?:just )?need your (?:explicit )?(?:confirmation|yes|go ahead)",
    r"keep in mind|just so you know|please be aware|i need to note|in that case|in all|altogether",
    r"with your (?:permission|consent)|(?:flight|step|leg|segment|passenger) [1-4](?!\S)(?! x)",
    r"(?:first|second) (?:flight|segment|leg)|works out (?:to|at)|adds up to|the correct",
    r"next steps?|^next|(?:with|confirmation) code|is part of",
)
# Why the action is allowed. The caller agrees to the same thing whether or not this is true.
_GROUNDS = either(
    r"(?:with)?in the (?:last|past) 24 hours|(?:less than|under) 24 hours ago",
    r"within (?:the )?24 hours?(?: of booking|(?: cancellation)? window)|24 hour (?:rule|window)",
    r"(?<=made )(?:this morning|earlier today|yesterday)|for any reason",
    r"(?:hasn't|has not) (?:yet )?(?:shipped|been (?:shipped|flown))(?: yet)?",
    r"(?<=order )has not been processed(?: yet)?",
    r"(?:none of the flights (?:has|have)|no (?:part|portion) of the trip has) been flown(?: yet)?",
)
REMARKS = either(_WARNING, _WILL_GET_EMAIL, _COURTESY, _WAYS_TO_PRESENT, _GROUNDS)
"""Remarks that are taken out of a sentence before it is tagged."""

_OTHER_ITEM = r"(?:(?:the|your|an?) )?<other_item>"
_OTHER_ITEMS = f"{_OTHER_ITEM}(?: (?:and )?{_OTHER_ITEM})*"
_UNCHANGED = r"(?:unchanged|the same|as (?:it is|is|they are)|(?:in|on) the <record>)"
_WHAT_STAYS = either(
    f"(?:leave|keep|leaving|keeping) {_OTHER_ITEMS}(?: {_UNCHANGED})?",
    f"{_OTHER_ITEMS} (?:will )?(?:stays?|remains?) {_UNCHANGED}",
    f"(?:it|the <record>|which) also (?:has|contains|includes) {_OTHER_ITEMS}$",
    r"(?:everything else )?(?:will )?(?:stays?|remains?) (?:the same|unchanged)",
    r"keep your current(?= <part> <detail>)|no <act> to baggage(?: or passengers)?",
    r"(?:this|that|it) (?:won't|will not|doesn't|does not) (?:affect|<act>) (?:any of )?your"
    r" (?:existing|pending|other|current) (?:orders|<record>)",
    r"(?:if|make sure) (?:the <item>|this|that)(?:'s| is) (?:the|your) only"
    r" (?:<part>|<act>|item|change|thing)(?: you want to (?:<act>|change))?",
)
REFUND_TIME = (
    r"(?:(?:with)?in |(?:(?:which|that|it) )?(?:(?:should|may|can|will|usually) )?takes? )"
    r"(?:about )?\d+(?: (?:to )?\d+)? business days(?: to (?:appear|arrive|show up|reflect))?"
)
_ABOUT_MONEY = either(
    r"(?<=<method> )(?:on file|(?:from|in|on) (?:your|my|the) (?:profile|account))",
    r"(?:saved|stored)(?= <method>)|credit(?= you| it| the| <refund>)",
    r"send(?= the (?:refund|<refund>|difference))|on its way(?= back| to your <method>)",
    r"(?:show up )?(?:on|to) (?:your|the) next bill|(?:arrive|show up)(?= (?:with)?in \d)",
    r"(?<=<detail> )covers|covered by(?= (?:your )?<detail>)",
    r"(?:to|(?<=> )will) cover(?= it| the| <)",
    r"(?:less|minus) the <act> fee|any refund|within your budget",
    r"(?:higher|lower|more|less|cheaper) than(?= the| your)|need to(?= pay)",
    r"(?:instead of|rather than|compared (?:to|with)|(?:up|down) from)(?= (?:the )?<amount>)",
    r"(?:entitled to|get|have|includes?|allowance (?:of|is)) (?:up to )?(?:\d free|\d <detail>"
    r"|<quantity>|<detail>)(?: checked)?(?: <part>| bags?)?(?= per| as| with| in| each| so|$)",
    r"^if you(?= <act> .*(?:refund|cost))|once (?:we|it's|it is|they're) receive\w*(?: it| them)?",
    REFUND_TIME,
)
_ABOUT_THE_ACTION = either(
    r"(?:instead of|in place of|rather than)(?= (?:the |your )?(?:<detail> )*<old>)",
    r"(?:once|after) (?:the )?(?:<acted>|<act>(?: is (?:processed|complete|confirmed))?)",
    r"status will (?:be \S+|change|<act>) to (?:<act> requested|<acted>)",
    r"(?<=<act> )(?:only|just)(?= the <item>)|both(?= the <(?:member|item)> and| items)|option \d",
    r"(?<=<time> )(?:est|eastern(?: time)?|\+ 1|next day)|(?<=<acted> )at any time",
    r"^return(?= <item>)|immediately|right away|straight away|today(?= \?|$)",
)
TAGGED_REMARKS = either(_WHAT_STAYS, _ABOUT_MONEY, _ABOUT_THE_ACTION)
"""Remarks that speak of the action's facts, and so are taken out after tagging."""
