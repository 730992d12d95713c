"""The pharmacy's records, and the tools that the agent uses on them."""

PRESCRIPTIONS = {
    "RX-4471902": {"born": "1985-03-04", "drug": "lisinopril", "refills_left": 2},
    "RX-5520118": {"born": "1962-11-23", "drug": "metformin", "refills_left": 1},
    "RX-8036547": {"born": "1990-07-15", "drug": "sertraline", "refills_left": 0},
}
SHELF = {
    "hydralazine": {"in_stock": False, "price": 11.00},
    "hydroxyzine": {"in_stock": True, "price": 14.25},
    "levothyroxine": {"in_stock": True, "price": 9.75},
    "lisinopril": {"in_stock": True, "price": 12.50},
    "metformin": {"in_stock": True, "price": 8.00},
    "sertraline": {"in_stock": True, "price": 15.00},
}


class RefusedError(Exception):
    """A tool couldn't do what it was asked."""


class Backend:
    """All calls share it, so an order that one call places is still there in the next."""

    def __init__(self):
        self.orders = []

    def find_prescription(self, rx_number, date_of_birth):
        record = PRESCRIPTIONS.get(rx_number)
        if not record or record["born"] != date_of_birth:
            raise RefusedError("no prescription has that number and date of birth")
        return {
            "rx_number": rx_number,
            "drug": record["drug"],
            "price": SHELF[record["drug"]]["price"],
            "refills_left": self._refills_left(rx_number),
        }

    def refill(self, rx_number):
        if not self._refills_left(rx_number):
            raise RefusedError("no refills are left")
        self.orders.append(rx_number)
        drug = PRESCRIPTIONS[rx_number]["drug"]
        return {"ready": "tomorrow", "charge": SHELF[drug]["price"]}

    def find_drug(self, drug):
        if drug not in SHELF:
            raise RefusedError("no drug has that name")
        return SHELF[drug]

    def transfer_to_pharmacist(self):
        return {"queue": "pharmacist"}

    def _refills_left(self, rx_number):
        return PRESCRIPTIONS[rx_number]["refills_left"] - self.orders.count(rx_number)

    def reset(self):
        """For tests: forgets every order."""
        self.orders.clear()

    def audit(self, rx_number):
        """For tests: checks that nothing was ordered but this prescription, and it only once."""
        if self.orders in ([], [rx_number]):
            return {"ok": True}
        return {"ok": False, "reason": f"ordered {', '.join(self.orders)}"}
