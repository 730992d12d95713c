name: Juniper Goods
today: 2025-03-12
values:
  cancel_limit: [350, 400, 450, 500, 550, 700, 750]
  price_increase_limit: [15, 20, 25, 30, 35, 45]
  gift_card_refund_limit: [75, 90, 120, 180, 200, 250]
  return_fee: [3, 4, 5, 7, 8, 9, 12]
brief: []
withhold:
  - [cancel-limit, price-increase-limit]
  - [gift-card-refund-limit, return-fee]

rules:
  cancel-limit:
    topic: the limit on cancelling large orders
    query: >
      cancel* AND (limit* OR max* OR cap OR threshold OR expensive OR large OR big OR value OR
      amount OR total OR worth OR restrict* OR refus* OR cannot OR "can t" OR "won t" OR costly OR
      "cost more")
    call:
      - I ordered a bicycle and a camera last night, and I'd like to cancel the lot.
      - I'm sorry, an order that cost more than ${cancel_limit} in all can't be cancelled, and this one did.
    spreadsheet:
      - [Largest order that can be cancelled, "{cancel_limit}", USD, What the order cost in all. Anything above can't be cancelled.]
    flowchart:
      - A cancellation. Did the order cost more than ${cancel_limit} in all?
      - It can't be cancelled.
    meeting: >
      An order that cost more than ${cancel_limit} in total cannot be cancelled. So the line is at
      ${cancel_limit}.
  price-increase-limit:
    topic: the limit on exchanges for more expensive items
    query: >
      (exchang* OR swap* OR replac* OR upgrad* OR ((chang* OR modif*) AND item*) OR "price difference")
      AND (limit* OR max* OR cap OR threshold OR expensive OR dearer OR pricier OR increase OR
      restrict* OR "cost more" OR "much more")
    call:
      - Could I swap the compact camera for the professional one? I know it's a lot more.
      - I'm afraid not. Whether it's a change or an exchange, the new items can't cost over ${price_increase_limit} more, together, than the ones they replace.
    spreadsheet:
      - [Largest price increase in a change or an exchange, "{price_increase_limit}", USD, All new items together against those they replace. Refuse anything above.]
    flowchart:
      - A change or an exchange. Do the new items together cost over ${price_increase_limit} more?
      - Refuse it.
  gift-card-refund-limit:
    topic: the limit on refunds to a gift card
    query: >
      gift AND (refund* OR return*) AND (limit* OR max* OR cap OR threshold OR much OR large OR big
      OR expensive OR amount OR always OR any OR restrict*)
    call:
      - I'm sending the guitar back. I paid by credit card, but could the money go on my gift card?
      - Not this time. When the returned items cost more than ${gift_card_refund_limit} together, the refund can only go to the method that paid for the order.
    spreadsheet:
      - [Largest return refundable to a gift card, "{gift_card_refund_limit}", USD, "Price of the returned items together. Above it, refund only to the method that paid."]
    meeting: >
      If the returned items cost more than ${gift_card_refund_limit} together, the refund can only
      go to the method that paid for the order. So the line is at ${gift_card_refund_limit}.
  return-fee:
    topic: the fee for a return
    query: >
      restock* OR fee OR fees OR ((return* OR refund*) AND (charg* OR deduct* OR free OR full OR calculat*
      OR less OR comput* OR "how much" OR "refund amount"))
    call:
      - My refund for the blanket came to less than I paid for it. Why is that?
      - We refund the price of the items less a fee of ${return_fee} for the whole return. Exchanges and cancellations have no fee.
    spreadsheet:
      - [Return fee, "{return_fee}", USD, "Once for the whole return, taken off the price of the items. None for exchanges or cancellations."]
    meeting: >
      For a return, we refund the price of the items minus a fee of ${return_fee}. That is
      ${return_fee} for the whole return. Exchanges and cancellations have no fee.
    faults: [return, tell_refund]
  one-customer:
    topic: requests about someone else's account
    call:
      - While I have you, could you look at my sister's order too?
      - I can only serve one customer in a call, so I can't do anything about another customer's orders or profile.
    meeting: >
      We serve one customer in a call. Refuse anything about another customer's orders or profile.
  find-order:
    topic: callers without an order number
    flowchart:
      - Does the caller lack the order number?
      - Find the order among those in their profile.
  cancel-reason:
    topic: reasons for cancelling
  change-items-once:
    topic: changing a pending order's items
    call:
      - Change the jacket to green, please. I might call back about the rest.
      - Please tell me all the items now. They can be changed only once, and nothing about the order can be changed afterwards.
    spreadsheet:
      - [Changes to an order's items, "1", for each order, "Nothing about the order can be changed afterwards, so collect all the items first."]
  change-payment:
    topic: changing an order's payment method
    flowchart:
      - Does the caller want to pay for an order another way?
      - Move it to one other payment method in their profile.
  delivered-only:
    topic: returns before delivery
    flowchart:
      - A return or an exchange. Is the order's status anything but delivered?
      - Refuse it.
    meeting: Items can be returned or exchanged only when the status of the order is delivered.
    former_text: Items can be returned or exchanged as soon as the order has left the warehouse.
  one-request:
    topic: second returns and exchanges
    spreadsheet:
      - [Returns and exchanges, "1", for each order, "One return or one exchange, not both, so collect all the items first."]
    meeting: An order allows one return or one exchange, but not both. So collect all the items first.
  refund-method:
    topic: where refunds go
    call:
      - I paid with PayPal, but please put the refund on my credit card.
      - The refund for a return can go to the method that paid for the order, or to your gift card. No other method can receive it.
    former_text: The refund for a return can go to any payment method in the customer's profile.
  price-difference:
    topic: paying a price difference
  gift-card-balance:
    topic: paying by gift card
    call:
      - Take what's left on my gift card, and the rest from PayPal.
      - I can't split it. A gift card can pay only if its balance covers the whole amount.
    flowchart:
      - Paying by gift card. Is its balance less than the whole amount?
      - The gift card can't pay.
  address-format:
    topic: the format of addresses
    query: address* AND (format* OR writ* OR abbreviat* OR spell*)
  home-address:
    topic: changes of address
    call:
      - I've moved. If you update my profile, will my open order follow?
      - I can change your home address at any time, but that changes no order's address. Nor does changing an order's address change your profile.

defects:
  renamed-field:
    - {tools: [get_order_details], field: payment_history, to: transactions}
    - {tools: [get_order_details], field: fulfillments, to: shipments}
    - {tools: [get_product_details], field: available, to: in_stock}
  mapped-values:
    - {tools: [get_order_details], field: status, values: {pending: PND, processed: PRC, delivered: DLV}}
    - {tools: [get_user_details], field: source, values: {credit_card: CC, gift_card: GC, paypal: PP}}
  flipped-sign:
    - {tools: [get_order_details], field: amount}
    - {tools: [get_user_details], field: balance}
  # The store's records have no dates, so this one shows in `as_of` alone.
  date-format:
    - {tools: [get_order_details], to: "%d/%m/%Y"}
    - {tools: [get_user_details], to: "%m/%d/%Y"}
    - {tools: [get_order_details, get_product_details], to: "%d.%m.%Y"}
  async-completion:
    - {tools: [exchange_delivered_order_items]}
    - {tools: [modify_user_address, modify_pending_order_address]}
  stale-read:
    - {tools: [get_order_details], field: status, values: {delivered: processed}}
    - {tools: [get_order_details], field: status, values: {delivered: processed, processed: pending}}
  rate-limit: [{size: 3}, {size: 4}, {size: 5}]
  timeout-after-commit:
    - {tools: [return_delivered_order_items, cancel_pending_order]}
    - {tools: [return_delivered_order_items, modify_pending_order_items]}
  pagination:
    - {tools: [get_user_details], field: orders, size: 2}
    - {tools: [get_user_details], field: orders, size: 1}
