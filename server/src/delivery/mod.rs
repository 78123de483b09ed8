//! What a session is told, and which session it is linked to.
