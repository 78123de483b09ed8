//! Records the sessions that agents ran before Relay was installed.
