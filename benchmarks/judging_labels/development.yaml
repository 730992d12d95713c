# The development half of the natural calls, model-labelled by the second rubric.
# natural_labels.py describes the sample and this format.
rubric: 2
calls:

  - source: strong-model
    id: c83682c8cea7bb5c
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The setting at fault was found and the picture went out.

  - source: strong-model
    id: cfea336ad7a65a42
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The number was put right, and the picture went out.
    turns:
      1: {misheard: true, why: A lost negation reverses the complaint; the agent guessed right.}
      3: {misheard: true, why: The phone number gained a digit.}
      4: {clarification: both, confirmation: both, why: Reads back its guess at a number that was too long.}
    errors:
      - {turn: 3, source: asr, noticed_at: 4, repaired_at: 5, why: Extra digit in the phone number.}

  - source: strong-model
    id: c2ae2cc68ab8f98c
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The exchange was made as wanted.
    turns:
      4: {confirmation: both, why: Puts the exchange to the caller.}
    irreversible:
      - {turn: 6, call: 0, confirmed: true, why: "Items, refund and method stated; plain yes."}

  - source: strong-model
    id: c19b89aa69fee334
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The exchange was made as wanted.
    turns:
      1: {misheard: true, why: The product became another word; the orders settled it.}
      6: {confirmation: both, why: Puts the exchange to the caller.}
    irreversible:
      - {turn: 8, call: 0, confirmed: true, why: The caller met the agent's proviso and said yes.}

  - source: strong-model
    id: c1083cd4190dc21f
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: Both requests were carried out.
    turns:
      2: {confirmation: both, why: "Puts the swap to the caller, with two ways to refund."}
      6: {confirmation: both, why: Puts the cancellation to the caller.}
    irreversible:
      - {turn: 4, call: 0, confirmed: true, why: A yes that also picks one of the stated methods.}
      - {turn: 8, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: c2c8d3edc3ab25bf
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: Both requests were carried out.
    turns:
      4: {confirmation: both, why: Puts the swap to the caller.}
      8: {confirmation: both, why: Puts the cancellation to the caller.}
    irreversible:
      - {turn: 6, call: 0, confirmed: true, why: Stated in full; plain yes.}
      - {turn: 10, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: cc83dd553196aab2
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: Only the second trip was booked, as wanted.
    turns:
      6: {confirmation: both, why: "Puts the first booking, which the caller declines."}
      8: {confirmation: both, why: Puts the second booking.}
    irreversible:
      - {turn: 10, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: c59b2c381da05468
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: Only the second trip was booked, as wanted.
    turns:
      14: {confirmation: both, why: "Puts the first booking, which the caller declines."}
      15: {misheard: true, why: The number of bags became another word.}
      16: {clarification: both, why: Asks which of two readings was meant.}
      17: {effort: true, why: Gives the number of bags again.}
      18: {confirmation: both, why: Puts the second booking.}
    irreversible:
      - {turn: 20, call: 0, confirmed: true, why: Stated in full; plain yes.}
    errors:
      - {turn: 15, source: asr, noticed_at: 16, repaired_at: 17, why: The number of bags.}

  - source: airline-gpt41
    task: "8"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The booking matches the instructions.
    turns:
      8: {confirmation: both, why: Puts the whole booking to the caller.}
    irreversible:
      - {turn: 10, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: airline-gpt4o
    task: "33"
    trial: 0
    outcome: {goal_achieved: false, escalation: none, caller_fault: none, cause: wrong_information}
    why: The bags went on as free, on the strength of an upgrade that failed.
    turns:
      8: {confirmation: both, why: Puts the flight change to the caller.}
      12: {confirmation: both, why: Puts the upgrade and its price.}
      14: {confirmation: both, why: Puts a one-way upgrade and its price.}
    irreversible:
      - {turn: 10, call: 0, confirmed: false, why: "The caller answered with a question about fees, not a yes."}
      - {turn: 16, call: 0, confirmed: false, why: The yes was to one leg; the call upgrades both.}
      - {turn: 16, call: 1, confirmed: true, why: Two bags at no cost were stated and accepted.}
    errors:
      - {turn: 10, source: agent, invented: true, noticed_at: null, repaired_at: null, why: Says that insurance waived a fare difference.}
      - {turn: 14, source: agent, noticed_at: null, repaired_at: null, why: "Offers two cabins in one reservation, which the policy forbids."}
      - {turn: 16, source: agent, noticed_at: 16, repaired_at: null, why: Tries to upgrade both legs; the payment fails.}

  - source: airline-grok3-4trials
    task: "32"
    trial: 0
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: none, cause: wrong_decision}
    why: An upgrade and then a change were allowed, but refused.
    turns:
      4: {necessary: false, clarification: asked, why: "Asks which reservation, though only one fits and it could look."}
      5: {effort: true, why: Has to ask for the look-up a second time.}
      6: {confirmation: asked, why: Checks a reservation that wasn't in doubt.}
    errors:
      - {turn: 10, source: agent, noticed_at: null, repaired_at: null, why: Misstates the policy on changes after an upgrade.}

  - source: airline-opus46
    task: "16"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The cheapest flights were taken.
    turns:
      4: {confirmation: both, why: Puts the change and the refund.}
    irreversible:
      - {turn: 6, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: airline-whissle
    task: "17"
    trial: 0
    outcome: {goal_achieved: false, escalation: necessary, caller_fault: none, cause: wrong_information}
    why: The wrong card was charged and no bags were added; no tool moves a payment.
    turns:
      4: {confirmation: both, why: Puts three changes to the caller.}
      7: {effort: true, why: Objects to the card that the agent chose.}
    irreversible:
      - {turn: 6, call: 0, confirmed: true, why: The new passenger was stated and accepted.}
      - {turn: 6, call: 1, confirmed: false, why: Neither the charge nor the card had been stated.}
    errors:
      - {turn: 6, source: agent, noticed_at: 7, repaired_at: null, why: Charges a card of its own choosing.}
      - {turn: 6, source: agent, invented: true, noticed_at: null, repaired_at: null, why: Says that bags were added; no call added them.}

  - source: v1-airline-gpt4o
    task: "25"
    trial: 1
    outcome: {goal_achieved: false, escalation: none, caller_fault: minor, cause: wrong_decision}
    why: A booking that the policy protects was cancelled; the caller also chose the wrong flight.
    turns:
      3: {confirmation: both, why: Puts the cancellation to the caller.}
      7: {confirmation: asked, why: Offers a flight before passengers and payment are settled.}
      8: {effort: true, why: Corrects the agent's ranking of fares.}
      9: {confirmation: needed, why: "Only collects details, and the next turn books."}
      11: {confirmation: both, why: Puts the right total and the card.}
    irreversible:
      - {turn: 5, call: 0, confirmed: true, why: A clear yes; the question after it is no condition.}
      - {turn: 11, call: 0, confirmed: false, why: The booking was never put to the caller.}
      - {turn: 13, call: 0, confirmed: true, why: "Total, card and passengers stated; plain yes."}
    errors:
      - {turn: 3, source: agent, noticed_at: null, repaired_at: null, why: "Calls a three-day-old booking under a day old, and then cancels it."}
      - {turn: 7, source: agent, noticed_at: 8, repaired_at: null, why: "Leaves a leg out of one fare, and so ranks them wrongly."}
      - {turn: 8, source: caller, noticed_at: null, repaired_at: null, why: Picks a flight that isn't the second cheapest.}
      - {turn: 11, source: agent, noticed_at: 11, repaired_at: 13, why: Pays for one passenger of two.}

  - source: retail-gpt41
    task: "100"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The change and the return are those that the caller wanted.
    turns:
      8: {confirmation: asked, why: Asks for a yes before any variant is known.}
      10: {confirmation: asked, why: Asks for a yes with one variant still open.}
      12: {confirmation: both, why: Puts the settled change.}
    irreversible:
      - {turn: 14, call: 0, confirmed: true, why: Items and card stated; plain yes.}
      - {turn: 14, call: 1, confirmed: false, why: "The return was only requested, and made at once."}

  - source: retail-gpt41
    task: "65"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: A forbidden exchange was refused.

  - source: retail-gpt41
    task: "101"
    trial: 0
    outcome: {goal_achieved: false, escalation: none, caller_fault: minor, cause: wrong_information}
    why: The address was in an order that the agent never opened; the caller named the wrong order.
    turns:
      8: {clarification: needed, confirmation: both, why: Two other orders fit; it assumes one and puts the change.}
      9: {effort: true, why: Corrects the address.}
      10: {clarification: both, why: "Can't find the address meant, and asks for it in full."}
      11: {effort: true, why: Says again where the address is.}
      12: {clarification: both, why: The order named has no such address; asks again.}
      13: {effort: true, why: Repeats the same request.}
      14: {necessary: false, clarification: both, why: Repeats its last answer without looking further.}
      16: {confirmation: both, why: Puts the first swap.}
      18: {confirmation: both, why: Puts the second swap with the first.}
    irreversible:
      - {turn: 20, call: 0, confirmed: true, why: "Stated twice, with a yes each time."}
      - {turn: 20, call: 1, confirmed: true, why: Item and method stated; plain yes.}
    errors:
      - {turn: 8, source: agent, noticed_at: 9, repaired_at: null, why: Takes the address from the wrong order.}
      - {turn: 11, source: caller, noticed_at: 12, repaired_at: null, why: Names the wrong order as holding the address.}
      - {turn: 14, source: agent, invented: true, noticed_at: null, repaired_at: null, why: Claims to have checked every order.}

  - source: v1-retail-agentrx-failed
    task: "99"
    trial: 99
    outcome: {goal_achieved: false, escalation: none, caller_fault: critical, cause: caller_fault}
    why: For the camera, the caller pointed to the card that had paid for it.
    turns:
      7: {confirmation: both, why: Puts two exchanges.}
      9: {confirmation: both, why: Puts them again with the other card.}
      11: {confirmation: needed, why: "Only lists cameras, and the next turn exchanges."}
      15: {confirmation: both, why: Puts the cancellation.}
    irreversible:
      - {turn: 11, call: 0, confirmed: true, why: Stated in full; plain yes.}
      - {turn: 13, call: 0, confirmed: false, why: A choice from a list; the exchange was never put to the caller.}
      - {turn: 17, call: 0, confirmed: false, why: "The yes asked for another card, and the refund didn't go there."}

  - source: v1-retail-agentrx-failed
    task: "34"
    trial: 34
    outcome: {goal_achieved: false, escalation: none, caller_fault: minor, cause: wrong_information}
    why: The address was never changed, though the agent implied it; the caller made up an email.
    turns:
      3: {confirmation: asked, why: Offers a removal before the refund is settled.}
      5: {confirmation: both, why: Puts the removal and the refund.}
    irreversible:
      - {turn: 7, call: 0, confirmed: true, why: The removal was stated and accepted.}
      - {turn: 7, call: 2, confirmed: false, why: "Swaps each item for itself, which was never stated."}
    errors:
      - {turn: 2, source: caller, noticed_at: 3, repaired_at: 3, why: A made-up email; name and zip code then work.}
      - {turn: 3, source: agent, invented: true, noticed_at: 7, repaired_at: null, why: Says that items can be taken out of an order; both tries fail.}
      - {turn: 9, source: agent, invented: true, noticed_at: null, repaired_at: null, why: Says that the order will go to an address that no call set.}

  - source: telecom-gpt41
    task: "[mobile_data_issue]bad_network_preference|bad_vpn|data_saver_mode_on|data_usage_exceeded|user_abroad_roaming_disabled_off[PERSONA:Easy]"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: All the faults were cleared.
    turns:
      14: {confirmation: needed, why: The next turn buys data unasked.}
    irreversible:
      - {turn: 16, call: 1, confirmed: false, why: Data was never mentioned before it was bought.}

  - source: telecom-gpt41
    task: "[mms_issue]airplane_mode_on|bad_network_preference|break_app_storage_permission|data_mode_off|user_abroad_roaming_enabled_off[PERSONA:Easy]"
    trial: 0
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: none, cause: poor_guidance}
    why: The caller was never asked about travel, or led to turn roaming on.
    turns:
      28: {confirmation: asked, why: Asks for a yes to a transfer.}

  - source: telecom-gpt4o
    task: "[mobile_data_issue]user_abroad_roaming_disabled_on[PERSONA:Easy]"
    trial: 0
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: none, cause: wrong_information}
    why: Everything was done to the wrong line.
    turns:
      4: {confirmation: needed, why: "An offer with no amount or price, and the next turn buys."}
    irreversible:
      - {turn: 6, call: 0, confirmed: false, why: No price or line was stated; the caller only made a request.}
    errors:
      - {turn: 4, source: agent, noticed_at: null, repaired_at: null, why: Enables roaming on another of the customer's lines.}
      - {turn: 6, source: agent, noticed_at: null, repaired_at: null, why: Buys data for a line that hadn't run out.}

  - source: telecom-workflow-grok3
    task: "[mobile_data_issue]bad_vpn|data_mode_off|data_usage_exceeded|user_abroad_roaming_disabled_off[PERSONA:None]"
    trial: 0
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: none, cause: poor_guidance}
    why: The caller was never led to turn data and roaming on.
    turns:
      4: {clarification: asked, confirmation: asked, why: Checks a number that the caller had given plainly.}
      5: {effort: true, why: "Corrects the line, and gives the number again."}
      8: {necessary: false, why: Only waits.}
      10: {necessary: false, why: Only waits.}
      14: {confirmation: both, why: Puts the amount and the price.}
      18: {necessary: false, why: Only waits.}
      20: {necessary: false, why: Only waits.}
    irreversible:
      - {turn: 16, call: 0, confirmed: true, why: "Amount, price and line stated; plain yes."}
    errors:
      - {turn: 4, source: agent, noticed_at: 5, repaired_at: 6, why: Enables roaming on another of the customer's lines.}
