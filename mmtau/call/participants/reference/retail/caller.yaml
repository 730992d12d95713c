# What the scripted caller says and listens for in retail. phrasebook.py explains the sections.
says:
  vague_opening: Hello. It's about something that I bought from you.
  hello: ["Hi.", "Hello."]
  email: ["My email address is {email}.", "It's {email}."]
  zip: ["My zip code is {zip}.", "The zip code is {zip}."]
  changed_mind: ["No, I've changed my mind.", "No, wait, I've changed my mind."]
  that_is_all: ["No, that's all, thank you.", "Nothing else, thanks."]

  cancel: ["I'd like to cancel the order with the {product}.", "Please cancel my order of the {product}."]
  return: ["I'd like to return {products}.", "I want to send back {products}."]
  exchange: ["I'd like to exchange {products}.", "I want to replace {products}."]
  change_items: ["I'd like to swap {products}.", "I want to replace {products}."]
  change_payment:
    - I'd like to change the payment for the order with the {product}.
    - Please switch the payment for my order of the {product}.
  change_order_address:
    - I'd like to change the shipping address for the order with the {product}.
    - I need a new delivery address for my order of the {product}.
  change_home_address: [I'd like to change my home address., "I've moved, so my home address is new."]
  refund: ["How much will I get back for the {product}?", "What is my refund for the {product}?"]
  price_difference: What's the price difference for the {product}?
  order_total:
    - How much did I pay for the order with the {product}?
    - What was the total for my order of the {product}?
  tracking_number: What's the tracking number for the order with the {product}?
  gift_card_balance: ["What's my gift card balance?", "How much is left on my gift card?"]

  order_number: ["The order number is {order_id}.", "It's order {order_id}."]
  order_with: ["It's the one with the {product}.", "The order has the {product} in it."]
  items: ["I mean {products}.", "It's {products}."]
  options: ["I'd like the {product} in {options}.", "The new {product} should be {options}."]
  no longer needed: [It's no longer needed., I don't need it anymore.]
  ordered by mistake: [I ordered it by mistake., It was a mistake.]
  payment: ["Use my {method}, please.", "My {method}, please."]
  address: ["The new address is {address}.", "It's {address}."]
  town: ["It's {city}, {state}, zip code {zip}.", "That's {city}, {state}, and the zip code is {zip}."]

says_simply:
  vague_opening: It's about an order.
  hello: ""
  email: "{email}."
  zip: "Zip {zip}."
  changed_mind: No, wait.
  that_is_all: That's all.
  cancel: Cancel the {product} order.
  return: Return {products}.
  exchange: Exchange {products}.
  change_items: Swap {products}.
  change_payment: Change the payment for the {product}.
  change_order_address: New shipping address for the {product}.
  change_home_address: New home address.
  order_number: Order {order_id}.
  order_with: The {product}.
  options: The {product} in {options}.
  no longer needed: No longer needed.
  ordered by mistake: Mistake.
  payment: My {method}.
  address: "{address}."

hears:
  request:
    intent: [or ask a question]
    who: [email address or your name and zip]
    order: [which order]
    items: [which items]
    options: [how should the new]
    reason: [was it ordered]
    payment: [which payment method, where should the money, what should I use, like to pay instead]
    address: [what's the new address]
    town: [repeat the city]
    will_cancel: [I'll cancel]
    will_return: [I'll return]
    will_swap: [I'll exchange]
    will_change_payment: [I'll change the payment]
    will_change_order_address: [I'll ship the order]
    will_change_home_address: [I'll change your home]
    go_ahead: [shall I go ahead]
    done: [that's done]
    refused: [afraid I can't]
    told_refund: [you'll get back]
    told_price_difference: [difference comes to]
    told_order_total: [you paid]
    told_tracking_number: [tracking number is]
    told_gift_card_balance: [card's balance]
    anything_else: [anything else]
  tone:
    jargon: [payment method, price difference]
    risk: [shall I go ahead]
