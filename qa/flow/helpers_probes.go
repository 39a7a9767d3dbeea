package flow

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Direct probes",
		helper{name: "gatewaySend", signature: "(message)", fn: (*session).gatewaySend,
			doc: "Has the Gateway `send` to a `conversation`, with no agent involved. `attachments` are written to the workspace first."},
		helper{name: "gatewayPoll", signature: "(poll)", fn: (*session).gatewayPoll, doc: "Has the Gateway send a poll to a `conversation`."},
		helper{name: "gatewayAction", signature: "(call)", fn: (*session).gatewayAction,
			doc: "Has the Gateway run a `message.action` in a `conversation`. `params.messageId` is a message's id on the bus."},
		helper{name: "requestApproval", signature: "(request)", check: true, fn: (*session).requestApproval,
			doc: "Asks the Gateway for an `exec` or `plugin` approval that shows `marker`, as a turn in `conversation` would. Returns its id."},
	)
}

func (s *session) address(conversation bus.Conversation) (at client.Address, err error) {
	if conversation.ID == "" {
		return at, mistake("a conversation with an id is needed")
	}
	at = client.Address{Channel: s.channel(), AccountID: s.Transport.AccountID(), To: conversation.Target()}
	if addresser, ok := s.Transport.(transport.Addresser); ok {
		at.To, err = addresser.Target(conversation)
	}
	return at, verdict.WithReason(context.Background(), verdict.ReasonScriptError, err)
}

func (s *session) nativeID(messageID string) (string, error) {
	if addresser, ok := s.Transport.(transport.Addresser); ok && messageID != "" {
		id, err := addresser.NativeID(messageID)
		return id, verdict.WithReason(context.Background(), verdict.ReasonScriptError, err)
	}
	return messageID, nil
}

type directMessage struct {
	Conversation  bus.Conversation `json:"conversation"`
	Text          string           `json:"text"`
	ReplyToID     string           `json:"replyToId"`
	Attachments   []bus.Attachment `json:"attachments"`
	AsVoice       bool             `json:"asVoice"`
	ForceDocument bool             `json:"forceDocument"`
}

func (s *session) gatewaySend(ctx context.Context, message directMessage) (json.RawMessage, error) {
	if message.Text == "" && len(message.Attachments) == 0 {
		return nil, mistake("gatewaySend needs a text or an attachment")
	}
	at, err := s.address(message.Conversation)
	if err != nil {
		return nil, err
	}
	replyTo, err := s.nativeID(message.ReplyToID)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range message.Attachments {
		path, err := s.stageAttachment(file)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return s.client(rpcTimeout).Send(ctx, at, client.Message{
		Agent: s.agentID(), Text: message.Text, ReplyToID: replyTo, Files: paths, AsVoice: message.AsVoice, ForceDocument: message.ForceDocument,
	})
}

// stageAttachment puts a file where the Gateway lets its agent's media come from.
func (s *session) stageAttachment(file bus.Attachment) (string, error) {
	content, err := base64.StdEncoding.DecodeString(file.ContentBase64)
	if err != nil || len(content) == 0 {
		return "", mistake("attachment %q needs its content as contentBase64", file.FileName)
	}
	path := filepath.Join(s.Gateway.Info().WorkspaceDir, "qa-media", uuid.NewString(), filepath.Base(cmp.Or(file.FileName, file.Kind)))
	if err := s.mkdir(filepath.Dir(path), mkdirOptions{Recursive: true, Mode: 0o700}); err != nil {
		return "", err
	}
	return path, s.writeText(path, string(content))
}

type directPoll struct {
	Conversation bus.Conversation `json:"conversation"`
	bus.Poll
}

func (s *session) gatewayPoll(ctx context.Context, poll directPoll) (json.RawMessage, error) {
	at, err := s.address(poll.Conversation)
	if err != nil {
		return nil, err
	}
	return s.client(rpcTimeout).SendPoll(ctx, at, poll.Question, poll.Options)
}

type directAction struct {
	Conversation bus.Conversation `json:"conversation"`
	Action       string           `json:"action"`
	Params       params           `json:"params"`
}

func (s *session) gatewayAction(ctx context.Context, call directAction) (json.RawMessage, error) {
	arguments := params{}
	maps.Copy(arguments, call.Params)
	at, err := s.address(call.Conversation)
	if err != nil {
		return nil, err
	}
	if messageID, named := arguments["messageId"].(string); named {
		if arguments["messageId"], err = s.nativeID(messageID); err != nil {
			return nil, err
		}
	}
	return s.client(rpcTimeout).MessageAction(ctx, s.profile(), at, call.Action, arguments)
}

type approvalRequest struct {
	Conversation bus.Conversation `json:"conversation"`
	Kind         string           `json:"kind"`
	Marker       string           `json:"marker"`
}

func (s *session) requestApproval(ctx context.Context, approval approvalRequest) (string, error) {
	if approval.Marker == "" {
		return "", mistake("requestApproval needs a marker")
	}
	at, err := s.address(approval.Conversation)
	if err != nil {
		return "", err
	}
	switch approval.Kind {
	case "exec":
		return s.client(rpcTimeout).RequestExecApproval(ctx, at, approval.Marker)
	case "plugin":
		return s.client(rpcTimeout).RequestPluginApproval(ctx, at, s.agentID(), approval.Marker)
	}
	return "", mistake("requestApproval: kind is %q: use exec or plugin", approval.Kind)
}
