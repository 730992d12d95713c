# The cues by which an imported call is read. Each list has regular expressions, for any letter case.

# How a transcript labels its speakers. Every locale's labels are known in any transcript.
agent_labels:
  - ((ai|virtual|voice|live|human|support) )?(agent|assistant)
  - (chat|voice)? ?bot|ai|gpt|model|ivr
  - rep|representative|advis[eo]r|operator|csr|support
  - customer (service|support|care)( agent| rep| representative)?
caller_labels:
  - calle[re]|customer|(end )?user|human|client|contact|visitor|guest|patient|member

# A short sound of only these words is a backchannel. The first is any hum, such as "uh-huh".
listening:
  - "[aeou]*[hm][ahmou]*"
  - oh|ok|okay|yeah|yep|yup|yes|right|alright|all right|sure|i see|got it
# A very short sound of the caller's is one too, unless it has a digit or one of these words.
wants_the_turn:
  - no|nope|wait|stop|hold|hang|but|sorry|what|hello|excuse|agent|operator
# What a caller says to a silent agent, without punctuation.
prompts:
  - hello|hi|are you (still )?there|(is )?anyone there|can you hear me

# A caller who begins like this shows that the channels are swapped.
agents_greetings:
  - (how|what) (can|may) (I|we) (help|assist|direct|do for)
  - thanks? (you )?for (contacting|calling(?! (me|back)))
  - welcome to|you('ve| have) reached
  - call (is|may be|will be) (being )?(recorded|monitored)
# Music after one of these is a hold, and not dead air.
hold_announcements:
  - on (a \w+ )?hold|(please|to|you) hold|hold (please|the line)|stay on the line
  - transferring|transfer you|connect(ing)? you
