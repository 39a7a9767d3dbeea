package flow

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/google/uuid"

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

func (s *session) target(conversation bus.Conversation) (string, error) {
	if conversation.ID == "" {
		return "", mistake("a conversation with an id is needed")
	}
	if addresser, ok := s.Transport.(transport.Addresser); ok {
		to, err := addresser.Target(conversation)
		return to, withReason(context.Background(), verdict.ReasonScriptError, err)
	}
	return conversation.Target(), nil
}

func (s *session) nativeID(messageID string) (string, error) {
	if addresser, ok := s.Transport.(transport.Addresser); ok && messageID != "" {
		id, err := addresser.NativeID(messageID)
		return id, withReason(context.Background(), verdict.ReasonScriptError, err)
	}
	return messageID, nil
}

func (s *session) probe(ctx context.Context, method string, request params) (json.RawMessage, error) {
	maps.Copy(request, params{"channel": s.channel(), "accountId": s.Transport.AccountID(), "idempotencyKey": uuid.NewString()})
	return ask[json.RawMessage](ctx, s, rpcTimeout, method, given(request))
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
	to, err := s.target(message.Conversation)
	if err != nil {
		return nil, err
	}
	replyTo, err := s.nativeID(message.ReplyToID)
	if err != nil {
		return nil, err
	}
	request := params{"to": to, "agentId": s.agentID(), "message": message.Text, "replyToId": replyTo}
	for name, set := range map[string]bool{"asVoice": message.AsVoice, "forceDocument": message.ForceDocument} {
		if set {
			request[name] = true
		}
	}
	var paths []string
	for _, file := range message.Attachments {
		path, err := s.stageAttachment(file)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if len(paths) == 1 {
		request["mediaUrl"] = paths[0]
	} else if len(paths) > 1 {
		request["mediaUrls"] = paths
	}
	return s.probe(ctx, "send", request)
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
	to, err := s.target(poll.Conversation)
	if err != nil {
		return nil, err
	}
	return s.probe(ctx, "poll", params{"to": to, "question": poll.Question, "options": poll.Options})
}

type directAction struct {
	Conversation bus.Conversation `json:"conversation"`
	Action       string           `json:"action"`
	Params       params           `json:"params"`
}

func (s *session) gatewayAction(ctx context.Context, call directAction) (_ json.RawMessage, err error) {
	arguments := params{}
	maps.Copy(arguments, call.Params)
	if arguments["to"], err = s.target(call.Conversation); err != nil {
		return nil, err
	}
	if messageID, named := arguments["messageId"].(string); named {
		if arguments["messageId"], err = s.nativeID(messageID); err != nil {
			return nil, err
		}
	}
	return s.probe(ctx, "message.action", params{"action": call.Action, "params": arguments, "conversationReadOrigin": "direct-operator"})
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
	to, err := s.target(approval.Conversation)
	if err != nil {
		return "", err
	}
	request := params{
		"twoPhase": true, "timeoutMs": 60_000,
		"turnSourceChannel": s.channel(), "turnSourceAccountId": s.Transport.AccountID(), "turnSourceTo": to,
	}
	switch approval.Kind {
	case "exec":
		maps.Copy(request, params{
			"id": "qa-exec-" + uuid.NewString(), "command": "printf " + approval.Marker, "host": "gateway", "security": "full", "ask": "always",
		})
	case "plugin":
		maps.Copy(request, params{
			"pluginId": "qa-plugin", "toolName": "qa_tool", "agentId": s.agentID(), "severity": "warning",
			"title": "QA check " + approval.Marker, "description": "A check of plugin approvals: " + approval.Marker,
		})
	default:
		return "", mistake("requestApproval: kind is %q: use exec or plugin", approval.Kind)
	}
	answer, err := ask[struct{ ID, Status string }](ctx, s, rpcTimeout, approval.Kind+".approval.request", request, "id")
	if err != nil {
		return "", err
	}
	if asked, chosen := request["id"]; answer.Status != "accepted" || answer.ID == "" || chosen && asked != answer.ID {
		return "", fmt.Errorf("expected the approval request to be accepted under its id, got status %q and id %q", answer.Status, answer.ID)
	}
	return answer.ID, nil
}
