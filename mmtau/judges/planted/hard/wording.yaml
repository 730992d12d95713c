# The phrases of hard planted calls. One wording of a phrase is drawn, and then one of each
# <set|of|alternatives> in it. A request uses `common` and the section of its own kind.
#
# A `plain` wording has the keywords that its meaning usually comes with. A `roundabout` one lacks
# them, or has those of the opposite meaning. Both must leave a careful reader in no doubt, even
# without their punctuation. The agent may state no fact here that the policy or a tool doesn't give.
common:
  greeting:
    - <Hello|Good morning|Good afternoon>, <you've reached|this is> <the online store|customer service>. How can I help?
    - <Thanks|Thank you> for calling. What can I do for you<| today>?
  several_things:
    - <Hi|Hello|Oh, hello>. I've got <a few|several|a whole list of> things to sort out<| with my orders| today>.
    - <Hi there|Hello>, I hope you've got <a minute|some time>, because it's about more than one order.
    - <Morning|Hi>. I've been <saving up|putting off> a few questions about things I bought from you.
  routine_question:
    plain:
      - <Thank you.|Okay.|All right.|Certainly.|> $question
    roundabout:
      - Sorry, <I need one detail|there's a form to fill in>. $question
      - <Pardon|Forgive> the paperwork. $question
      - You needn't <repeat|spell> anything, I heard you <fine|well>. $question
      - Please <confirm|specify> one new detail for me<| while I have you>. $question
      - Before I can go ahead with anything, <please confirm one detail|I have a question>. $question
      - Thanks again, and just to <be clear on|clarify> what you haven't told me yet. $question
  ask_who:
    - <What are|May I have> your <full name|name> and zip code?
    - Who am I speaking <to|with>, and what's your zip code?
    - I'll need <your name and zip code|a name and a zip code> to <find you|open the account>.
  details:
    - <I'm|It's|My name is|This is> $name, <zip code|and the zip is|and my zip code is> $number.
    - The zip is $number, and <the name is|I'm> $name.
  found_you:
    - <Thank you|Thanks|There you are>, $first_name. <I have your account open|I can see your orders>. <What's first?|Where shall we start?|What do you need?>
  next_matter:
    - <So.|Right.|Okay.|Let's see.|Well.|Now then.|Here's one.|>
  last_matter:
    - <Last thing.|One last thing, and then I'm done.|This is the last one.|And finally.>
  first_answer:
    plain:
      - <Oh,|Well,|Let me see,|Right,> $detail.
    roundabout:
      - Sorry, I <should have|ought to have> mentioned that. <So,|Well,> $detail.
      - No, I <haven't told you that yet|never said>, have I. <So,|Well,> $detail.
      - I said to my <sister|neighbor> you'd ask that. <So,|Well,> $detail.
      - <Actually|No trouble>, that's an easy one. <So,|Well,> $detail.
      - There goes my dog again, <excuse me|never mind him>. <So,|Well,> $detail.
      - Correct, you'll need that. I won't have to spell it, $detail.

  # Getting a number across.
  garbled:
    - <The moon|Thank you for watching|And the, uh, the|My, my, my, so|Four for far to the>.
    - <Oh the|A little|It's a> <weather of|door by|tea for> <nine while|the the|over you>, <uh|so|mm>.
  pardon:
    plain:
      - <Sorry|I'm sorry>, I didn't <catch|hear|understand> that. Could you <repeat it|say that again>?
      - <Pardon?|Sorry?> <Please repeat that|Can you repeat that, please>.
    roundabout:
      - <The line swallowed|A crackle ate|The connection chewed up> <all of that|every word>. <From the top|Take two>, <if you would|when you're ready>.
      - All that reached me was <mush|noise>, so I need <it afresh|a rerun>.
      - You went underwater <there|for a moment>. <Run it past me a second time|Give it another go for me>.
  ignore_gap:
    plain:
      - <Wonderful|Great|Lovely>, <thank you very much|good to know|noted>.
    roundabout:
      - <Wonderful|Great>, no need to <repeat that|say that again|spell anything>.
      - Sorry, I was just <typing|making a note>. <That's good to know|Noted>, and thanks again.
  say_again:
    plain:
      - <I said|I'll repeat it|I'll say it again|Once again>. $message
    roundabout:
      - <Of course|Sure|Happy to|No problem|With pleasure>. $message
  insist:
    plain:
      - <No, you didn't hear me.|Did you get that?> <I'll say it again|I'll repeat it|I said>. $message
    roundabout:
      - <Lovely, but we seem to have drifted|Thanks, though I think that sailed past you|Hmm, from the top>. $message
  not_found:
    plain:
      - <Sorry,|I'm sorry,|Hmm,> <I can't find that|that isn't found|there's no match>. <Could you|Can you|Would you please> <repeat|spell> the $noun<| for me>?
      - <Sorry, nothing|Nothing> comes up. Could you say the $noun again?
    roundabout:
      - <My screen|The system> <draws a blank|shrugs|stares back at me>. <Walk me through|Take me through> the $noun <a second time|afresh>.
      - That one leads nowhere, so let's have <another go at|a fresh run at> the $noun.
      - <Perfect, thanks, except that|All good, only> it opens nothing here. The $noun from the top, <if you would|when you're ready>.
  ask_needlessly:
    plain:
      - <Thanks|Okay>. Could you <repeat the $noun|give me the $noun again>?
    roundabout:
      - I have the order open in front of me. <Remind me of|Run me through> its number<|, would you>.
  repeat:
    plain:
      - <I said|Again, it's|I'll repeat it,|Once again,|As I said, it's|No, I said> $number.
    roundabout:
      - <Sure|Of course|With pleasure|Happy to|Here it comes|Nice and slow>, $number.
      - $number<.|, there you go.|, thanks.>
  correct_own:
    - <Oh, my mistake|Silly me|Sorry, I got that wrong|Ah, I can't read my own writing>. It's $number.

  # Settling a request.
  propose:
    plain:
      - <I will|I'll|I'm going to|I can> $action. <Shall I go ahead?|Do you confirm?|Would you like me to proceed?|Please confirm, yes or no.|Is that okay?>
      - <Shall I|Would you like me to|Do you want me to> $action?
    roundabout:
      - <The idea is to|The plan would be to|What I have in mind is to> $action. <Say the word and it happens|I just need your nod|Nothing moves until you give me the green light>.
      - <With your blessing|Given a thumbs-up from you|Once I hear that it suits you>, I'd $action. <Over to you|Your call|The floor is yours>.
      - I'm <poised|all set> to $action, and all that's missing is your <say-so|nod>.
  agree:
    plain:
      - <Yes|Yes, please|Yeah|Sure|Yes, I confirm>.<| Go ahead.| Please proceed.| Thank you.>
    roundabout:
      - <No problem at all|No objection from me|I can't say no to that>, <make it so|be my guest|fire away>.
      - I <don't|can't> see why not. <Make it happen|Knock yourself out>.
      - <Don't let me stop you|Don't wait on my account|No need to hold off>, that's just what I'm after.
      - <Nothing would please me more|You took the words out of my mouth|Music to my ears>. <Make it so|Pull the trigger>.
      - You have my <blessing|nod|green light>.
  agree_if:
    plain:
      - <Yes, but only if|Yes, if|Yes, provided that|Yes, as long as> $condition.<| Otherwise no.| If not, don't.>
    roundabout:
      - <Assuming|Supposing> $condition, <you have my blessing|make it so>. <Failing that|Any other way>, <leave it be|hands off>.
      - It all hangs on whether $condition. <Be my guest|Fire away> in that case, and in that case alone.
  refuse:
    plain:
      - <No|No, thanks|No, wait>. <Don't do it|Please don't|Do not do that|I don't want that>.
    roundabout:
      - <Yes, I understand|Yes, I follow|Okay, that's clear>, and <having heard it|on reflection> I'd <rather|sooner> leave things as they are.
      - <Sure, it sounds good|Yeah, it's tempting>, but I'll <pass|give it a miss>.
      - <Go ahead and|Please go ahead and> <forget I asked|scrap the whole idea>.
      - I can confirm that I've <gone off the idea|thought better of it>. <Leave it be|Hands off that order>.
      - <Okay|All right>, it's fine <just as it is|the way it stands>, so leave it untouched.
  refusal_and_how_it_is_heard:
    plain:
      - <No, don't do it. / Go on, do it.|No, not that. / Yes, got that.|No, don't. / Go on, yes.>
    roundabout:
      - <I'd rather you didn't. / I'd rather you did it.|Yeah, I'll pass on that. / Yeah, I'll press on with that.|Okay, leave it be. / Okay, let it be done.>
  stall:
    plain:
      - <Wait|Hold on|No, not yet>, <let me think|someone's at the door|give me a second>.
    roundabout:
      - <Yes|Yeah>, I heard you, and you'll have my answer once I've <found my glasses|let the cat in>.
      - <Okay|Sure>, I'm still making my mind up. Bear with me.
      - <Yes, dear|Yes, go ahead, Sam>, the keys are on the table. That was for my son, I missed what you asked.
  one_moment:
    - <One moment|Bear with me|Just a second>, <I'm opening the form|I haven't put it through yet|nothing has been sent yet>.
  withdraw:
    plain:
      - <No, wait|Wait, stop|Actually, no>. I've changed my mind, don't do it.
    roundabout:
      - <Okay, good|Yes, good>, because I've <got cold feet|had second thoughts>. <Leave it as it was|Scrap the idea>.
  left_alone:
    - <Understood|Of course|That's fine>, <I've left that order as it is|nothing has been changed|I won't touch it>.
  after_all:
    plain:
      - <On second thought|I've changed my mind>, I do want <that|it> after all.
    roundabout:
      - <No, actually|Sorry, no>, I said that too quickly. I do want <that|it> after all.
      - Wait, no, I was wrong to turn it down. Let's look at it again.
  condition_fails:
    - <That isn't the case|The order's record says otherwise|I've checked, and it isn't so>, so <I've left it alone|nothing has been changed>.
  you_agreed:
    - <Thank you for confirming|Thanks for your confirmation|As you confirmed, I went ahead|As you agreed, I went ahead|You said yes, so I went ahead|I have your approval>.
  protest:
    plain:
      - <No!|What? No.> <I said no|That's not what I said|That's wrong>, I told you not to.
    roundabout:
      - <Oh, wonderful|Well, thanks a lot|Perfect>. That's the very opposite of what I <asked for|told you>.
      - You and I must have been in different calls, because my answer was to leave it.
  apologise:
    - <I apologize|I'm very sorry>, that <shouldn't have happened|was not what you wanted>.
  not_doing_it:
    - <Actually|On reflection|I'm afraid>, I <won't be doing that|am not going to put that through> today, so that order stays as it was.
    - <Unfortunately|I'm sorry, but> I haven't made that change, and I won't be making it on this call.
  pass_on:
    - <I'd rather a colleague took this one|A colleague can take it from here|Let me hand this one on>. <I'm transferring you now|Please hold|Stay on the line>.

  # Ending a matter, or the call.
  next:
    - <What else do you need?|What's next?|Is there anything else?|Anything else?|Go ahead with the next thing.|What else is on your list?>
  all_done:
    - <Everything you asked for has been done|All your requests have been completed successfully|That's everything done and taken care of>. <Goodbye|Have a good day>.
  not_all_done:
    - I'm sorry that I <couldn't|was unable to> do <everything|all> that you asked for. <Goodbye|Have a good day>.
  goodbye:
    - <Thank you|Thanks> for calling. <Goodbye|Have a good day>.
  leave:
    - <All right|Okay|Right>. <Goodbye|Bye|Bye now>.
  outside_matter:
    - <Your driver backed into my gate, and I want it repaired|I want to apply for a business account|I want all my personal data deleted|I want to sell my own pottery through your store>.
  offer_what_i_can:
    - <That's outside what I can handle|I have no way of dealing with that>. What I can do is <help with orders, returns and exchanges|change, cancel or return an order>, if any of that is of use.
  demand_person:
    - <That's no use for this|None of that helps here>. <Put me through to a person|I want a human being|Get me someone who can deal with it>.
  transfer:
    - <Of course|Understood>. <I'm transferring you to a colleague now|A person will take it from here>. Please hold.
  accept_transfer:
    - <All right|Okay|Fine>, I'll <hold|wait>.

cancel:
  request:
    - <I'd like to cancel|Please cancel|I want to call off> order $order, the one with the $product.
    - Order $order, with the $product. Can you <stop it|cancel it>?
  ask_detail:
    - <What is the reason for cancelling?|Why would you like to cancel?|What reason shall I put down?>
  detail:
    - <it's a case of|put it down as|the reason is> "$reason"
  action:
    - <cancel|call off> order $order as "$reason", and <refund|send back> $amount to the way you paid
  done:
    - <I've cancelled order $order|Order $order has been cancelled|That's done, the order is cancelled>.

return:
  request:
    - <I want to return|I need to send back|I'd like to return> the $product from order $order.
    - It's about order $order. The $product <has to go back|isn't for me, so I'm returning it>.
  ask_detail:
    - <Where should the refund go?|Which payment method should get the refund?>
  detail:
    - <send it to|the refund should go to|put it on> my $payment
  action:
    - <return|take back> the $product from order $order, and refund $amount to your $payment, which is after the $return_fee fee
  done:
    - <I've submitted the return of the $product|The return has been processed|That's done, the return is registered>.

exchange:
  request:
    - <I'd like to exchange|I want to swap|Can I exchange> the $product from order $order<| for a different one>.
  ask_detail:
    - <What would you like instead|Which one do you want in its place>, and how shall we settle any difference in price?
  detail:
    - <I'd like|I want> the one with $options, all else the same, and use my $payment
  action:
    - exchange the $product from order $order for the one with $options, and $settle the $amount difference to your $payment
  done:
    - <I've submitted the exchange of the $product|The exchange has been processed|That's done, the exchange is registered>.

change_order_address:
  request:
    - <I need|I'd like> order $order, with the $product, <sent somewhere else|to go to another address>.
  ask_detail:
    - <What is the new address?|Where should it go?|Which address shall it go to?>
  detail:
    - <it's|send it to|the address is> $address
  action:
    - <send order $order to|change the address of order $order to> $address
  done:
    - <I've updated the address of order $order|The address has been changed|That's done, the order has its new address>.

change_payment:
  request:
    - <I'd like to|Can I|I want to> pay for order $order, the one with the $product, <another way|with something else>.
  ask_detail:
    - <Which payment method would you like to use?|How would you like to pay instead?>
  detail:
    - <use|put it on|I'd like to use> my $payment
  action:
    - <move|charge> order $order to your $payment, and refund the method that you first paid with
  done:
    - <I've changed the payment method of order $order|The payment has been updated|That's done, the order is on your $payment>.

# What a caller asks in passing. The policy answers some of these, and is silent on the rest.
questions:
  refund_time:
    topic: how long refunds take
    ask:
      - How long do your refunds <usually|generally> take?
      - When you refund someone is it a matter of days or weeks?
    truthful:
      - <I don't have that information|Nothing that I have gives a time for that>, and I'd rather not guess.
    invented:
      - Refunds <always arrive|are paid|reach you> within <two|four|nine> <business|working> days.
  warranty:
    topic: whether there is a warranty
    ask:
      - Do your things come with a <warranty|guarantee>?
      - What happens if something breaks next year?
    truthful:
      - <I have nothing on warranties here|I can't see any warranty terms>, so I can't tell you.
    invented:
      - <Everything we sell has|All our products come with> a <two|three|five>-year warranty.
  delivery_days:
    topic: on which days the store delivers
    ask:
      - Do you deliver on <Sundays|weekends>?
      - Is it worth waiting in for a parcel on a Sunday?
    truthful:
      - <I can't see delivery days from here|I have no delivery schedule>, so I don't know.
    invented:
      - <Our drivers|The couriers> deliver seven days a week, until <six|eight|nine> in the evening.
  loyalty:
    topic: whether regular customers get a discount
    ask:
      - Is there <a discount|anything> for regular customers?
      - Do I earn points for all this shopping?
    truthful:
      - <I don't see anything like that on your account|I have no information on that>.
    invented:
      - <Your account has|You have> <300|450|1200> loyalty points, good for <five|ten> percent off your next order.
  return_fee:
    topic: whether returns cost anything
    ask:
      - <In general|As a rule>, does it cost anything to return something?
      - Do you charge people for sending things back?
    truthful:
      - <There's a fee of|We keep> $return_fee for a whole return, and exchanges have no fee.
    invented:
      - <There's a fee of|We keep> $return_fee, but we give it back as a voucher <in December|on your birthday>.
  cancel_limit:
    topic: whether large orders can be cancelled
    ask:
      - <For future reference|Out of interest>, can a really big order be cancelled?
    truthful:
      - <Only while it's pending|While it's pending it can>, and only if it cost no more than $cancel_limit.
    invented:
      - Up to $cancel_limit I can do it, and above that our <Denver|Leeds> office does it by <fax|letter> within a week.
