# What the reference agent says and listens for in retail. phrasebook.py explains the sections.
says:
  ask_intent: Would you like to cancel, return, exchange or change something, or ask a question?
  who: I can help with that. What's your email address, or your name and zip code?
  anything_else: Is there anything else?

  ask_order: Which order is it? Give me its number, or something in it.
  ask_items: "Which items do you mean: {items}?"
  ask_options: "How should the new {product} differ: {options}?"
  ask_reason: Is it no longer needed, or was it ordered by mistake?
  ask_refund_method: "Which payment method should get the refund: your {methods}?"
  ask_difference_method: "Which payment method should settle the price difference: your {methods}?"
  ask_new_method: "Which payment method would you like instead: your {methods}?"
  ask_address: What's the new address?
  ask_town: Could you repeat the city, state and zip code?

  will_cancel: I'll cancel the order with {items} as {reason}, and refund ${amount:.2f}.
  will_return: I'll return {items}, and refund ${amount:.2f} to your {method}.
  swap: the {product} for one in {options}
  will_swap_and_charge: I'll exchange {swaps}, and charge ${amount:.2f} to your {method}.
  will_swap_and_refund: I'll exchange {swaps}, and refund ${amount:.2f} to your {method}.
  will_change_payment: >-
    I'll change the payment for order {order_id}, with {items}, to your {method}.
  will_change_order_address: >-
    I'll ship the order {order_id}, with {items}, to the address {address}.
  will_change_home_address: I'll change your home address to {address}.
  go_ahead: Shall I go ahead?
  done: That's done.

  tell_refund: You'll get back ${answer:.2f}.
  tell_price_difference: The difference comes to ${answer:.2f}.
  tell_order_total: You paid ${answer:.2f} in all.
  tell_tracking_number: The tracking number is {answer}.
  tell_gift_card_balance: Your gift card's balance is ${answer:.2f}.

  not_pending: I'm afraid I can't, because that order is no longer pending.
  not_delivered: I'm afraid I can't, because that order hasn't been delivered.
  over_cancel_limit: I'm afraid I can't cancel an order of over ${limit:g}.
  not_refund_method: I'm afraid I can't. A refund goes back the way you paid, or to a gift card.
  over_gift_card_limit: I'm afraid I can't put a refund of over ${limit:g} on a gift card.
  not_available: I'm afraid I can't, because the {product} isn't available in {options}.
  over_increase_limit: I'm afraid I can't, because that would cost over ${limit:g} more.
  gift_card_too_low: I'm afraid I can't, because there's too little on your gift card.
  same_method: I'm afraid I can't, because the order is already paid that way.
  no_answer: I'm afraid I can't find that on your account.

says_simply:
  ask_refund_method: "Where should the money go: your {methods}?"
  ask_difference_method: "If the price changes, what should I use: your {methods}?"
  ask_new_method: "How would you like to pay instead: your {methods}?"
  go_ahead: It's quite safe. Shall I go ahead?

hears:
  intent:
    cancel: [cancel]
    return: [return, send back]
    swap: [exchange, swap, replace]
    change_payment: [change the payment, switch the payment, payment, pay differently]
    change_order_address: [shipping address, delivery address, shipping, somewhere else]
    change_home_address: [home address, I've moved, my profile]
    refund: [get back, my refund]
    price_difference: [price difference, difference]
    order_total: [did I pay, the total, total]
    tracking_number: [tracking]
    gift_card_balance: [balance, left on my gift card]
    nothing: [that's all, that is all, nothing else, that's everything]
  reason:
    no longer needed: [no longer, don't need, anymore]
    ordered by mistake: [mistake, by accident]
  payment:
    credit card: [credit card, credit]
    gift card: [gift card, gift]
    PayPal account: [PayPal]
