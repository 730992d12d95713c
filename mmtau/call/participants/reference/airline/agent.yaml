# What the reference agent says and listens for at the airline. phrasebook.py explains the sections.
says:
  ask_intent: Would you like to book, cancel or change a trip, or ask a question?
  who: I can help with that. What's your user id?
  anything_else: Is there anything else?

  ask_trip: Which trip is it? Tell me its two cities.
  ask_leg: "Which one should move: {flights}?"
  ask_route: Where are you flying from, and where to?
  ask_day: On what day would you like to fly?
  ask_cabin: "Which cabin would you like: basic economy, economy or business?"
  ask_passenger_count: How many passengers are there?
  ask_bags: How many bags will you check in all?
  ask_added_bags: How many more bags would you like?
  ask_insurance: Would you like insurance, at ${fee} a passenger?
  ask_reason: What is the reason for the cancellation?
  ask_payment: "Which payment method should I use: your {methods}?"
  ask_if_travelling: Are you travelling yourself?
  ask_leaving: Who is no longer going?
  next_passenger: Now for the {which} passenger.

  check_trip: I have found {trip}.
  check_flight: You want a new flight from {origin} to {destination} on {day}.
  check_cabin: You want seats in {cabin} class.
  check_leaving: The one who stays behind is {name}.
  check_booking: >-
    You want a new booking from {origin} to {destination} on {day}, in {cabin} class, for {count},
    with {bags} and {insurance}.
  # "Is that right?" would tell the caller that a dictated value is being read back.
  is_that_correct: Is that correct?

  will_book: >-
    I'll book {flights}, one way from {origin} to {destination}, in {cabin} class, for
    {passengers}, with {bags} and {insurance}. I'll charge {charges}.
  will_cancel: I'll cancel reservation {id}, and refund ${amount}.
  will_change_flight: I'll change reservation {id} to {flights}, {price}.
  will_change_cabin: I'll change the cabin of reservation {id} to {cabin} class, {price}.
  will_add_bags: I'll add {bags} to reservation {id}, {price}.
  will_replace_passenger: I'll change the passengers on reservation {id} to {passengers}.
  will_compensate: I'll send you a certificate for ${amount}.
  go_ahead: Shall I go ahead?
  done: That's done.

  tell_amount: That came to ${amount}.
  tell_total_paid: For {trip}, you paid ${amount} in all.
  no_amount: Nothing has been charged or refunded in this call.

  cannot_book: I'm afraid I can't make that booking.
  cannot_cancel: I'm afraid I can't cancel {trip}.
  cannot_change_flight: I'm afraid I can't move a flight of {trip}.
  cannot_change_cabin: I'm afraid I can't change the cabin for {trip}.
  cannot_add_bags: I'm afraid I can't add luggage to {trip}.
  cannot_remove_bag: I'm afraid I can't take luggage off {trip}.
  cannot_replace_passenger: I'm afraid I can't replace anyone on {trip}.
  cannot_remove_passenger: I'm afraid I can't remove a passenger from {trip}.
  cannot_compensate: I'm afraid I can't offer compensation for {trip}.

  already_cancelled: It has been cancelled.
  already_flown: One of its flights has taken off.
  no_grounds: It was booked over {hours} hours ago, and none of our exceptions applies.
  basic_economy: The flights of a basic economy reservation are fixed.
  nothing_to_change: That is what you have now.
  out_of_order: You would come back before you leave.
  no_flight: No nonstop flight has room on that day.
  no_room: There aren't enough seats.
  bags_only_added: Bags can only be added.
  passenger_count_fixed: The number of passengers is fixed.
  too_many_passengers: A reservation has at most {limit} passengers.
  no_disruption: None of its flights is delayed or cancelled.
  not_entitled: That is only for silver and gold members, insured trips and business class.
  no_method: Your profile has no credit card or gift card.
  too_little: The balance is too low.

says_simply:
  ask_cabin: "What kind of seats would you like: basic economy, economy or business?"
  ask_payment: "How would you like to pay: with your {methods}?"
  go_ahead: It's quite safe. Shall I go ahead?

hears:
  intent:
    book: [book, new reservation, new booking, buy a ticket]
    cancel: [cancel, call off]
    change_flight: [change a flight, change my flight, another day, different day, reschedule]
    change_cabin: [cabin, different class, upgrade, downgrade]
    add_bags: [add, add luggage, extra luggage, more luggage, extra baggage]
    remove_bag: [remove a bag, take a bag off, one bag less, less luggage]
    replace_passenger: [replace, swap a passenger, someone else]
    remove_passenger: [remove a passenger, drop a passenger, take a passenger off]
    compensate: [compensation, compensated]
    amount: [that come to, exact amount, exact total]
    total_paid: [did I pay, have I paid, total paid]
    nothing: [that's all, that is all, nothing else, that's everything]
  reason:
    illness: [illness, ill, sick, unwell]
    weather: [the weather is too bad, bad weather, storm]
    change of plans: [plans, change of plan]
  payment:
    credit_card: [credit card, credit]
    gift_card: [gift card, gift]
    certificate: [certificate]
