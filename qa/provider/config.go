package provider

// PlaceholderKey is the API key that the Gateway sends to a mock.
const PlaceholderKey = "mock-key-not-a-secret"

// RecapAnswer is what a mock says to a request for a recap.
const RecapAnswer = "The mock model answered this conversation from its rules."
