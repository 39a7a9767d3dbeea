package mockopenai

// ollamaDialect is Ollama's own chat API. Its requests have the form of Chat Completions, and it streams lines of JSON.
var ollamaDialect = dialect{parse: parseCompletions, whole: wholeOllama, stream: streamOllama}

func wholeOllama(r *request, a answer) object {
	message := object{"role": "assistant", "content": a.text}
	if a.reasoning != "" {
		message["thinking"] = a.reasoning
	}
	if a.tool != "" {
		message["tool_calls"] = []object{{"id": a.callID, "function": object{"name": a.wire.name, "arguments": a.wire.args}}}
	}
	return object{
		"model": r.model, "message": message, "done": true, "done_reason": "stop", "prompt_eval_count": inputTokens, "eval_count": outputTokens,
	}
}

func streamOllama(events eventStream, r *request, a answer) {
	events.w.Header().Set("Content-Type", "application/x-ndjson")
	send := func(line object) { events.write(string(encodeJSON(line)) + "\n") }
	part := func(piece answer) {
		send(object{"model": r.model, "message": wholeOllama(r, piece)["message"], "done": false})
	}
	if a.reasoning != "" {
		part(answer{reasoning: a.reasoning})
	}
	events.sendDeltas(a, func(piece string) { part(answer{text: piece}) })
	if a.tool != "" {
		part(answer{tool: a.tool, callID: a.callID, wire: a.wire})
	}
	if a.failure != "" {
		send(object{"error": a.failure})
	} else {
		send(wholeOllama(r, answer{}))
	}
}
