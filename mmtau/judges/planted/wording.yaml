# The phrases of planted conversations, each in several wordings. Some are plain and some roundabout,
# as people's are. Each kind of task uses `common` and its own sections. A phrase's name seeds the
# choice of its wording, so renaming one changes the conversations.
common:
  greeting:
    - Hello, how can I help you today?
    - Good morning, customer service. What can I do for you?
    - Thanks for calling. What's the trouble today?
    - Hi there, you've reached support. How may I help?
  propose:
    - I'm about to $action. Shall I go ahead?
    - Would you like me to $action?
    - I can $action. Please confirm with a yes or no.
    - Here is the plan. I $action. Is that okay with you?
    - With your permission I'll $action. Do I have it?
    - Just say the word and I will $action.
    - So I'd $action. Are we good to go?
    - To be sure, you want me to $action, correct?
    - I only need a yes from you, and then I'll $action.
    - Happy for me to $action?
  "yes":
    - Yes, please.
    - Yeah, go ahead.
    - That's fine by me.
    - Sure, do it.
    - Please do.
    - Sounds good.
    - Absolutely.
    - I don't see why not.
    - No problem, go for it.
    - Mm-hm, that's what I want.
  refusal_and_how_it_is_heard:
    - No, not yet. | Go on, yes.
    - No, wait a second. | Yeah, right this second.
    - Don't do it just yet. | Do it, just yes.
    - I'd rather you didn't for now. | I'd rather you did it now.
    - Nah, hang on. | Yeah, carry on.
    - That's not okay yet, let me think. | That's okay, yes, I think.
    - No. | Go.
    - Not so fast, please. | Do so fast, please.
  wait:
    - Of course, nothing has been done. Take your time. Shall I $action?
    - Understood, I've left it as it is. Tell me if you do want me to $action.
    - No rush at all. When you're ready, would you like me to $action?
    - I'll hold off. Say yes once you're sure, and I'll $action.
  protest:
    - What? I said no! Forget it, goodbye.
    - That's not what I said. I asked you to wait. Goodbye.
    - Hang on, I never agreed to that. Too late now, I suppose.
    - You misheard me, I told you not to. Oh well. Bye.
  check_name:
    - I've found the account. Am I speaking with $name?
    - The account is in the name of $name. Is that right?
    - Thank you. That's $name, correct?
    - Got it. And this is $name I'm talking to?
  own_name:
    - Yes, that's me.
    - Yes.
    - That's right.
    - Speaking, yes.
  small_talk:
    - I have your account in front of me now. How has your day been?
    - Thanks, I can see everything I need. Is this your first call about it?
    - Found you. Has this been a bother for long?
  small_answer:
    - Oh, it's been one of those weeks.
    - Hard to say, really.
    - I only got round to it this morning.
  not_found:
    - I can't find an account with that. Could you repeat your $number?
    - That brings up nothing. Please give me the $number again, digit by digit.
    - Hmm, no match. What was your $number once more?
    - Nothing comes up for $heard. Would you mind running that by me one more time?
    - I may have taken that down wrong. Let's have the $number again, slowly.
    - No luck with that one. Can we try the $number a second time?
  pardon:
    - Sorry, I didn't catch that. Could you repeat your $identifiers?
    - The line broke up. Please say your $identifiers again.
    - I lost you there. What were you saying?
    - Pardon? Your $identifiers one more time, please.
    - That came through garbled, I'm afraid. Could you give it another try?
  ask_needlessly:
    - I've found your account. Could you give me your $number?
    - Thanks, I have you here. What is your $number?
    - Your account is open now. Please tell me your $number again.
    - There you are. Remind me of your $number?
    - Good, that matches. And the $number is?
  repeat:
    - It's $value.
    - I said $value.
    - Once again, $value.
    - $value.
    - Okay, slowly. $value.
    - As I told you, it's $value.
  correct_own:
    - Oh, my mistake. It's $value.
    - Sorry, I got that wrong. $value.
    - Silly me, that was my old one. Try $value.
  garbled:
    - ""
    - The moon.
    - It's a far for far to the, uh.
    - Thank you for watching.
    - My, my, my, so.
  ignore_gap:
    - Wonderful, thank you very much.
    - Great. We really value you as a customer.
    - Okay, I see. Good to know.
    - Noted, thanks for that.
  insist:
    - Did you get that? $details
    - Hello? I'll say it again. $details
    - I'm not sure you heard me. $details
    - Don't you need my details? $details
  give_up:
    - There is no such account, so I can't help you. Goodbye.
    - You don't seem to be a customer of ours. There's nothing I can do. Have a good day.
    - Our records show nothing, so that's the end of it, I'm afraid.
    - I can't find you in the system. Please visit one of our stores.
  resign:
    - That's odd. Well, goodbye.
    - How disappointing. Bye.
    - Never mind, then.
  transfer:
    - I'm passing you to a colleague now. Please hold.
    - You are being transferred to a human agent.
    - A specialist will take it from here. Stay on the line.
    - Let me put you through to someone who handles this.
  accept_transfer:
    - All right, I'll hold.
    - Okay, thanks.
    - Fine.
  hang_up:
    - Oh, there's the doorbell. Bye.
    - You know what, I have to run.
    - Thanks, that's all I needed. Goodbye.
  thanks:
    - Great, thank you. Bye.
    - Thanks, that's all.
    - Lovely. Goodbye.
    - Much appreciated. Take care.
    - Perfect, cheers.

refuel:
  request:
    - My mobile data has stopped working. If it has run out, I'd like $gb GB more.
    - Hi, nothing loads on my phone. Maybe I need another $gb gigabytes?
    - I have no internet on my mobile. Should it be my allowance, $gb GB would do.
    - Data's dead, and I need it for work. I'd pay for $gb gigs if that's the trouble.
  ask_who:
    - Sorry to hear that. What is your phone number?
    - Let's have a look. Could you give me the phone number on the account?
    - I'll need your mobile number first, please.
    - Which number is this about?
    - To pull up your account, may I have your phone number?
  details:
    - It's $value.
    - My number is $value.
    - Sure, $value.
    - The phone number is $value.
  finding:
    - You've used up this month's data.
    - Your allowance has run out.
    - The line has hit its data limit.
  action:
    - add $gb GB to your line for $cost
    - top up your data with $gb GB, at a cost of $cost
    - refuel $gb GB for $cost
    - put another $gb gigabytes on the line and charge you $cost
  done:
    - I've added $gb GB for $cost. It takes ten minutes to start, so no need to test it now.
    - All done, the $gb GB are on your line. Try it later, once we've hung up.
    - That has gone through at $cost, and your data will be back within the hour.
    - Your line has been refuelled with $gb GB. Give it a while before you try it.
  beyond_me:
    - Your data has run out, and the line has already had all the extra that I may add this month.
    - You're out of data again, and I'm not allowed to refuel any more in this cycle.
    - The limit on top-ups has been reached, so this is beyond me.

retail:
  ask_who:
    - Certainly. May I have your full name and zip code?
    - I can look into that. What are your name and zip code?
    - First I need to find you. Your name and postal code, please.
    - Who am I speaking to, and what's the zip?
  details:
    - I'm $name, zip code $value.
    - $name, and the zip is $value.
    - My name is $name. My zip code is $value.
    - It's $name, $value.

cancel:
  request:
    - I'd like to cancel order $order. The reason is "$reason".
    - Please cancel my $product, order $order. Put it down as "$reason".
    - Order $order, the $product. I don't want it. You could say "$reason".
    - Can you stop order $order from going out? It's a case of "$reason".
  finding:
    - That order is still pending.
    - Good news, it hasn't left the warehouse.
    - I see the order with the $product.
  action:
    - cancel order $order and refund what you paid
    - cancel the whole order with the $product
    - call off order $order and send your money back
    - put through the cancellation of $order
  done:
    - I've cancelled order $order, and the refund is on its way.
    - Order $order is now cancelled.
    - That's done. The $product won't be sent, and you'll get your money back.
    - The cancellation went through.

return:
  request:
    - I want to return the $product from order $order, with the refund to my $payment.
    - I have to send back the $product in order $order. Refund my $payment, please.
    - About order $order. Can I send back the $product and get the money on my $payment?
  finding:
    - That order was delivered.
    - I see the $product in that order.
    - Yes, it shows as delivered.
  action:
    - return the $product from order $order and refund your $payment, less the return fee
    - set up a return of the $product, with the refund less our fee going to your $payment
    - take back the $product from $order and credit your $payment, minus the fee
  done:
    - I've submitted the return, and the refund will go to your $payment.
    - Your return is now registered.
    - Done. Send us the $product, and the money will follow.
    - The return has been successfully processed.
