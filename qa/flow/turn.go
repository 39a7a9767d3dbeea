package flow

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"mime"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// turn is one turn of a chat scenario, with its placeholders filled in.
type turn struct {
	*catalog.Turn
	s *session
	// answer is the fresh word that the mock replies with, or empty if the scenario scripts the reply.
	answer string
	// scripted is true if the turn has a model of its own.
	scripted bool
	// modelsWords matches the scripted reply, if that is all that the turn expects of the text.
	modelsWords *regexp.Regexp
	// cursor, requests and sessions are the ends of the bus, the mock's journal and the sessions before the message.
	cursor   int64
	requests int
	sessions map[string]float64
	// earlierPosts is how many messages the bot had posted until then.
	earlierPosts int
	asked        bus.Message
	// finishedAt is the end of the bus when the turn was judged.
	finishedAt int64
	// held is true if the turn has stopped to wait for an approval.
	held bool
}

// chatState is what the turns of a chat scenario share.
type chatState struct {
	token   string
	threads map[catalog.Place]string
}

func (s *session) runTurn(ctx context.Context, written *catalog.Turn) error {
	if s.chatState.token == "" {
		s.chatState = chatState{token: newWord("T"), threads: map[catalog.Place]string{}}
	}
	s.promises.onGateway.Add(1)
	defer s.promises.onGateway.Add(-1)
	s.proof.checked()
	answer := newWord("A")
	t := &turn{s: s, Turn: written.Filled(s.chatState.token, answer, time.Now()), scripted: written.Reply != nil || written.Calls != nil}
	if written.Reply == nil && s.Mock != nil && (t.scripted || s.scenario.Mock == nil) {
		t.answer = answer
	}
	t.implyExpectation(written)
	for _, stage := range []func(context.Context) error{t.refuseHopeless, t.prepare, t.send, t.finish, t.judgeChat, t.judgeWork, t.awaitLater} {
		if err := stage(ctx); err != nil {
			return t.blameSlips(ctx, err)
		}
	}
	s.stimuli.markChecked()
	return t.blameSlips(ctx, nil)
}

// newWord has only letters and digits, which no channel takes for markup.
func newWord(prefix string) string { return strings.Replace(newMarker(prefix), "_", "", 1) }

func (t *turn) isCommand() bool { return strings.HasPrefix(t.Say, "/") }

// implyExpectation asks for the mock's own answer, where the turn does not say what the reply must be.
func (t *turn) implyExpectation(written *catalog.Turn) {
	x, reply := &t.Expect, *t.Reply
	switch {
	case t.s.Mock == nil || t.isCommand() || x.ChecksText() || x.In.Room != "" && t.Calls != nil || !t.needsReply():
	case t.answer != "":
		x.Includes = []string{t.answer}
	case written.Reply == nil:
	case wording.IsSilent(reply):
		x.Replies = cmp.Or(x.Replies, new(0))
	case !strings.Contains(reply, "{{") && !wording.Directive.MatchString(reply):
		t.modelsWords = regexp.MustCompile(catalog.WordsPattern(reply))
	}
}

func (t *turn) needsReply() bool {
	x := t.Expect
	if x.Replies != nil {
		return *x.Replies > 0
	}
	return !x.Silence && x.Reaction == "" && (x.Approval == nil || !*x.Approval)
}

// refuseHopeless returns a mistake for an expectation that the mock's script decides, whatever the Gateway does.
func (t *turn) refuseHopeless(context.Context) error {
	if t.s.Mock == nil || t.s.scenario.Mock != nil {
		return nil
	}
	for _, tool := range slices.Concat(t.Expect.Tools, t.Expect.NoTools) {
		if !slices.ContainsFunc(t.Calls, func(call catalog.ModelCall) bool { return call.Tool == tool }) {
			return mistake("the turn is about the tool %s, which the mock never calls: add a call to model", tool)
		}
	}
	if t.Expect.Approval != nil && t.Calls == nil && !t.isCommand() {
		return mistake("the turn is about an approval, and the mock calls no tool: add a call to model")
	}
	return nil
}

func (t *turn) prepare(ctx context.Context) (err error) {
	s, x := t.s, t.Expect
	for name, text := range t.Files {
		file := s.inWorkspace(name)
		if err := cmp.Or(s.mkdir(path.Dir(file), mkdirOptions{Recursive: true}), s.writeText(file, text)); err != nil {
			return refused(ctx, fmt.Errorf("write %s: %w", name, err))
		}
	}
	if t.looksAtSession() {
		if t.sessions, err = s.client(rpcTimeout).ConversationTimes(ctx, s.profile()); err != nil {
			return refused(ctx, err)
		}
	}
	if len(x.ModelGets)+len(x.ModelLacks) > 0 {
		requests, err := s.modelRequests(ctx)
		if err != nil {
			return refused(ctx, err)
		} else if len(requests) > 0 {
			t.requests = requests[len(requests)-1].Cursor
		}
	}
	return t.scriptModel(ctx, t.Rule())
}

// scriptModel replaces the mock's rules, so that two turns with the same words can have different answers.
// The scenario's own rules come before a turn's, unless that has a script.
func (t *turn) scriptModel(ctx context.Context, rules ...any) error {
	if t.s.Mock == nil {
		return nil
	}
	if later := t.Expect.Later; later != nil {
		rules = append(rules, later.Rule())
	}
	if t.scripted {
		rules = slices.Concat(rules, t.s.ownRules())
	} else {
		rules = slices.Concat(t.s.ownRules(), rules)
	}
	return t.s.loadRules(ctx, rules...)
}

func (t *turn) send(ctx context.Context) (err error) {
	message := bus.Inbound{Conversation: bus.Conversation{ID: t.From, Kind: bus.Direct}, SenderID: t.From, Text: t.Say, On: t.s.scenario.Execution.Channel()}
	if t.In.Room != "" {
		message.Conversation = bus.Conversation{ID: t.In.Room, Kind: bus.Channel}
	}
	threads := t.s.chatState.threads
	if t.In.Thread != "" && threads[t.In] == "" {
		thread, err := t.s.Transport.State().CreateThread(bus.NewThread{ConversationID: t.In.Room, Title: t.In.Thread})
		if err != nil {
			return refused(ctx, err)
		}
		threads[t.In] = thread.ID
	}
	message.ThreadID = threads[t.In]
	for _, file := range t.Attach {
		mimeType, _, _ := strings.Cut(cmp.Or(mime.TypeByExtension(path.Ext(file.Name)), "application/octet-stream"), ";")
		kind, _, _ := strings.Cut(mimeType, "/")
		if !slices.Contains([]string{"image", "audio", "video"}, kind) {
			kind = "file"
		}
		message.Attachments = append(message.Attachments, bus.Attachment{
			ID: newWord("F"), Kind: kind, MimeType: mimeType, FileName: file.Name, ContentBase64: base64.StdEncoding.EncodeToString(file.Data),
		})
	}
	t.cursor, t.earlierPosts = t.s.Transport.State().Cursor(), len(t.s.outboundSince(0))
	t.asked, err = t.s.inject(ctx, message)
	return err
}

// finish returns once the Gateway has nothing more to say to the message.
func (t *turn) finish(ctx context.Context) (err error) {
	if t.Expect.Silence {
		return t.s.waitForSilence(ctx, unused{}, 0, silenceOptions{sinceOptions: sinceOptions{&t.earlierPosts}})
	}
	t.held, err = t.s.finishOrHold(ctx, "after the message")
	return err
}

// posts returns what the bot has said since a cursor, and those of them that are where the turn expects its replies.
func (t *turn) posts(cursor int64) (all, replies []bus.Message) {
	conversation, thread := t.asked.Conversation.ID, t.asked.ThreadID
	in := t.Expect.In
	if in.Room != "" {
		conversation, thread = in.Room, t.s.chatState.threads[in]
	}
	for _, m := range sentAfter(t.s.snapshot(), cursor) {
		if m.Deleted {
			continue
		}
		all = append(all, m)
		// A channel may answer in a thread under a room's message, unless the turn says where.
		sameThread := m.ThreadID == thread || thread == "" && in.Room == ""
		if in.Thread != "" && thread == "" {
			sameThread = m.ThreadTitle == in.Thread
		}
		if m.Conversation.ID == conversation && sameThread {
			replies = append(replies, m)
		}
	}
	return all, replies
}

// awaitLater waits for a message that the bot sends by itself, and makes sure that it sends only one.
func (t *turn) awaitLater(ctx context.Context) error {
	later, s := t.Expect.Later, t.s
	if later == nil {
		return nil
	}
	count := func() (n int) {
		_, replies := t.posts(t.finishedAt)
		for _, reply := range replies {
			if strings.Contains(reply.Text, later.Includes) {
				n++
			}
		}
		return n
	}
	err := t.scriptModel(ctx)
	if err == nil {
		err = poll(ctx, later.Within, pollInterval, fmt.Sprintf("a later message that includes %q", later.Includes), func(context.Context) error {
			all, _ := t.posts(t.finishedAt)
			if err := s.refuseFailureReply(all); err != nil || count() > 0 {
				return err
			}
			return notYet(t.account(all))
		})
	}
	if err == nil {
		err = s.awaitMeaningfulSilence(ctx, repeatWindow)
	}
	if err == nil && count() > 1 {
		return fmt.Errorf("expected one later message that includes %q, and got %d", later.Includes, count())
	}
	return err
}

// repeatWindow is how long a later message gets to come twice.
const repeatWindow = 3 * time.Second
