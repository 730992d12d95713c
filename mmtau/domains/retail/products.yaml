# What the built-in store sells: a base price in dollars, and the values of each option.
# Every name and value is a plain word that survives speech, and no product has a value twice.
backpack: {price: 60, options: {color: [black, green, orange], size: [small, medium, large]}}
bath towel: {price: 25, options: {color: [white, blue, yellow], material: [cotton, bamboo]}}
bicycle: {price: 420, options: {color: [black, silver, orange], style: [mountain, city, racing]}}
blanket: {price: 55, options: {color: [green, purple, white], material: [cotton, wool, fleece]}}
blender: {price: 90, options: {color: [black, silver, white], material: [glass, plastic]}}
bookshelf: {price: 180, options: {material: [wood, metal, glass], size: [small, medium, large]}}
camera: {price: 480, options: {color: [black, silver], style: [compact, professional, waterproof]}}
coffee maker: {price: 130, options: {color: [black, silver, white], size: [small, large]}}
desk lamp: {price: 45, options: {color: [black, white, silver], power: [battery, cable]}}
frying pan: {price: 50, options: {material: [steel, copper, ceramic], size: [small, medium, large]}}
garden hose: {price: 35, options: {color: [green, black, yellow], length: [short, long]}}
guitar: {price: 350, options: {color: [black, brown, white], style: [acoustic, electric]}}
headphones: {price: 140, options: {color: [black, white, blue], connection: [wireless, cable]}}
jacket: {price: 110, options: {color: [black, green, orange], size: [small, medium, large]}}
keyboard: {price: 80, options: {color: [black, white, silver], connection: [wireless, cable]}}
microwave: {price: 160, options: {color: [black, silver, white], size: [small, large]}}
office chair: {price: 260, options: {color: [black, blue, brown], material: [leather, fabric]}}
pillow: {price: 40, options: {firmness: [soft, firm], size: [small, medium, large]}}
sleeping bag: {price: 95, options: {color: [green, blue, orange], season: [summer, winter]}}
suitcase: {price: 190, options: {color: [black, silver, purple], size: [small, medium, large]}}
sweater: {price: 65, options: {color: [blue, green, brown], size: [small, medium, large]}}
teapot: {price: 30, options: {material: [glass, ceramic, steel], size: [small, large]}}
telescope: {price: 310, options: {color: [black, white], size: [small, medium, large]}}
toaster: {price: 45, options: {color: [black, silver, yellow], size: [small, large]}}
umbrella: {price: 25, options: {color: [black, yellow, purple], size: [small, large]}}
vacuum cleaner: {price: 240, options: {color: [silver, purple, blue], power: [battery, cable]}}
wallet: {price: 45, options: {color: [black, brown, green], material: [leather, canvas]}}
water bottle: {price: 22, options: {color: [blue, green, purple], material: [steel, glass, plastic]}}
