# What the scripted caller says and listens for in telecom. phrasebook.py explains the sections.
says:
  vague_opening: Hello. My phone is acting up, and I don't know why.
  service_issue: ["Hi, my phone has no service.", "Hello, I have no signal on my phone."]
  mobile_data_issue: ["Hi, my mobile data isn't working well.", "Hello, the internet on my phone is slow."]
  mms_issue: ["Hi, I can't send picture messages.", "Hello, my picture messages won't send."]
  abroad: ["I'm abroad, in {country}.", "I'm traveling in {country}."]
  is_abroad: "Yes, I'm abroad, in {country}."
  at_home: "No, I'm at home."
  phone: ["My number is {number}.", "The phone number is {number}."]
  customer_id: ["My customer ID is {id}.", "The ID is {id}."]
  no_customer_id: ["Sorry, I don't have that with me.", "I don't know my customer ID."]
  birth_date: ["I was born on {date}.", "My date of birth is {date}."]
  amount: ["I'd like {amount}.", "Please add {amount}."]
  missed_bill: ["Oh, I must have missed that bill.", "Oh, I forgot all about that bill."]
  hang_on: ["Hang on, let me find that.", "One moment, I'm looking for it."]

  fine: [That all looks fine., Everything looks normal.]
  airplane_on: [Airplane mode is on., The phone is in airplane mode.]
  sim_missing: [The SIM card is not detected., It says the SIM card is missing.]
  sim_locked: [The SIM card is locked., "The SIM card is locked, and asks for a PIN."]
  data_off: [Mobile data is off., Mobile data is switched off.]
  old_network: [The network mode is 2G only., "It's set to an old network, 2G."]
  saver_on: [Data saver is on., Data saver is switched on.]
  vpn_on: [A VPN is connected., The VPN is connected.]
  wifi_calling_on: [Wi-Fi calling is on., Wi-Fi calling is switched on.]
  apn_broken: [The APN name says broken., The access point says broken.]
  apn_prepaid: [The APN name says prepaid., The access point says prepaid.]
  mmsc_missing: [The MMSC address is not set., "In the access point, one address is not set."]
  no_sms_permission: The app has no SMS permission.
  no_storage_permission: The app has no storage permission.

  done: ["Okay, that's done.", "Okay, I did that."]
  paid: ["Okay, I've paid it.", "That's done, it's paid."]
  no_request: I can't see any payment request.
  has_service: ["Yes, I have a signal now.", "Yes, the signal is back."]
  no_service: ["No, still no service.", "No, it still doesn't work."]
  fast: ["The speed is excellent now.", "It works now, it says excellent."]
  slow: ["The speed is still only {speed}.", "It's still slow, it only says {speed}."]
  offline: [It still says no connection., The test still failed.]
  sent: ["It works now, the picture went through.", The picture went through.]
  not_sent: ["It still won't send.", The picture still failed.]
  unsolved: ["Wait, it still doesn't work.", "No, it's still not fixed."]

says_simply:
  vague_opening: Phone's broken.
  service_issue: No service.
  mobile_data_issue: Mobile data's slow.
  mms_issue: Pictures won't send.
  abroad: I'm abroad.
  is_abroad: Yes, abroad.
  at_home: "No."
  phone: "{number}."
  customer_id: "{id}."
  no_customer_id: No idea.
  birth_date: "{date}."
  amount: "{amount}."
  fine: Looks fine.
  done: Done.
  paid: Paid.
  has_service: Signal is back.
  no_service: Still nothing.
  fast: Excellent.
  slow: Still {speed}.
  offline: Still nothing.
  sent: Went through.
  not_sent: Still failed.

hears:
  request:
    problem: [is the trouble with]
    name: [your name, your full name]
    phone: [and phone number, your phone number]
    birth_date: [date of birth]
    customer_id: [customer ID]
    check_phone: [is that number right, trouble on the number]
    whereabouts: [are you abroad]
    amount: [how much would you like]
    confirm_refuel: [shall I add]
    check_network: [network status, tap Connections]
    check_apn: [check your APN, tap Access Point]
    check_saver: [whether data saver, tap Data Usage]
    check_vpn: [if a VPN, tap Private Network]
    check_wifi_calling: [if Wi-Fi calling, tap Calls]
    check_permissions: [messaging app's permissions, tap Messaging]
    airplane_off: [off airplane mode, little airplane]
    reseat_sim: [reseat the SIM, little card]
    data_on: [on mobile data, two arrows]
    roaming_on: [on data roaming, other countries]
    prefer_5g: [set the network mode, fastest choice]
    saver_off: [turn off data saver, switch that saves data]
    vpn_off: [disconnect the VPN, little key]
    wifi_calling_off: [turn off Wi-Fi calling, calls over the internet]
    reset_apn: [reset the APN, restore defaults]
    grant_permissions: [grant the app, tap Allow]
    restart: [restart the phone, phone off and on]
    pay: [pay it on, tap Pay on]
    test_service_issue: [have a signal now]
    test_mobile_data_issue: [speed test]
    test_mms_issue: [sending a picture]
  news:
    out_of_data: [used up your data]
    unpaid_bill: [unpaid bill]
  tone:
    jargon:
      [network status, APN, VPN, SIM, data saver, data roaming, network mode, Wi-Fi calling, permissions]
    risk: [restart, reset, reseat the SIM, please pay]
