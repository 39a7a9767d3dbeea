package builtin_test

var providerFaults = []fault{
	{
		scenario: "provider-rate-limit",
		edits:    []string{"status: 429\n", "status: 503\n"},
		wantStep: "meets the fault", wantMessage: "expected the first request to get status 429",
	},
	{
		scenario: "provider-server-error",
		edits: []string{"      - match: {userMessage: the ferry}\n", "      - match: {userMessage: the ferry, model: gpt-5.5}\n" +
			"        response: {error: {message: No such model}, status: 404}\n      - match: {userMessage: the ferry}\n"},
		wantStep: "asks the same model again", wantMessage: "gpt-5.5-alt 200",
	},
	{
		scenario: "provider-cut-stream",
		edits:    []string{"{content: The ferry leaves at noon.}", "{content: The ferry does not leave at all The ferry leaves at noon.}"},
		wantStep: "gives the user only the whole answer", wantMessage: "expected only the second answer",
	},
}
