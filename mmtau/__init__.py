"""mmtau tells whether a customer-service agent is ready for voice."""
