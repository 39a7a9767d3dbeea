package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"github.com/clawqa/clawqa/qa/transport/live"
)

const (
	pageSize = 100
	// probeReads is how many reads a probe may take to arrive.
	probeReads = 8
)

// bot is one account and what it has heard in the group. The Bot API has no history, and gives each update once.
type bot struct {
	*gotgbot.Bot
	field  string
	link   *live.Link
	group  int64
	offset int64

	mu       sync.Mutex
	messages map[int64]live.Message
}

// read takes all waiting updates. Its last request gets none, and so confirms the rest.
func (b *bot) read(ctx context.Context) (messages []live.Message, err error) {
	for {
		updates, err := live.Ask(ctx, b.link, "read the updates of "+b.field, func(ctx context.Context) ([]gotgbot.Update, error) {
			// An empty list is the default, and undoes a filter that the bot's last user left.
			return b.GetUpdatesWithContext(ctx, &gotgbot.GetUpdatesOpts{Offset: b.offset, Limit: pageSize, AllowedUpdates: []string{}})
		})
		if err != nil {
			return nil, err
		}
		if len(updates) == 0 {
			break
		}
		if updates[len(updates)-1].UpdateId+1 == b.offset {
			return nil, errors.New("the server repeats updates that were confirmed")
		}
		for _, update := range updates {
			b.offset = update.UpdateId + 1
			b.note(cmp.Or(update.Message, update.EditedMessage))
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(b.messages)) {
		messages = append(messages, b.messages[id])
	}
	return messages, nil
}

func (b *bot) note(m *gotgbot.Message) {
	if m == nil || m.From == nil || m.Chat.Id != b.group {
		return
	}
	message := live.Message{ID: text(m.MessageId), Sender: text(m.From.Id), Text: m.GetText()}
	// Outside a topic, message_thread_id only names a chain of replies.
	if m.IsTopicMessage {
		message.Thread = text(m.MessageThreadId)
	}
	// A message in a topic that quotes nothing is given as a reply to the topic's start.
	if quoted := m.ReplyToMessage; quoted != nil && text(quoted.MessageId) != message.Thread {
		message.ReplyTo = text(quoted.MessageId)
	}
	switch {
	case len(m.Photo) > 0:
		message.Attachments = append(message.Attachments, live.File(m.Photo[0].FileUniqueId, "", "image/jpeg"))
	case m.Video != nil:
		message.Attachments = append(message.Attachments, live.File(m.Video.FileUniqueId, m.Video.FileName, m.Video.MimeType))
	case m.Audio != nil:
		message.Attachments = append(message.Attachments, live.File(m.Audio.FileUniqueId, m.Audio.FileName, m.Audio.MimeType))
	case m.Voice != nil:
		message.Attachments = append(message.Attachments, live.File(m.Voice.FileUniqueId, "", m.Voice.MimeType))
	case m.Document != nil:
		message.Attachments = append(message.Attachments, live.File(m.Document.FileUniqueId, m.Document.FileName, m.Document.MimeType))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.messages[m.MessageId] = message
}

func (b *bot) delete(ctx context.Context, id int64) error {
	_, err := b.DeleteMessageWithContext(ctx, b.group, id, nil)
	if err != nil && strings.Contains(err.Error(), "message to delete not found") {
		return nil
	}
	return err
}

// checkReceives sends a message from one bot and checks that the other receives it. That depends on settings that the
// API does not show, and a bot that receives nothing passes every check for silence. It also empties the listener's
// queue of an earlier lab's messages.
func (g *group) checkReceives(ctx context.Context, speaker, listener *bot) (err error) {
	var probe *gotgbot.Message
	name := speaker.field + "'s probe"
	// The probe outlives a cancel, so that it is still deleted.
	uncancelled := context.WithoutCancel(ctx)
	if err := g.link.Write(uncancelled, name, func(ctx context.Context) (err error) {
		probe, err = speaker.SendMessageWithContext(ctx, g.id, "clawqa probe", &gotgbot.SendMessageOpts{DisableNotification: true})
		return err
	}); err != nil {
		return fmt.Errorf("send %s: %w", name, err)
	}
	defer func() {
		err = errors.Join(err, g.link.Undo(uncancelled, "the removal of "+name, func(ctx context.Context) error { return speaker.delete(ctx, probe.MessageId) }))
	}()
	for range probeReads {
		heard, err := listener.read(ctx)
		if err != nil || slices.ContainsFunc(heard, func(m live.Message) bool { return m.ID == text(probe.MessageId) }) {
			return err
		}
		time.Sleep(g.link.Pace.Poll)
	}
	return fmt.Errorf("@%s does not hear @%s: turn on its Bot-to-Bot Communication Mode, turn off its Group Privacy, and make it an admin of the group",
		listener.Username, speaker.Username)
}
