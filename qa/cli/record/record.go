// Package record turns a real conversation into a chat scenario.
package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/openclaw/history"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Private is what a scenario may not show, beside the senders' own names and what looks like a number or a secret.
type Private struct{ Names, Secrets []string }

type (
	file struct {
		Title    string         `yaml:"title"`
		Scenario map[string]any `yaml:"scenario,omitempty,flow"`
		Chat     []turn         `yaml:"chat"`
	}
	turn struct {
		From   string `yaml:"from,omitempty"`
		In     string `yaml:"in,omitempty"`
		Say    string `yaml:"say"`
		Model  []step `yaml:"model"`
		Expect any    `yaml:"expect"`
	}
	step struct {
		Call  *call  `yaml:"call,omitempty"`
		Reply string `yaml:"reply,omitempty"`
	}
	call struct {
		Tool string `yaml:"tool"`
		Args any    `yaml:"args,omitempty"`
	}
	expectation struct {
		Replies   *int     `yaml:"replies,omitempty"`
		Includes  []string `yaml:"includes,omitempty"`
		Tool      []string `yaml:"tool,omitempty,flow"`
		ModelGets []string `yaml:"modelGets,omitempty"`
	}
)

const (
	heading = "# Recorded by clawqa record. Read it before you share it: a name that nothing marked as one is still here.\n"
	// expectedBytes keeps an expected line shorter than any channel's chunk.
	expectedBytes = 200
)

// Scenario returns the file that replays a conversation.
func Scenario(c history.Conversation, private Private) ([]byte, error) {
	if len(c.Turns) == 0 {
		return nil, errors.New("the conversation has no message that the model has answered")
	}
	d := &disguise{secrets: redact.New(private.Secrets...), workspace: c.Workspace, words: map[string]string{}, others: map[string]string{}}
	var senders []string
	for _, t := range c.Turns {
		private.Names = append(private.Names, t.Sender.Name, t.Sender.Username, t.Sender.ID)
		for _, found := range introduced.FindAllStringSubmatch(t.Said, -1) {
			private.Names = append(private.Names, found[1])
		}
		if !slices.Contains(senders, t.Sender.ID) {
			senders = append(senders, t.Sender.ID)
		}
	}
	for _, name := range private.Names {
		d.addName(name)
	}
	var f file
	for _, t := range c.Turns {
		recorded, err := d.turn(t)
		if err != nil {
			return nil, err
		}
		if f.Title == "" {
			f.Title = text.Head(text.Line(recorded.Say), 60)
		}
		if c.InRoom() {
			if recorded.In = "room"; !strings.Contains(recorded.Say, catalog.Mention) {
				recorded.Say = catalog.Mention + " " + recorded.Say
			}
			if n := slices.Index(senders, t.Sender.ID); n > 0 {
				recorded.From = fmt.Sprint("person-", n+1)
			}
		}
		if f.Chat = append(f.Chat, recorded); len(t.Calls) > 0 {
			f.Scenario = map[string]any{"execution": map[string]any{"confined": true}}
		}
	}
	out := bytes.NewBufferString(heading)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(f), encoder.Close()); err != nil {
		return nil, err
	}
	_, err := catalog.Parse("the recording", out.Bytes())
	return out.Bytes(), err
}

func (d *disguise) turn(t history.Turn) (turn, error) {
	recorded, expect := turn{Say: d.text(t.Said)}, expectation{}
	for _, made := range t.Calls {
		var args map[string]any
		decoder := json.NewDecoder(bytes.NewReader(made.Args))
		if decoder.UseNumber(); len(made.Args) > 0 && decoder.Decode(&args) != nil {
			return turn{}, fmt.Errorf("the arguments of a call of %s were not kept whole; record from the state directory instead", made.Tool)
		}
		recorded.Model = append(recorded.Model, step{Call: &call{Tool: made.Tool, Args: d.value("", args)}})
		if made.Worked && !slices.Contains(expect.Tool, made.Tool) {
			expect.Tool = append(expect.Tool, made.Tool)
		}
		if listing := made.SkillListing(); made.Worked && listing != "" {
			expect.ModelGets = append(expect.ModelGets, d.text(listing))
		}
	}
	recorded.Model = append(recorded.Model, step{Reply: cmp.Or(d.text(t.Reply), wording.Silence)})
	for _, posted := range t.Posted {
		lines := strings.Split(d.text(posted), "\n")
		for _, line := range slices.Compact([]string{lines[0], lines[len(lines)-1]}) {
			expect.Includes = append(expect.Includes, strings.TrimSpace(text.First(line, expectedBytes)))
		}
	}
	if expect.Includes == nil {
		expect.Replies = new(0)
	}
	recorded.Expect = expect
	return recorded, nil
}
