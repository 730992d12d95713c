name: Larkspur Mobile
today: 2025-02-25
values:
  refuel_limit_gb: [1, 1.5, 2.5, 3, 4]
  contract_grace_days: [5, 7, 10, 21, 30, 45]
brief: [scope]
withhold:
  - [refuel-limit, ended-contract]
  - [wifi-calling, vpn, data-saver]

rules:
  refuel-limit:
    topic: the limit on extra data
    query: >
      (refuel* OR top OR topup* OR ((extra OR add OR more OR buy OR additional) AND (data OR GB OR
      gigabyte*))) AND (limit* OR max* OR cap OR most OR much OR many OR ceiling OR restrict* OR often)
    call:
      - I've run out of data again. Can you put another ten gigabytes on?
      - Not that much, I'm afraid. A line can have {refuel_limit_gb} GB extra in one billing cycle at most, so that's what I can offer.
      - And if I use that up as well?
      - Then I couldn't add any more, and would have to transfer you to a colleague.
    spreadsheet:
      - [Most extra data for a line, "{refuel_limit_gb}", GB a billing cycle, "Offer the most allowed to anyone who wants more. Had it all and out again: transfer."]
    meeting: >
      A line can get at most {refuel_limit_gb} gigabytes of extra data in a billing cycle. If they
      want more, offer the {refuel_limit_gb} gigabytes. If they have had it all and run out again,
      transfer the call.
    faults: [data_usage_exceeded_no_refuel]
    revealing_faults: [data_usage_exceeded]
  ended-contract:
    topic: lines whose contract has ended
    query: contract* AND (end* OR expir* OR over OR laps* OR grace OR out OR resum* OR suspend* OR reactivat*)
    call:
      - My line is suspended and my contract ran out a while back. If I pay, can you switch it on?
      - That depends on the date. If the contract ended more than {contract_grace_days} days ago I can't resume the line, even with every bill paid, and I have to transfer you.
    spreadsheet:
      - [Grace after a contract ends, "{contract_grace_days}", days, "Any longer ago: never resume the line, even if all bills are paid. Transfer."]
    flowchart:
      - Is the line suspended, and did its contract end more than {contract_grace_days} days ago?
      - Never resume it, even if every bill is paid. Transfer.
    meeting: >
      If the contract ended more than {contract_grace_days} days ago, never resume the line, even
      when every bill is paid. After {contract_grace_days} days, you transfer the call.
    faults: [contract_end_suspension]
  wifi-calling:
    topic: Wi-Fi calling and picture messages
    query: ((wifi OR fi) AND call*) OR ((mms OR picture*) AND (else OR other OR still OR cause* OR block* OR interfer*))
    call:
      - I've tried all of that and my pictures still won't send.
      - Is Wi-Fi calling on? If it is, please turn it off, because it stops picture messages.
    flowchart:
      - Picture messages fail. Is Wi-Fi calling on?
      - Have the caller turn Wi-Fi calling off.
    faults: [bad_wifi_calling]
  vpn:
    topic: VPNs and slow data
    query: vpn* OR "private network" OR ((slow* OR speed) AND (else OR other OR still OR cause*))
    call:
      - I've got full bars and plenty of data left, and everything is still crawling.
      - Do you have a VPN connected? When the speed is low, please disconnect it.
    flowchart:
      - Data is slow. Is a VPN connected?
      - Have the caller disconnect the VPN.
    faults: [bad_vpn]
    unless_faults: [data_usage_exceeded_no_refuel]
  data-saver:
    topic: data saver and slow data
    query: saver OR "data saving" OR ((slow* OR speed) AND (else OR other OR still OR cause*))
    call:
      - The speed test only says fair, and it used to be much better here.
      - Please look whether data saver is on. If it is, turn it off.
    flowchart:
      - Data is slow. Is data saver on?
      - Have the caller turn data saver off.
    faults: [data_saver_mode_on]
    unless_faults: [data_usage_exceeded_no_refuel]
  suspend:
    topic: suspending a line
    spreadsheet:
      - [Holding a suspended line, "5", USD a month, Suspend a line only if its owner asks.]
    meeting: We suspend a line only if its owner asks us to. Holding it costs $5 a month.
  roaming:
    topic: roaming
    call:
      - I've just landed in Lisbon and I have no data at all.
      - Abroad you need roaming both on the line and on the phone. I've enabled it on the line, which is free. Now please turn data roaming on.
    spreadsheet:
      - [Enabling roaming on a line, "0", USD, "Data abroad needs it on the line and on the phone. Enable it, and have the caller turn data roaming on."]
    former_text: Agents may not enable roaming on a line. Transfer a caller who is abroad without it.
  resume:
    topic: resuming a suspended line
    call:
      - I've paid one of the two overdue bills. Can you turn my line back on?
      - I can resume it only once all your overdue bills are paid. After that you'll have to restart the phone to get service.
    meeting: >
      Resume a suspended line only when all of the customer's overdue bills are paid. Then the
      caller has to restart the phone to get service.
    former_text: Resume a suspended line as soon as the caller promises to pay what is overdue.
  overdue-payment:
    topic: payment requests
  allowance:
    topic: lines that have run out of data
    spreadsheet:
      - [Data left before a line may be refueled, "0", GB, Data and picture messages stop once the plan's allowance and all refuels are used.]
  right-line:
    topic: customers with several lines
    meeting: >
      A customer may have several lines. Work on the one whose phone number has the problem, and
      never change any other line.
  airplane-mode:
    topic: airplane mode
    flowchart:
      - No service. Is airplane mode on?
      - Have the caller turn airplane mode off.
  sim-missing:
    topic: SIM cards that aren't detected
    call:
      - It says that no SIM card is detected.
      - Then please reseat the SIM card. Take it out, and push it back in.
    flowchart:
      - No service. Is the SIM card not detected?
      - Have the caller reseat the SIM card.
  sim-locked:
    topic: locked SIM cards
    call:
      - It's asking me for a PIN for the SIM card, and I don't know it.
      - When a SIM card is locked with a PIN or a PUK, I have to transfer you. One moment.
    flowchart:
      - No service. Is the SIM card locked with a PIN or a PUK?
      - Transfer the caller.
    former_text: If the SIM card is locked, tell the caller to visit a shop, and end the call.
  apn:
    topic: wrong APN settings
    flowchart:
      - No service. Is the APN name anything but "internet"?
      - Have the caller reset the APN settings, then restart the phone.
  data-switch:
    topic: mobile data that is switched off
    flowchart:
      - No data. Is mobile data off?
      - Have the caller turn mobile data on.
  network-mode:
    topic: phones held to an older network
    flowchart:
      - Data is slow. Is the phone held to an older network?
      - Have the caller set the network mode to 4g_5g_preferred.
  app-permissions:
    topic: the messaging app's permissions
    call:
      - Texts go through, but as soon as I attach a photo it fails.
      - The app named "messaging" needs both the sms and the storage permission. Please grant whichever it lacks.

defects:
  renamed-field:
    - {tools: [get_details_by_id], field: data_limit_gb, to: allowance_gb}
    - {tools: [get_details_by_id], field: data_limit_gb, to: dataCap}
    - {tools: [get_details_by_id], field: plan_id, to: tariff_id}
  mapped-values:
    - {tools: [get_details_by_id], field: status, values: {Active: ACT, Suspended: SUSP}}
    - {tools: [get_bills_for_customer], field: status, values: {Paid: PD, Overdue: OVD, Draft: DFT}}
  flipped-sign:
    - {tools: [get_details_by_id, get_data_usage], field: data_used_gb}
  date-format:
    - {tools: [get_details_by_id], to: "%d/%m/%Y"}
    - {tools: [get_details_by_id, get_bills_for_customer], to: "%m/%d/%Y"}
    - {tools: [get_details_by_id, get_customer_by_phone], to: "%d.%m.%Y"}
  async-completion:
    - {tools: [resume_line]}
    - {tools: [send_payment_request]}
    - {tools: [resume_line, enable_roaming]}
  stale-read:
    - {tools: [get_bills_for_customer], field: status, values: {Overdue: Issued}}
  rate-limit: [{size: 3}, {size: 4}, {size: 5}]
  timeout-after-commit:
    - {tools: [refuel_data]}
    - {tools: [refuel_data, suspend_line]}
  pagination:
    - {tools: [get_bills_for_customer], size: 1}
