package transcript

import "strings"

// RepliesToChild returns what the assistant said in the turns that a child's result began. Any result will do if result is empty.
func RepliesToChild(events []Event, childKey, result string) (replies []string) {
	answering := false
	for _, event := range events {
		switch message := event.Message; {
		case message.Role == "user":
			answering = strings.EqualFold(message.Provenance.SourceSessionKey, childKey) && strings.Contains(message.Text(), result)
		case answering && message.Role == "assistant" && message.Text() != "":
			replies = append(replies, message.Text())
		}
	}
	return replies
}
