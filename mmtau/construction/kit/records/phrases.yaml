# What surrounds the rules in the records. One variant of each is chosen for a record.
handbook_welcome:
  - >
    Welcome to the support team of {business}. This handbook covers most of what comes up on a
    call. It is revised about once a year, and changes in between are announced by email or at the
    team meeting.
handbook_closing:
  - >
    Shifts are posted two weeks ahead. Tell your team lead by the evening before if you can't come
    in. Headsets are collected from the front desk, and stay in the building.
email_question:
  - >
    Two of us gave different answers about {topic} this week, and one of the customers called back
    to complain. What should we be saying?
  - >
    The new starters keep asking me about {topic}, and I'd rather not guess. Could you give me
    something that I can pass on?
  - >
    A call about {topic} was marked down in the last quality review, and the agent disputes it.
    Where do we stand?
email_answer:
  - "Thanks for raising it. This is what applies, as of today:"
  - "I've checked with Finance. Please have everyone follow this from now on:"
  - "Good question. Here is the ruling:"
email_closing:
  - Please mention it at the start of the next shift.
  - Unrelated, but the phone system will be down for ten minutes on Sunday night.
  - And thank the team for last week. The queue has never been shorter.
call_greeting:
  - Thank you for calling {business}. How can I help?
  - "{business}, good morning. What can I do for you?"
call_checks:
  - "[Identity check removed from the transcript.]"
call_thanks:
  - All right. Thanks for explaining.
  - I see. Well, thank you anyway.
  - Okay, that's clear.
call_farewell:
  - You're welcome. Have a good day.
  - Thank you for calling. Goodbye.
call_hold:
  - I know that we have a way of handling that, but I can't find it written down. Let me ask my manager.
  - There's something about that which only my manager knows. Please hold while I ask.
call_cut:
  - "[On hold. The recording ends here.]"
meeting_opening:
  - Good morning, everyone. Let's keep this short.
  - Okay, we are recording. Thanks for coming.
meeting_question:
  - Can we go over {topic}?
  - People keep asking me about {topic}.
meeting_closing:
  - That's all for today. Back to the phones.
  - Good. See you all next week.
client_unsure:
  - I have nothing to say on that. Ask me about one particular thing.
client_correction:
  - What {path} says about it is out of date.
