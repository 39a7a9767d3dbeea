package flow

import (
	"errors"

	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// route chooses the lab's account for a message, and whether it may overlap the one before.
func (s *session) route(message *bus.Inbound) error {
	openClaws := needs.IsOpenClawsOwn(s.scenario)
	// A flow that has waited for something other than an answer means to interrupt. OpenClaw's files expect a queue.
	if last := s.stimuli.last(); last.checked && !openClaws && len(sentAfter(s.snapshot(), last.cursor)) == 0 {
		message.Overlap = true
	}
	if s.Bot == nil || !s.Bot.Own().Mapped {
		if message.On != "" && userconfig.Account(message.On).Channel() != s.Lane.Channel {
			return errors.New("the message is on " + message.On + ", and the run has only " + s.Lane.Channel)
		}
		message.On = ""
		return nil
	}
	config, usersText := s.Bot.Own().Config, s.scenario.Text
	if openClaws || catalog.IsBuiltin(s.scenario.Source) {
		usersText = ""
	}
	if message.On == s.Lane.Channel {
		message.On = ""
	}
	account, err := config.Route(message.On, message.SenderID, usersText)
	message.On = config.LabAccount(account)
	return err
}
