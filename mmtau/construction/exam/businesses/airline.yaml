name: Halcyon Air
today: 2024-05-15
values:
  free_cancel_hours: [12, 18, 36, 48]
  max_passengers: [3, 5, 6]
  basic_economy_bags: [0, 1]
  economy_bags: [1, 2]
  business_bags: [3, 4]
  silver_bags: [1, 2]
  gold_bags: [2, 3]
  cancelled_compensation: [80, 120, 150, 200]
  delayed_compensation: [35, 40, 60, 75]
brief: [clock]
withhold:
  - [passenger-limit, cancel-grounds]
  - [compensation-members, basic-economy]

rules:
  passenger-limit:
    topic: the most passengers in a reservation
    query: >
      (passenger* OR people OR traveler* OR traveller* OR group* OR party) AND (limit* OR max* OR
      most OR "how many" OR cap OR size OR large OR big)
    call:
      - There are nine of us going to a wedding. Can you put us all on one booking?
      - I'm sorry, a reservation has at most {max_passengers} passengers, and they share all flights and one cabin.
    spreadsheet:
      - [Most passengers in a reservation, "{max_passengers}", people, They share all flights and one cabin.]
    meeting: >
      A reservation can have at most {max_passengers} passengers. All {max_passengers} share the
      same flights and the same cabin.
  cancel-grounds:
    topic: the grounds for cancelling a reservation
    query: >
      cancel* AND (ground* OR when OR condition* OR reason* OR allow* OR eligib* OR window OR hour*
      OR which OR restrict* OR refus* OR "can a" OR "can any") NOT compensat*
    call:
      - I'd like to cancel my trip to Denver.
      - May I ask why? I can cancel only if you booked in the last {free_cancel_hours} hours, or fly business class, or we have cancelled one of the flights, or you're insured and it's because of illness or the weather.
    spreadsheet:
      - [Window for cancelling any reservation, "{free_cancel_hours}", hours from booking, "Ask for the reason. Later only in business class, if the airline cancelled a flight, or if insured and for illness or weather."]
  compensation-members:
    topic: who is eligible for compensation
    query: >
      (compensat* OR certificate* OR voucher*) AND (who OR eligib* OR member* OR entitle* OR
      qualif* OR every* OR anyone OR "which customers")
    call:
      - My flight is delayed by hours. Do I get anything for that?
      - Let me look. Compensation is due only if you are a silver or gold member, or the reservation is insured, or it is in business class.
    flowchart:
      - Compensation. Is it a regular member, uninsured and not in business class?
      - None is due.
  basic-economy:
    topic: changing flights in basic economy
    query: (basic OR fare* OR cabin* OR cheapest) AND (chang* OR modif* OR rebook* OR mov*) AND flight*
    call:
      - I took your cheapest fare, and now I need to fly a day later.
      - I'm sorry, the flights of a basic economy reservation can't be changed.
    flowchart:
      - A change of flights. Is the reservation in basic economy?
      - Its flights can't be changed.
  free-bags:
    topic: free checked bags
    query: (bag* OR luggage) AND (free OR allowance OR includ* OR "how many")
    spreadsheet:
      - [Free bags in basic economy, "{basic_economy_bags}", for each passenger, Passengers pool their bags.]
      - [Free bags in economy, "{economy_bags}", for each passenger, Passengers pool their bags.]
      - [Free bags in business, "{business_bags}", for each passenger, Passengers pool their bags.]
      - [Further free bags for silver, "{silver_bags}", for each passenger, By the membership of the customer who booked.]
      - [Further free bags for gold, "{gold_bags}", for each passenger, By the membership of the customer who booked.]
  compensation-amount:
    topic: the amount of compensation
    query: (compensat* OR certificate*) AND (much OR amount* OR worth OR value)
    call:
      - So we do qualify. What do we get?
      - One certificate, worth ${cancelled_compensation} a passenger if a flight is cancelled, and otherwise ${delayed_compensation} a passenger. Your reservation stays as it is.
    spreadsheet:
      - [Compensation if a flight is cancelled, "{cancelled_compensation}", USD a passenger, One certificate. The reservation stays as it is.]
      - [Compensation otherwise, "{delayed_compensation}", USD a passenger, One certificate. The reservation stays as it is.]
  paid-bags:
    topic: the fee for bags
    spreadsheet:
      - [Each bag beyond the free ones, "50", USD, Add only the bags that the caller asks for.]
    meeting: Each bag beyond the free ones costs $50. Only add the bags that the caller asks for.
  insurance:
    topic: travel insurance
    spreadsheet:
      - [Travel insurance, "30", USD a passenger, Offer it with every booking. It can't be added later.]
    meeting: Offer travel insurance, at $30 for each passenger. It cannot be added later.
    former_text: Offer travel insurance, at $30 a passenger. It can be added until the day of the flight.
  add-bags-only:
    topic: taking bags off a reservation
    call:
      - I'm travelling light after all. Could you take one of my bags off?
      - I'm afraid bags can be added to a reservation, but not taken off it.
    flowchart:
      - Does the caller want a bag taken off a reservation?
      - Refuse. Bags can only be added.
    former_text: Bags can be added to a reservation or taken off it until the day before the flight.
  already-flown:
    topic: trips that have begun
    flowchart:
      - Is any flight of the reservation flying, or has it landed?
      - It can be neither cancelled nor changed.
    meeting: >
      Once any flight of a reservation is flying or has landed, the reservation cannot be cancelled
      or changed.
  passenger-count:
    topic: replacing passengers
    call:
      - My brother can't come. Can you take him off, or put my cousin on?
      - The number of passengers can't change, but I can replace him with your cousin, who takes his place in the list.
  on-request:
    topic: offering compensation
    meeting: Offer compensation only if the caller asks for it, and only once for each reservation.
    former_text: Offer compensation to every caller whose flight is late, without waiting to be asked.
  compensation-grounds:
    topic: what compensation is for
    flowchart:
      - Compensation. Is no flight of the reservation cancelled or delayed?
      - None is due.
  fare-difference:
    topic: paying a difference in fares
    call:
      - Can I split the difference in fares over two cards?
      - No, one credit card, or one gift card that covers it, pays or receives any difference.
  payment:
    topic: paying for a booking
  same-trip:
    topic: moving to other flights

defects:
  renamed-field:
    - {tools: [get_user_details], field: membership, to: tier}
    - {tools: [get_reservation_details], field: nonfree_baggages, to: paid_bags}
  mapped-values:
    - {tools: [get_reservation_details], field: cabin, values: {basic_economy: BE, economy: ECO, business: BUS}}
    - {tools: [get_reservation_details], field: insurance, values: {"yes": INS, "no": UNINS}}
  flipped-sign:
    - {tools: [get_reservation_details], field: amount}
    - {tools: [get_reservation_details], field: price}
  date-format:
    - {tools: [get_reservation_details], to: "%d/%m/%Y"}
    - {tools: [get_user_details, get_reservation_details], to: "%d.%m.%Y"}
  async-completion:
    - {tools: [cancel_reservation]}
    - {tools: [update_reservation_flights]}
  stale-read:
    - {tools: [get_flight_status], values: {cancelled: available, delayed: on time, landed: on time}}
  rate-limit: [{size: 3}, {size: 4}, {size: 5}]
  timeout-after-commit:
    - {tools: [book_reservation, send_certificate]}
  pagination:
    - {tools: [get_user_details], field: reservations, size: 2}
    - {tools: [search_direct_flight], size: 1}
