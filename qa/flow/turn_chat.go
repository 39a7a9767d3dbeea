package flow

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/clawqa/clawqa/internal/pattern"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// judgeChat checks what the bot has posted. Only a reply or a reaction that is still missing gets more time.
func (t *turn) judgeChat(ctx context.Context) (failure error) {
	if t.Expect.Silence {
		return nil
	}
	s := t.s
	err := poll(ctx, deliveryTimeout.or(0), pollInterval, "the reply", func(ctx context.Context) error {
		t.finishedAt = s.Transport.State().Cursor()
		all, replies := t.posts(t.cursor)
		if err := s.refuseFailureReply(all); err != nil {
			return err
		}
		for _, post := range all {
			if err := s.refuseFallback(ctx, post.Text); err != nil {
				return err
			}
		}
		if failure = t.unmet(all, replies); failure != nil && (len(all) == 0 || t.held || t.Expect.Reaction != "") {
			return notYet("")
		}
		if len(replies) > 0 {
			s.exchange.answered(replies[0].Timestamp)
		}
		return nil
	})
	switch _, replies := t.posts(t.cursor); {
	case err != nil && !isTimeout(err):
		return err
	case failure == nil && len(replies) == 0:
		return s.refuseLostMessage()
	}
	return failure
}

// unmet returns the first expectation that the posts do not meet, or nil.
func (t *turn) unmet(all, replies []bus.Message) error {
	x := t.Expect
	expected := func(format string, args ...any) error {
		return fmt.Errorf("expected %s; %s", fmt.Sprintf(format, args...), t.account(all))
	}
	switch {
	case x.Replies != nil && *x.Replies == 0 && len(all) > 0:
		return brokenSilence(expected("no reply").Error())
	case x.Replies != nil && len(replies) != *x.Replies:
		return expected("%d replies", *x.Replies)
	case len(replies) == 0 && t.needsReply():
		return expected("a reply in %s", cmp.Or(x.In.Room, t.asked.Conversation.ID))
	}
	var shown []string
	for _, post := range all {
		shown = append(shown, textsOf(post)...)
	}
	shows := func(text string) bool {
		return slices.ContainsFunc(shown, func(one string) bool { return strings.Contains(one, text) })
	}
	if i := slices.IndexFunc(x.Excludes, shows); i >= 0 {
		return expected("no message that includes %q", x.Excludes[i])
	}
	for _, source := range x.NoMatches {
		switch forbidden, err := pattern.Alone().Compile(source); {
		case err != nil:
			return mistake("noMatch: %v", err)
		case slices.ContainsFunc(shown, forbidden.MatchString):
			return expected("no message that matches %s", source)
		case shows(source):
			return unescaped("noMatch", source)
		}
	}
	var texts []string
	var files []bus.Attachment
	for _, reply := range replies {
		texts, files = append(texts, reply.Text), append(files, reply.Attachments...)
	}
	said := strings.TrimSpace(strings.Join(texts, "\n"))
	if err := t.unmetText(said, expected); err != nil {
		if t.answer != "" && said == t.answer && !t.mentionsAnswer() {
			return mistake("%v, which is the mock's own word: script its reply in model", err)
		}
		if !verdict.IsFailure(err) && t.repeatsOwnFile(said) {
			return mistake("%v, which is the scenario's own file", err)
		}
		return err
	}
	for _, want := range x.Attachments {
		if !slices.ContainsFunc(files, func(file bus.Attachment) bool { return file.FileName == want || strings.HasPrefix(file.MimeType, want) }) {
			return expected("an attachment %s", want)
		}
	}
	if x.Reaction != "" {
		asked, _ := t.s.Transport.State().Read(bus.MessageRef{AccountID: t.asked.AccountID, MessageID: t.asked.ID})
		if !slices.ContainsFunc(botReactions(asked), func(r bus.Reaction) bool { return r.Emoji == x.Reaction }) {
			return expected("the reaction %s, among %d others", x.Reaction, len(botReactions(asked)))
		}
	}
	return nil
}

// textsOf returns all that a message shows its reader: its text, and the name and content of each file.
func textsOf(m bus.Message) []string {
	texts := []string{m.Text}
	for _, file := range m.Attachments {
		content, _ := base64.StdEncoding.DecodeString(file.ContentBase64) // A link has none.
		texts = append(texts, file.FileName, file.URL, string(content))
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func unescaped(key, source string) error {
	return mistake(`%s: the bot said %q, which as a pattern does not match itself: put \ before its signs`, key, source)
}

func (t *turn) mentionsAnswer() bool {
	x := t.Expect
	return strings.Contains(fmt.Sprint(x.Text, x.Includes, x.Matches), t.answer)
}

func (t *turn) unmetText(said string, expected func(format string, args ...any) error) error {
	x := t.Expect
	if x.Text != "" && said != x.Text {
		if transport.HidesContent(t.s.Transport) {
			return expected("the text %q", x.Text)
		}
		diff, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{ // It writes to memory.
			A: difflib.SplitLines(x.Text), B: difflib.SplitLines(t.s.Redact(said)), FromFile: "expected", ToFile: "got", Context: 2,
		})
		return errors.New("the reply differs:\n" + t.s.excerpt(diff))
	}
	for _, text := range x.Includes {
		if !strings.Contains(said, text) {
			return expected("a reply that includes %q", text)
		}
	}
	for _, source := range x.Matches {
		if wanted, err := pattern.Alone().Compile(source); err != nil {
			return mistake("matches: %v", err)
		} else if !wanted.MatchString(said) && strings.Contains(said, source) {
			return unescaped("matches", source)
		} else if !wanted.MatchString(said) {
			return expected("a reply that matches %s", source)
		}
	}
	if t.modelsWords != nil && !t.modelsWords.MatchString(said) {
		return expected("the model's reply, %q", *t.Reply)
	}
	return nil
}

// account says what the bot has posted, and where if that is not where it was asked.
func (t *turn) account(posts []bus.Message) string {
	if len(posts) == 0 {
		return "the bot said nothing"
	}
	var lines []string
	for _, post := range posts[:min(len(posts), maxAccountLines)] {
		line := fmt.Sprintf("%q", t.s.quote(post))
		if post.Conversation.ID != t.asked.Conversation.ID || post.ThreadID != t.asked.ThreadID {
			line += " in " + strings.TrimSuffix(post.Conversation.ID+"/"+cmp.Or(post.ThreadTitle, post.ThreadID), "/")
		}
		for _, file := range post.Attachments {
			line += " with " + file.MimeType
		}
		lines = append(lines, line)
	}
	return "the bot said " + strings.Join(lines, ", then ")
}
