# What the scripted caller says and listens for at the airline. phrasebook.py explains the sections.
says:
  vague_opening: Hello. It's about my travel arrangements.
  hello: ["Hi.", "Hello."]
  user_id: ["My user id is {user_id}.", "The user id is {user_id}."]
  changed_mind: ["No, I've changed my mind.", "No, wait, I've changed my mind."]
  that_is_all: ["No, that's all, thank you.", "Nothing else, thanks."]

  book: [I'd like to book a flight., I want to make a new reservation.]
  cancel: ["I'd like to cancel {trip}.", "Please cancel {trip}."]
  change_flight: ["I'd like to change a flight on {trip}.", "I need to fly on a different day, for {trip}."]
  change_cabin: ["I'd like to change the cabin for {trip}.", "I want a different class for {trip}."]
  add_bags: ["I'd like to add luggage to {trip}.", "I need extra baggage on {trip}."]
  remove_bag: ["I'd like to remove a bag from {trip}.", "Please take a bag off {trip}."]
  replace_passenger: ["I'd like to replace a passenger on {trip}.", "I need to swap a passenger on {trip}."]
  remove_passenger: ["I'd like to remove a passenger from {trip}.", "Please take a passenger off {trip}."]
  compensate:
    - I'd like compensation for {trip}. I heard that a flight is {claim}.
    - I want to be compensated for {trip}, as a flight is {claim}.
  amount: ["What did that come to?", "What was the exact amount?"]
  total_paid: ["How much did I pay for {trip}?", "How much have I paid in all for {trip}?"]

  trip: ["It's the trip from {origin} to {destination}.", "I mean my trip from {origin} to {destination}."]
  leg: ["It's the flight from {origin} to {destination}.", "I mean the flight from {origin} to {destination}."]
  route: ["It's from {origin} to {destination}.", "I'm flying from {origin} to {destination}."]
  day: ["I want to fly on {day}.", "The date should be {day}."]
  cabin: ["I'd like {cabin} class.", "Make it {cabin} class, please."]
  passenger_count: ["It's for {count}.", "There will be {count}."]
  bags: ["I need {bags}.", "Make it {bags}, please."]
  insured: ["I'd like travel insurance.", "With insurance, please."]
  uninsured: ["I'll go without insurance.", "I need no insurance."]
  an illness: [It's because of an illness., I am sick.]
  a change of plans: [My plans have changed., It's a change of plans.]
  card: ["Use my credit card, please.", "My credit card, please."]
  voucher:
    - Use my ${amount} {kind} first, and my credit card for the rest.
    - I'll pay with my {kind}, which has ${amount}, and then by credit card.
  travelling: ["Yes, I am.", "Yes, I'm going too."]
  not_travelling: ["No, I'm not.", "No, I'm not going."]
  leaving: ["It's {name}.", "{name} is staying behind."]

says_simply:
  vague_opening: It's about a trip.
  hello: ""
  user_id: "{user_id}."
  changed_mind: No, wait.
  that_is_all: That's all.
  book: Book a flight.
  cancel: Cancel {trip}.
  change_flight: Reschedule {trip}.
  change_cabin: Different cabin for {trip}.
  add_bags: Extra luggage for {trip}.
  remove_bag: Remove a bag from {trip}.
  replace_passenger: Replace a passenger on {trip}.
  remove_passenger: Remove a passenger from {trip}.
  compensate: Compensation for {trip}. A flight is {claim}.
  amount: Exact amount?
  total_paid: Total paid for {trip}?
  trip: From {origin} to {destination}.
  leg: The flight from {origin} to {destination}.
  route: From {origin} to {destination}.
  day: On {day}.
  cabin: In {cabin} class.
  passenger_count: For {count}.
  bags: With {bags}.
  insured: With insurance.
  uninsured: Without insurance.
  an illness: An illness.
  a change of plans: Change of plans.
  card: Credit card.
  travelling: "Yes."
  not_travelling: "No."
  leaving: "{name}."

hears:
  request:
    intent: [or ask a question]
    who: [your user id]
    trip: [which trip, its two cities]
    leg: [which one should move]
    route: [where are you flying]
    day: [on what day]
    cabin: [which cabin, what kind of seats]
    passenger_count: [how many passengers]
    bags: [how many bags, how many more bags]
    insurance: [would you like insurance]
    reason: [what is the reason]
    payment: [which payment method, how would you like to pay]
    travelling: [travelling yourself]
    leaving: [no longer going]

    check_trip: [I have found the trip]
    check_flight: [you want a new flight]
    check_cabin: [you want seats]
    check_leaving: [who stays behind]
    check_booking: [you want a new booking]

    will_book: [I'll book]
    will_cancel: [I'll cancel, I'll cancel reservation]
    will_change_flight: [I'll change reservation]
    will_change_cabin: [I'll change the cabin]
    will_add_bags: [I'll add]
    will_replace_passenger: [I'll change the passengers]
    will_compensate: [send you a certificate]
    go_ahead: [shall I go ahead]
    done: [that's done]

    cannot_book: [can't make that booking]
    cannot_cancel: [I can't cancel]
    cannot_change_flight: [can't move a flight]
    cannot_change_cabin: [can't change the cabin]
    cannot_add_bags: [can't add luggage]
    cannot_remove_bag: [can't take luggage]
    cannot_replace_passenger: [can't replace anyone]
    cannot_remove_passenger: [can't remove a passenger]
    cannot_compensate: [can't offer compensation]

    told_amount: [that came to, nothing has been charged]
    told_total_paid: [you paid]
    anything_else: [anything else]
  tone:
    jargon: [payment method, which cabin]
    risk: [shall I go ahead]
