package bus

import "slices"

// maxEarlier bounds the messages that outlive a reset.
const maxEarlier = 200

// keepEarlier saves the messages that a reset is about to clear. The caller holds the lock.
func (b *Bus) keepEarlier() {
	for _, message := range last(b.messages, maxEarlier) {
		message.Attachments = slices.Clone(message.Attachments)
		for i := range message.Attachments {
			message.Attachments[i].ContentBase64 = ""
		}
		b.earlier = append(b.earlier, message)
	}
	b.earlier = last(b.earlier, maxEarlier)
}

// TakeHistory returns the last messages that resets have cleared since the previous call, followed by the current ones.
// It is for reports: no check may depend on it.
func (b *Bus) TakeHistory() []Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	history := slices.Concat(b.earlier, b.messages)
	b.earlier = nil
	return history
}
