# Themes that recur across kinds of product. A graph gets only those that its reviews speak of.
# The lists are model-written. Keywords are matched in their normal form, so singulars suffice.
themes:
- name: price
  description: What it costs, and whether it is worth that
  keywords: [price, cost, value, money, pricing, deal, bargain, discount, fee, rate, fare, budget, buck, dollar, penny, worth, bill, subscription, price tag, price point, price range, value for money]
  opinions: [overpriced, over priced, expensive, inexpensive, pricey, pricy, costly, affordable, cheaper, economical, bargain, money, price, priced, penny, rip off, ripoff]
- name: quality
  description: How well it is made, and how long it lasts
  keywords: [quality, build, build quality, built quality, durability, construction, material, workmanship, reliability, plastic, fabric, stitching, condition, scratch, damage, defect]
  opinions: [durable, sturdy, flimsy, fragile, broke, broken, defective, faulty, well made, poorly made, cheaply made, stopped working, reliable, unreliable, damaged, quality]
- name: design
  description: How it looks
  keywords: [design, look, style, appearance, color, colour, finish, shape, styling, aesthetic, pattern]
  opinions: [stylish, sleek, ugly, cute, elegant, attractive, beautiful, gorgeous]
- name: size
  description: Its size and weight, and how much there is
  keywords: [size, weight, width, dimension, length, thickness, portability, sizing, portion, quantity, amount, serving]
  opinions: [bulky, compact, lightweight, light weight, portable, too big, too small, too large, tiny]
- name: comfort
  description: How it fits and feels
  keywords: [comfort, fit, fitting, feel, grip, padding, cushion, cushioning, ergonomics]
  opinions: [comfortable, uncomfortable, comfy, painful, hurts]
- name: ease of use
  description: Setting it up and using it
  keywords: [ease of use, usability, use, setup, set up, installation, install, assembly, instruction, manual, interface, ui, navigation]
  opinions: [easy to use, simple to use, hard to use, difficult to use, user friendly, user-friendly, intuitive, confusing, complicated]
- name: features
  description: What it can do
  keywords: [feature, function, functionality, option, setting, spec, specification, capability, mode]
- name: performance
  description: How fast and well it runs
  keywords: [performance, speed, processor, cpu, ram, boot, boot up, startup, lag, gaming, graphics, multitasking, responsiveness]
  opinions: [laggy, lags, sluggish, snappy, freezes, crashes, crashing, buggy, glitchy, slow]
- name: delivery
  description: Shipping and arrival
  keywords: [delivery, shipping, shipment, ship, arrive, arrival, deliver, courier, postage, logistics]
- name: packaging
  description: What it comes in
  keywords: [packaging, package, packing, box, container, carton, jar, tub, wrapper, wrapping, envelope, label]
- name: service
  description: The people, and help after the sale
  keywords: [service, customer service, customer care, support, staff, employee, personnel, waiter, waitress, waitstaff, hostess, manager, management, owner, crew, attendant, receptionist, front desk, concierge, seller, vendor, warranty, guarantee, refund, return, replacement, repair]
  opinions: [rude, courteous, attentive, unhelpful]
- name: availability
  description: Whether it can be found and bought
  keywords: [availability, stock]
  opinions: [discontinued, sold out, out of stock, hard to find, unavailable]
- name: battery
  description: Battery life and charging
  keywords: [battery, battery life, battery backup, backup, charge, charging, charger, standby, playback time, power supply]
- name: screen
  description: The display
  keywords: [screen, display, touchscreen, touch screen, resolution, brightness, monitor, lcd, oled, bezel]
- name: sound
  description: What one hears
  keywords: [sound, audio, speaker, bass, treble, volume, music, vocal, mids, loudness, soundstage]
  opinions: [tinny, muffled]
- name: noise
  description: Noise, and keeping it out
  keywords: [noise, noise cancellation, noise cancelling, noise canceling, noise isolation, cancellation, soundproofing]
  opinions: [noisy, quiet]
- name: calls
  description: Calls and the microphone
  keywords: [call, calling, phone call, microphone, mic, mike, voice]
- name: camera
  description: Photos and video
  keywords: [camera, photo, picture, pic, video, lens, zoom, selfie, webcam, image, photography]
- name: connectivity
  description: Wireless connections and signal
  keywords: [connectivity, connection, connect, bluetooth, wifi, wi-fi, wireless, signal, network, pairing, internet, gps, lte, 4g, 5g, sim, sim card, nfc]
- name: software
  description: The system, apps and updates
  keywords: [software, app, application, os, operating system, android, ios, firmware, update, bloatware, program, bug, glitch]
- name: storage
  description: Room for data or things
  keywords: [storage, memory, capacity, sd card, hard drive, ssd, disk]
- name: controls
  description: Buttons, keys and touchpads
  keywords: [button, control, keyboard, keypad, touchpad, trackpad, track pad, touch pad, mouse, remote, switch, knob, typing]
- name: cables
  description: Wires, plugs and ports
  keywords: [cable, wire, cord, plug, port, jack, connector, adapter, usb, hdmi]
- name: security
  description: Safety, privacy and unlocking
  keywords: [security, safety, privacy, fingerprint, finger print, face recognition, facial recognition, face id, password]
  opinions: [unsafe, dangerous]
- name: ads
  description: Advertising
  keywords: [ad, ads, advert, advertisement, advertising, commercial, popup, pop-up, pop up]
- name: taste
  description: How it tastes
  keywords: [taste, flavor, flavour, flavoring, aftertaste, after taste, sweetness, seasoning, richness]
  opinions: [delicious, tasty, yummy, yum, delish, bland, tasteless, flavorful, flavorless, sweet, salty, bitter, scrumptious]
- name: texture
  description: Its consistency
  keywords: [texture, consistency, creaminess, crunch, smoothness, mouthfeel, mouth feel]
  opinions: [creamy, crunchy, chewy, gritty, grainy, icy, watery, soggy, gummy, chalky, greasy]
- name: smell
  description: How it smells
  keywords: [smell, scent, fragrance, aroma, odor, odour]
  opinions: [smelly, stinks, fragrant]
- name: ingredients
  description: What it is made from
  keywords: [ingredient, recipe, formula, additive, preservative, gum, sugar, calorie, nutrition]
- name: food
  description: Meals and dishes
  keywords: [food, meal, dish, breakfast, lunch, dinner, brunch, buffet, menu, cuisine, appetizer, entree]
- name: drinks
  description: What there is to drink
  keywords: [drink, beverage, wine, beer, cocktail, wine list]
- name: atmosphere
  description: The mood and look of the place
  keywords: [atmosphere, ambience, ambiance, decor, vibe, interior]
  opinions: [cozy, cosy, romantic, crowded]
- name: location
  description: Where it is
  keywords: [location, locate, located, situated, neighborhood, neighbourhood, view, surroundings]
- name: room
  description: The room and its fittings
  keywords: [room, bedroom, suite, bed, mattress, pillow, bathroom, shower, towel]
- name: cleanliness
  description: How clean it is
  keywords: [cleanliness, hygiene, housekeeping]
  opinions: [dirty, filthy, spotless, clean]
- name: facilities
  description: What else the place offers
  keywords: [facility, amenity, pool, gym, spa, parking, elevator, lobby]
- name: legroom
  description: Room for legs and knees
  keywords: [legroom, leg room, leg space, legspace, knee room, seat pitch, pitch]
