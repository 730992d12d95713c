"""General statistics: intervals, tests and agreement coefficients. None is specific to mmtau."""
