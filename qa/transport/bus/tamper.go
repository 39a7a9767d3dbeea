package bus

// Tamper sees each message, edit and reaction of the bot's before it is recorded. It may change the text or emoji and
// the attachments, and returns false to drop the change. It must not call the bus.
type Tamper func(kind EventKind, text *string, attachments *[]Attachment) bool

// SetTamper installs a Tamper, or with nil removes it.
func (b *Bus) SetTamper(tamper Tamper) { b.tamper.Store(&tamper) }

func (b *Bus) applyTamper(kind EventKind, text *string, attachments *[]Attachment) bool {
	tamper := b.tamper.Load()
	return tamper == nil || *tamper == nil || (*tamper)(kind, text, attachments)
}
