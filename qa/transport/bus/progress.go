package bus

// Progress is how far the Gateway has got with a user's message, on a channel that can tell.
type Progress int

// The stages, in order.
const (
	Adopted Progress = iota + 1
	Completed
)

// Advance notes a message's progress, until the next reset.
func (b *Bus) Advance(messageID string, to Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.progress == nil {
		b.progress = map[string]Progress{}
	}
	b.progress[messageID] = to
	b.changed.Announce()
}

// Reached returns the cursors of the users' messages that have got at least that far.
func (b *Bus) Reached(stage Progress) []int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	cursors := []int64{}
	for _, event := range b.events {
		if event.Kind == InboundMessage && b.progress[event.Message.ID] >= stage {
			cursors = append(cursors, event.Cursor)
		}
	}
	return cursors
}
