"""Jobs: their states in the database, workers' leases, and the broker that wakes workers."""
