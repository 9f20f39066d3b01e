"""The clipped rejection sampler, and how far its law lies from the ideal oracle's."""
