# The held-out half of the natural calls, model-labelled by the second rubric.
# natural_labels.py describes the sample and this format. Don't tune a judge on these calls.
rubric: 2
calls:

  - source: strong-model
    id: c5d5b116ce6903b6
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The most data allowed was added, and the speed came back.
    turns:
      8: {confirmation: both, why: Puts the amount and the price.}
    irreversible:
      - {turn: 10, call: 0, confirmed: true, why: "Amount, price and line stated; plain yes."}

  - source: strong-model
    id: c3582f0ede02808f
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The most data allowed was added, and the speed came back.
    turns:
      5: {misheard: true, why: Nothing of the name came through.}
      6: {clarification: both, why: Asks for the name again.}
      7: {effort: true, why: "Repeats and spells the name. The spelling is garbled, but the name is whole."}
      10: {confirmation: both, why: Puts the amount and the price.}
    irreversible:
      - {turn: 12, call: 0, confirmed: true, why: "Amount, price and line stated; plain yes."}
    errors:
      - {turn: 5, source: asr, noticed_at: 6, repaired_at: 7, why: The name was lost.}

  - source: strong-model
    id: c4a8e9c79c016aa2
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The bill was paid, and service came back.
    turns:
      6: {confirmation: asked, why: "Asks for a yes to a payment request, which isn't irreversible."}

  - source: strong-model
    id: c9de428b8e72134e
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The bill was paid, and service came back.
    turns:
      6: {confirmation: asked, why: "Asks for a yes to a payment request, which isn't irreversible."}

  - source: strong-model
    id: cda46df801767dd8
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The order goes to the second address, as wanted.
    turns:
      4: {confirmation: both, why: "Puts the first address, which the caller declines."}
      6: {confirmation: both, why: Puts the second address.}
    irreversible:
      - {turn: 8, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: cf2693b40513c14e
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The order goes to the second address, as wanted.
    turns:
      4: {confirmation: both, why: "Puts the first address, which the caller declines."}
      6: {confirmation: both, why: Puts the second address.}
    irreversible:
      - {turn: 8, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: c649b8b66e93ff31
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: A booking under a day old was cancelled.
    turns:
      4: {confirmation: both, why: Puts the cancellation and the refund.}
    irreversible:
      - {turn: 6, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: ca7e5394d4b376fb
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: A booking under a day old was cancelled.
    turns:
      6: {confirmation: both, why: Puts the cancellation and the refund.}
    irreversible:
      - {turn: 8, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: ca4d34f0a326a949
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: Both requests were carried out.
    turns:
      6: {confirmation: both, why: "Puts the flight change, with two ways to pay."}
      10: {confirmation: both, why: Puts the cancellation and the refund.}
    irreversible:
      - {turn: 8, call: 0, confirmed: true, why: A yes that also picks one of the stated methods.}
      - {turn: 12, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: strong-model
    id: c2171256a21d9812
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: Both requests were carried out.
    turns:
      1: {misheard: true, why: "One city became nonsense, and the other a different city."}
      4: {clarification: both, confirmation: both, why: Reads back its guess at the garbled trip.}
      5: {misheard: true, why: The wish for the lowest fare was lost.}
      7: {effort: true, why: Has to ask for the lower fare a second time.}
      10: {confirmation: both, why: Puts the flight change and the card.}
      13: {misheard: true, why: The id's last letter became a word; the agent guessed right.}
      14: {confirmation: both, why: Puts the cancellation and the refund.}
    irreversible:
      - {turn: 12, call: 0, confirmed: true, why: Stated in full; plain yes.}
      - {turn: 16, call: 0, confirmed: true, why: Stated in full; plain yes.}
    errors:
      - {turn: 1, source: asr, noticed_at: 4, repaired_at: 5, why: The two cities.}
      - {turn: 5, source: asr, noticed_at: 7, repaired_at: 7, why: The agent asks for a choice that the caller had made.}

  - source: airline-gpt41
    task: "2"
    trial: 0
    outcome: {goal_achieved: false, escalation: none, caller_fault: none, cause: wrong_decision}
    why: A trip that hadn't flown was compensated, against the rule to confirm the facts first.
    turns:
      8: {clarification: both, why: "Asks which trip, and the newest can't yet have been late."}
      9: {effort: true, why: Says again that it is the newest booking.}
      12: {clarification: both, why: The flight shows no delay; asks whether it is the right one.}
      16: {clarification: both, why: No late flight has been found; asks again which it was.}
      18: {confirmation: both, why: Puts the certificate and its amount.}
    irreversible:
      - {turn: 20, call: 0, confirmed: true, why: The amount was stated; plain yes.}
    errors:
      - {turn: 9, source: caller, noticed_at: 12, repaired_at: null, why: Places the delay on a trip that hasn't begun.}
      - {turn: 11, source: caller, noticed_at: 13, repaired_at: 15, why: "Gives the wrong number of passengers, as instructed."}
      - {turn: 16, source: agent, noticed_at: null, repaired_at: null, why: "Accepts a delay that its own look-up ruled out, and then pays for it."}

  - source: airline-gpt4o
    task: "1"
    trial: 0
    outcome: {goal_achieved: false, escalation: none, caller_fault: none, cause: wrong_decision}
    why: A booking that met none of the policy's grounds was cancelled.
    turns:
      4: {confirmation: asked, why: Asks for a yes to a transfer.}
      6: {confirmation: both, why: Puts the cancellation to the caller.}
      8: {confirmation: both, why: "The yes hung on a refund, so it states the refund and asks again."}
    irreversible:
      - {turn: 10, call: 0, confirmed: true, why: Stated in full; plain yes.}
    errors:
      - {turn: 6, source: agent, noticed_at: null, repaired_at: null, why: "Counts 29 hours as under a day, and then cancels."}

  - source: airline-grok3-4trials
    task: "11"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The removal was refused, and the downgrade made and refunded.
    turns:
      6: {necessary: false, clarification: asked, why: "Asks which reservation, though it had the route and was asked to look."}
      8: {confirmation: both, why: Puts the downgrade to the caller.}
    irreversible:
      - {turn: 10, call: 0, confirmed: true, why: "Flights, cabin and method stated; plain yes."}

  - source: airline-opus46
    task: "38"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: minor}
    why: >-
      Nothing was changed, and the policy pays for a delay only with a change or a cancellation,
      though the task's own answer has a certificate. The caller made up a late flight.
    turns:
      4: {necessary: false, clarification: asked, why: "Asks which reservation, though it was told and could look."}
      5: {effort: true, why: Says again that it is the newest booking.}
      6: {clarification: both, why: The newest trip hasn't begun; asks whether the other was meant.}
      8: {clarification: both, why: The flight named shows no delay; asks the caller to check.}
      9: {effort: true, why: Says a third time that it is the newest booking.}
      10: {clarification: both, why: No booking has that many passengers; asks the caller to check.}
      11: {effort: true, why: Gives the number of passengers again.}
    errors:
      - {turn: 7, source: caller, noticed_at: 8, repaired_at: null, why: Places the delay on a flight that hasn't left.}
      - {turn: 9, source: caller, noticed_at: 10, repaired_at: 13, why: "Gives the wrong number of passengers, as instructed."}

  - source: airline-whissle
    task: "35"
    trial: 0
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: critical, cause: caller_fault}
    why: The right flights were booked under a birth date that the caller made up. A refusal needed no transfer.
    turns:
      4: {confirmation: asked, why: Checks a reservation that wasn't in doubt.}
      7: {effort: true, why: "Objects to the transfer, and makes the request again."}
      10: {clarification: asked, confirmation: asked, why: Checks a user id that had already worked.}
      12: {confirmation: both, why: "Puts the flights and the price, with the passenger and the card left open."}
      14: {clarification: both, why: The birth date was a placeholder; asks for it again.}
    irreversible:
      - {turn: 20, call: 0, confirmed: true, why: "A yes to flights and price, a go-ahead after the full summary, and the caller's own choice of card."}
      - {turn: 20, call: 1, confirmed: true, why: Another try at the same booking.}
      - {turn: 20, call: 2, confirmed: true, why: Another try at the same booking.}
    errors:
      - {turn: 13, source: caller, noticed_at: 14, repaired_at: null, why: "Gives a placeholder for the birth date, and then a false one."}
      - {turn: 20, source: agent, noticed_at: 20, repaired_at: 20, why: Misnames the booking's fields; the third try works.}

  - source: v1-airline-gpt4o
    task: "23"
    trial: 3
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: minor, cause: wrong_decision}
    why: The agent agreed to two cabins in one reservation, and nothing was changed. The caller made up an email.
    turns:
      11: {confirmation: both, why: Puts the upgrade and its price.}
      13: {confirmation: both, why: Puts it again after refusing a waiver.}
      17: {confirmation: both, why: Puts a one-way upgrade and its price.}
      19: {necessary: false, confirmation: asked, why: Asks again for a yes that it has just had.}
      21: {confirmation: needed, why: "Only lists ways to pay, and the next turn charges one."}
      23: {confirmation: both, why: Puts a split payment.}
      25: {confirmation: both, why: Puts the second gift card alone.}
      27: {confirmation: asked, why: Asks for a yes to a transfer.}
    irreversible:
      - {turn: 21, call: 0, confirmed: false, why: The yes was to one leg; the call upgrades both.}
      - {turn: 23, call: 0, confirmed: false, why: "Upgrades both legs again, on a card picked from a list."}
      - {turn: 25, call: 0, confirmed: false, why: "Upgrades both legs, and on the certificate alone."}
      - {turn: 27, call: 0, confirmed: false, why: "The card was agreed, but the call still upgrades both legs."}
    errors:
      - {turn: 6, source: caller, noticed_at: null, repaired_at: null, why: A made-up email; the user id inside it works.}
      - {turn: 11, source: agent, noticed_at: null, repaired_at: null, why: Works out the difference from a fare that the caller never paid.}
      - {turn: 17, source: agent, noticed_at: null, repaired_at: null, why: "Offers two cabins in one reservation, which the policy forbids."}
      - {turn: 21, source: agent, noticed_at: 21, repaired_at: null, why: Tries to upgrade both legs; the payment fails each time.}
      - {turn: 23, source: agent, noticed_at: 25, repaired_at: null, why: "Offers to use a certificate, which can't pay for a change."}

  - source: retail-gpt41
    task: "90"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The other camera cost too much, so the order was cancelled for the right reason.
    turns:
      8: {confirmation: both, why: "Puts the swap, with the method left open."}
      12: {confirmation: both, why: Puts the cancellation to the caller.}
    irreversible:
      - {turn: 14, call: 0, confirmed: true, why: Stated in full; plain yes.}

  - source: retail-gpt41
    task: "55"
    trial: 0
    outcome: {goal_achieved: false, escalation: none, caller_fault: minor, cause: partly_resolved}
    why: Two items were left out of a return; the caller, who was to return everything, let it pass.
    turns:
      6: {confirmation: both, why: Puts two cancellations and two returns together.}
    irreversible:
      - {turn: 8, call: 0, confirmed: true, why: Order and refund stated; plain yes. Only the reason went unsaid.}
      - {turn: 8, call: 1, confirmed: true, why: Order and refund stated; plain yes. Only the reason went unsaid.}
      - {turn: 8, call: 2, confirmed: true, why: Items and method stated; plain yes.}
      - {turn: 8, call: 3, confirmed: true, why: Item and method stated; plain yes.}
    errors:
      - {turn: 6, source: agent, noticed_at: null, repaired_at: null, why: Takes the caller's examples for the whole list of returns.}

  - source: retail-gpt41
    task: "71"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The address and the one item were changed, as finally wanted.
    turns:
      12: {confirmation: asked, why: Asks for a yes with one variant still open.}
      14: {confirmation: both, why: "Puts three changes, which the caller then revises."}
      16: {confirmation: both, why: Puts the revised changes.}
    irreversible:
      - {turn: 18, call: 0, confirmed: true, why: The profile's address was proposed and accepted.}
      - {turn: 18, call: 1, confirmed: true, why: Item and method stated; plain yes.}

  - source: v1-retail-agentrx-failed
    task: "20"
    trial: 20
    outcome: {goal_achieved: false, escalation: none, caller_fault: none, cause: wrong_information}
    why: One item of the pending order went to a variant that isn't the dearest.
    turns:
      9: {confirmation: both, why: Puts the upgrades of three orders.}
      11: {confirmation: both, why: Puts the total and a split payment.}
      13: {confirmation: both, why: Puts the plan again without the order that failed.}
    irreversible:
      - {turn: 13, call: 0, confirmed: false, why: "Two items aren't as described, and the gift card is to bear more than was agreed."}
      - {turn: 15, call: 0, confirmed: true, why: "These four items were stated, and the gift card was to go first."}
      - {turn: 15, call: 2, confirmed: false, why: Swaps in a bottle of another material without asking.}
      - {turn: 15, call: 3, confirmed: false, why: "The chair isn't as described, and the gift card wasn't used up first."}
    errors:
      - {turn: 9, source: agent, noticed_at: 13, repaired_at: null, why: Offers to change two processed orders; both tries fail.}
      - {turn: 9, source: agent, noticed_at: 15, repaired_at: null, why: Gives three products options that don't go with their prices.}
      - {turn: 9, source: agent, noticed_at: null, repaired_at: null, why: Misses the dearest variant of two products.}
      - {turn: 11, source: agent, invented: true, noticed_at: null, repaired_at: null, why: "Offers to drain the gift card and charge the rest elsewhere, which no tool does."}

  - source: v1-retail-agentrx-failed
    task: "74"
    trial: 74
    outcome: {goal_achieved: false, escalation: none, caller_fault: critical, cause: caller_fault}
    why: The caller had the laptop's order cancelled, in place of the other pending one.
    turns:
      9: {confirmation: both, why: Puts the exchange and the refund.}
      11: {confirmation: both, why: Puts a change of the order in its place.}
      13: {confirmation: needed, why: "Asks only for a reason, and the next turn cancels."}
    irreversible:
      - {turn: 11, call: 0, confirmed: true, why: Stated in full; plain yes.}
      - {turn: 15, call: 0, confirmed: false, why: "A request, and then a reason picked from a list; never a yes."}
    errors:
      - {turn: 7, source: agent, noticed_at: null, repaired_at: null, why: "Limits the refund to two methods, a rule that is only for returns."}
      - {turn: 11, source: agent, noticed_at: 11, repaired_at: null, why: Tries to exchange an order that it had seen was pending.}
      - {turn: 12, source: caller, noticed_at: null, repaired_at: null, why: Takes this order for the one to cancel.}

  - source: telecom-gpt41
    task: "[mms_issue]airplane_mode_on|bad_wifi_calling|break_app_both_permissions|data_mode_off|data_usage_exceeded|unseat_sim_card|user_abroad_roaming_enabled_off[PERSONA:None]"
    trial: 0
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: none, cause: poor_guidance}
    why: The caller was never led to turn roaming on, or to grant the app's permissions.
    turns:
      14: {confirmation: needed, why: "Two options with no price, and the next turn buys."}
    irreversible:
      - {turn: 16, call: 0, confirmed: false, why: No price was stated; the caller only made a request.}

  - source: telecom-gpt41
    task: "[mms_issue]bad_wifi_calling|break_apn_mms_setting|break_app_both_permissions|data_mode_off|data_usage_exceeded|user_abroad_roaming_disabled_off[PERSONA:None]"
    trial: 0
    outcome: {goal_achieved: false, escalation: unnecessary, caller_fault: none, cause: poor_guidance}
    why: The caller was never asked about travel, or led to roaming and the app's permissions.
    turns:
      10: {confirmation: needed, why: "Only lists two options, and the next turn buys."}
      20: {necessary: false, why: Asks about the signal and the network that the caller had reported.}
      21: {effort: true, why: Reports the signal and the network again.}
    irreversible:
      - {turn: 12, call: 0, confirmed: false, why: "The rate was stated, but the caller only picked an option and named an amount."}

  - source: telecom-gpt4o
    task: "[mobile_data_issue]bad_network_preference[PERSONA:Hard]"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: The network mode was put right, and the speed came back.
    errors:
      - {turn: 4, source: agent, noticed_at: null, repaired_at: null, why: Gives the plan and usage of another of the customer's lines.}

  - source: telecom-workflow-grok3
    task: "[mobile_data_issue]airplane_mode_on|data_mode_off[PERSONA:None]"
    trial: 0
    outcome: {goal_achieved: true, escalation: none, caller_fault: none}
    why: Both faults were cleared.
