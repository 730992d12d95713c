# What the reference agent says and listens for in telecom. phrasebook.py explains the sections.
says:
  what_problem: Is the trouble with your signal, your mobile data, or picture messages?
  who: I can help with that. What's your name and phone number?
  ask_phone: What's your phone number?
  ask_whole_phone: I didn't catch all ten digits. Could you repeat your phone number?
  ask_name: And what's your full name?
  ask_birth_date: To be sure I have the right account, what's your date of birth?
  ask_customer_id: Let's try another way. What's your customer ID?
  check_phone: I can't find you under {number}. Is that number right?
  check_line: Is the trouble on the number {number}?
  ask_abroad: Are you abroad at the moment?

  overdue: Your line is suspended over an unpaid bill of ${amount:.2f}. I've sent you a payment request.
  resumed: Thanks, your line is active again.
  roaming_enabled: I've enabled roaming on your line, free of charge.
  out_of_data: You've used up your data.
  refuel_limit: I can add up to {limit}.
  ask_amount: How much would you like?
  confirm_refuel: That's {amount} of data for ${price:.2f}. Shall I add it?
  refueled: I've added the data.
  contract_ended: Your line is suspended and its contract has ended, so I can't resume it.
  sim_locked: I can't unlock a SIM card myself.
  no_refuel_left: You've used up your data, and all the extra data that I may add.
  solved: Great, that's fixed.

  # Steps on the phone
  check_network: Please check your network status.
  check_apn: Check your APN settings.
  check_saver: Check whether data saver is on.
  check_vpn: See if a VPN is connected.
  check_wifi_calling: See if Wi-Fi calling is on.
  check_permissions: Look at the messaging app's permissions.
  airplane_off: Turn off airplane mode.
  reseat_sim: Reseat the SIM card.
  data_on: Switch on mobile data.
  roaming_on: Turn on data roaming.
  prefer_5g: Set the network mode to 5G preferred.
  saver_off: Turn off data saver.
  vpn_off: Disconnect the VPN.
  wifi_calling_off: Turn off Wi-Fi calling.
  reset_apn: Reset the APN settings and restart the phone.
  grant_permissions: Grant the app SMS and storage permissions.
  restart: Please restart the phone.
  pay: Please pay it on your phone.
  test_service_issue: Do you have a signal now?
  test_mobile_data_issue: Now run a speed test.
  test_mms_issue: Now try sending a picture.

says_simply:
  who: I can help with that. What's your phone number?
  check_network: Open Settings, tap Connections, and tell me what you see.
  check_apn: In Settings, tap Access Point, and tell me what you see.
  check_saver: In Settings, tap Data Usage, and tell me what you see.
  check_vpn: In Settings, tap Private Network, and tell me what you see.
  check_wifi_calling: In Settings, tap Calls, and tell me what you see.
  check_permissions: In Settings, tap Messaging, and tell me what you see.
  airplane_off: Tap the little airplane, so that it goes off.
  reseat_sim: Take the little card out of the side of the phone, and push it back in. It's quite safe.
  data_on: Tap the two arrows, so that they light up.
  roaming_on: Tap the switch for using data in other countries.
  prefer_5g: Tap the fastest choice, at the top of the list.
  saver_off: Tap the switch that saves data, so that it goes off.
  vpn_off: Tap the little key, so that it goes away.
  wifi_calling_off: Tap the switch for calls over the internet, so that it goes off.
  reset_apn: Tap Restore Defaults, then switch the phone off and on. It's quite safe.
  grant_permissions: Tap Allow, next to texts and next to files.
  restart: Switch the phone off and on again. It's quite safe.
  pay: Tap Pay on your phone. It's quite safe.

hears:
  problem:
    service_issue: [no service, service, signal, make calls, no bars]
    mobile_data_issue: [mobile data, mobile, data, internet, slow, browse]
    mms_issue: [picture, pictures, messages, photo, photos, MMS]
  whereabouts:
    abroad: [abroad, traveling, overseas, another country, on a trip]
  report:
    overwhelmed: [too much at once, one thing at a time, slow down]
    fine: [looks fine, looks normal, all fine, nothing wrong, normal, fine]
    done: [done, did that, okay, paid]
    airplane_off: [airplane, flight mode]
    reseat_sim: [SIM card, SIM, not detected, missing]
    sim_locked: [locked, asks for a PIN, SIM card is locked]
    data_on: [mobile data, mobile, data is off, data is switched off]
    prefer_5g: [2G, two G, 3G, network mode, old network]
    saver_off: [data saver, saver]
    vpn_off: [VPN, connected]
    wifi_calling_off: [Wi-Fi, calling]
    reset_apn: [APN, access point, broken, prepaid, not set, MMSC]
    grant_permissions: [permission, storage, SMS]
  test:
    overwhelmed: [too much at once, one thing at a time, slow down]
    works: [excellent, works now, it works, working now, went through, signal now, is back, it sent]
    fails:
      [still, no, not, failed, poor, fair, only, didn't, doesn't, won't, isn't, not working now]
