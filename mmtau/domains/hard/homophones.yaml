# Pairs of names that are spelled differently, and said alike or nearly so in American English.
first_name:
  [
    Shane/Shayne, Sean/Shawn, Siobhan/Shavonne, Niamh/Neve, Caitlin/Katelyn, Ciara/Kiara,
    Catherine/Kathryn, Stephen/Steven, Geoffrey/Jeffrey, Brian/Bryan, Eric/Erik, Marc/Mark,
    Jon/John, Sara/Sarah, Ann/Anne, Claire/Clare, Leigh/Lee, Aaron/Erin, Alan/Allen, Neil/Neal,
    Stuart/Stewart, Lindsay/Lindsey, Megan/Meghan, Hailey/Hayley, Aiden/Aidan, Cory/Corey,
    Mohammed/Muhammad, Yusuf/Yousef, Aisha/Ayesha, Layla/Leila, Tariq/Tarek, Karim/Kareem,
    Yasmin/Yasmeen, Pooja/Puja, Deepak/Dipak, Sunita/Suneeta, Lakshmi/Laxmi, Sanjeev/Sanjiv,
    Ximena/Jimena, Isabel/Ysabel, Giselle/Gisele, Luis/Luiz, Sofia/Sophia, Dmitri/Dmitry,
    Yuri/Yury, Katarina/Catarina, Mei/May, Lin/Lynn, Kofi/Koffi, Sekou/Seku,
  ]
last_name:
  [
    Smith/Smyth, Reid/Reed, Stuart/Stewart, Clark/Clarke, Green/Greene, Gray/Grey, Brown/Browne,
    Thompson/Thomson, Pearce/Pierce, Lowe/Low, Kelly/Kelley, O'Neil/O'Neal,
    O'Reilly/O'Riley, O'Connor/O'Conner, McCloud/McLeod, Meyer/Meier, Schmidt/Schmitt,
    Bauer/Bower, Fisher/Fischer, Schwartz/Schwarz, Snyder/Snider, Cohen/Coen, Petersen/Peterson,
    Carlson/Karlsson, van Dyke/van Dijk, de Vries/de Fries, Gonzalez/Gonzales, Chavez/Chaves,
    Jimenez/Gimenez, Vasquez/Vazquez, Cordova/Cordoba, de Souza/de Sousa, Nguyen/Wynn, Li/Lee,
    Chu/Chew, Wu/Woo, Zhou/Jou, Chow/Chau, Yoon/Yun, Sato/Satoh, Chaudhry/Chowdhury,
    Agarwal/Aggarwal, Mukherjee/Mukerji, Khan/Kahn, Hussein/Hussain, Qureshi/Kureshi,
    Novak/Nowak, Kowalczyk/Kovalchik, Petrov/Petroff, Diallo/Dialo,
  ]
