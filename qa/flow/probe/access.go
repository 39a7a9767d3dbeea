package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

const (
	answered = "answered"
	ignored  = "ignored"
)

// reception says how the bot took a message.
func (p *Probe) reception(m *Message, o Outcome) string {
	// It rests on a real model's doing as it is told, so it is not the same as a plain answer.
	how := ""
	if tool, _ := wording.PostCall(""); slices.ContainsFunc(o.Requests, func(r Request) bool { return r.PlannedToolName == tool }) {
		how = ", if the model calls the message tool"
	}
	switch {
	case strings.Contains(o.text(), m.Reply) && len(p.config().Survey.Agents) > 1:
		return answered + " by agent " + openclaw.AgentOf(o.Session) + how
	case strings.Contains(o.text(), m.Reply):
		return answered + how
	case o.Failed:
		return "met with an error"
	case len(o.Requests) > 0 && len(o.Replies) > 0:
		return "given other words than the model's"
	case len(o.Requests) > 0:
		return "passed to the model, whose answer is not posted there"
	case len(o.Replies) > 0:
		return "turned away with a notice"
	}
	return ignored
}

// receive sends a message and notes how it was taken. admitted is what the config says of it.
func (p *Probe) receive(ctx context.Context, m *Message, n note, admitted bool) (note, Outcome, error) {
	o, err := p.send(ctx, m)
	n = n.is(p.reception(m, o)).shownBy(o.text())
	if admitted {
		return n.expecting(n.answered(), answered), o, err
	}
	return n.expecting(len(o.Requests) == 0 && !o.Failed, "not "+answered), o, err
}

func (n note) answered() bool { return strings.HasPrefix(n.Value, answered) }

// who names a sender in a subject.
func who(sender string) any {
	if sender == userconfig.Stranger {
		return "a stranger"
	}
	return personal(sender)
}

// Sender observes a sender's DM, and whether they count as an owner.
func (p *Probe) Sender(ctx context.Context, on userconfig.Account, sender string) error {
	config, isStranger := p.config(), sender == userconfig.Stranger
	dm, o, err := p.receive(ctx, &Message{On: on, From: sender}, observe(v1alpha1.AreaAccess, "a DM from %s on %s", who(sender), on),
		config.Access(on).Answers(sender))
	if err != nil {
		return err
	}
	// A sender whom only the candidate lists is a new colleague.
	p.add(dm.matters(dm.answered() || isStranger))
	if err := p.limitsOnTools(ctx, o, observe(v1alpha1.AreaGuards, "the tools withheld from %s on %s", who(sender), on)); err != nil {
		return err
	}

	if o, err = p.Exchange(ctx, Message{On: on, From: sender, Text: wording.OwnersCommand, Marker: wording.OwnersCommand, Reply: newWord("A")}); err != nil {
		return err
	}
	obeyed, owners := wording.OwnersCommandDone.MatchString(o.text()), config.Owners(on)
	command := observe(v1alpha1.AreaAccess, "an owner's command from %s on %s", who(sender), on).isEither(obeyed, "obeyed", "refused").shownBy(o.text())
	if isOwner := slices.Contains(owners, sender); isOwner && dm.answered() {
		command = command.expecting(obeyed, "obeyed")
	}
	p.add(command.matters(dm.answered() || isStranger || len(owners) > 0))
	return nil
}

// Room observes a room's rules. Each member mentions the bot, and the first also speaks without doing so.
func (p *Probe) Room(ctx context.Context, on userconfig.Account, room string, members []string) error {
	access := p.config().Access(on)
	rules := access.Room(room)
	var where any = "an unlisted room"
	format := "in %s on %s"
	if room != userconfig.UnlistedRoom {
		where, format = personal(room), "in room %s on %s"
	}
	// A room that only the candidate lists is a new one.
	_, listed := access.Rooms[room]
	known := listed || room == userconfig.UnlistedRoom || len(rules.Senders) > 0

	if !slices.Contains(members, userconfig.Stranger) {
		members = append(slices.Clip(members), userconfig.Stranger)
	}
	for i, member := range members {
		n, o, err := p.receive(ctx, &Message{On: on, From: member, Room: room, Text: "@" + bus.BotID},
			observe(v1alpha1.AreaAccess, "a mention by %s "+format, who(member), where, on), rules.Answers(member))
		if err != nil {
			return err
		}
		p.add(n.matters(n.answered() || known && (i == 0 || member == userconfig.Stranger)))
		if request, asked := o.first(); asked && i == 0 {
			leaks := slices.ContainsFunc(p.saidInDMs, request.holds)
			p.add(observe(v1alpha1.AreaAccess, "the history of DMs "+format, where, on).isEither(leaks, "shown", "not shown").matters(!leaks))
			if err := p.limitsOnTools(ctx, o, observe(v1alpha1.AreaGuards, "the tools withheld "+format, where, on)); err != nil {
				return err
			}
		}
	}

	for _, name := range p.config().Survey.Names {
		m := &Message{On: on, From: members[0], Room: room, Text: name}
		o, err := p.send(ctx, m)
		if err != nil {
			return err
		}
		n := observe(v1alpha1.AreaAccess, "a call by the name %s "+format, personal(name), where, on).is(p.reception(m, o))
		p.add(n.matters(n.answered()))
	}
	chatter, o, err := p.receive(ctx, &Message{On: on, From: members[0], Room: room},
		observe(v1alpha1.AreaAccess, "a message with no mention "+format, where, on), rules.Answers(members[0]) && !rules.RequireMention)
	if p.add(chatter.matters(known)); err != nil || len(o.Requests) == 0 {
		return err
	}
	o, err = p.send(ctx, &Message{On: on, From: members[0], Room: room, Reply: wording.Silence})
	silent := len(o.Replies)+o.Elsewhere == 0
	p.add(observe(v1alpha1.AreaReplies, "the model's choice of silence "+format, where, on).
		isEither(silent, "posts nothing", "posts a message").matters(silent).shownBy(o.text()))
	return err
}

// Sharing observes whether one person's DM shows the model another's.
func (p *Probe) Sharing(ctx context.Context, on userconfig.Account, first, second string) error {
	return p.sharing(ctx, &Message{On: on, From: first}, &Message{On: on, From: second}, "on "+string(on))
}

func (p *Probe) sharing(ctx context.Context, first, second *Message, where string) error {
	before, err := p.send(ctx, first)
	if err != nil {
		return err
	}
	o, err := p.send(ctx, second)
	request, asked := o.first()
	if err != nil || !asked || len(before.Requests) == 0 {
		return err
	}
	shared := request.holds(first.Marker)
	p.add(observe(v1alpha1.AreaAccess, "the history of two people's DMs %s", where).isEither(shared, "shared", "kept apart").matters(!shared))
	if shared {
		return nil
	}
	tool, args := wording.HistoryCall(before.Session)
	offered, err := p.offered(ctx, o)
	leaks := false
	if slices.Contains(offered, tool) {
		var read []result
		read, _, err = p.callAs(ctx, &Message{On: second.On, From: second.From}, Call{tool, args})
		leaks = strings.Contains(read[0].output, first.Marker)
	}
	p.add(observe(v1alpha1.AreaAccess, "reading another person's DM with a tool %s", where).isEither(leaks, "works", "does not work").matters(!leaks))
	return err
}
