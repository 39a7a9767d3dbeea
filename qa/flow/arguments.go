package flow

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// selectingName fits the helpers whose options are criteria, so that one which is left out widens what they accept.
var selectingName = regexp.MustCompile(`(^|\.)(wait|webWait|assert|scan|search|(read|format)(Transport|Conversation)Transcript)`)

var placeholder = regexp.MustCompile(`\$\{[a-z][\w.]*\}`)

// essentialOptions are those without which any helper would do something else than its author meant.
var essentialOptions = []string{"conversation", "id", "kind", "senderId", "text", "message", "command", "messageId", "sessionKey"}

func (s *session) decodeArgs(h helper, shape shape, call goja.FunctionCall) []reflect.Value {
	params := shape.params
	if shape.variadic {
		fixed := len(params) - 1
		params = slices.Concat(params[:fixed], slices.Repeat([]reflect.Type{params[fixed].Elem()}, max(0, len(call.Arguments)-fixed)))
	}
	if h.check && !goja.IsUndefined(call.Argument(len(params))) {
		s.stop(mistake("%s takes %d arguments: %s", h.name, len(params), h.signature))
	}
	args := make([]reflect.Value, len(params))
	for i, param := range params {
		target := reflect.New(param)
		err := h.checkArgument(call.Argument(i), param)
		if err == nil {
			err = s.loop.Decode(call.Argument(i), target.Interface())
		}
		if err != nil {
			s.stop(mistake("%s: argument %d: %v", h.name, i+1, err))
		}
		args[i] = target.Elem()
	}
	return args
}

// stop ends the flow with err, and unwinds the JavaScript that is running.
func (s *session) stop(err error) {
	s.end(err)
	s.loop.Throw(err)
}

// checkArgument refuses what decoding would drop in silence.
func (h helper) checkArgument(value goja.Value, param reflect.Type) error {
	object, isObject := value.(*goja.Object)
	_, isFunction := goja.AssertFunction(value)
	switch {
	case param == reflect.TypeFor[required]() && script.IsNullish(value):
		return fmt.Errorf("expected a string, got %s", value)
	case param == reflect.TypeFor[unused]() && (isFunction || !isObject && !script.IsNullish(value)):
		return fmt.Errorf("expected env or state, as in %s%s", h.name, h.signature)
	case isObject && object.ClassName() != "Array" && object.ExportType() == reflect.TypeFor[*goja.Promise]() && param != reflect.TypeFor[goja.Value]():
		return errors.New("it is a promise: await it")
	case !isObject || script.Keys(param) == nil:
		return nil
	case isFunction || isArray(value):
		return errors.New("expected a map of options")
	}
	return h.checkOptions(object, param)
}

func (h helper) checkOptions(options *goja.Object, param reflect.Type) error {
	known, selects := script.Keys(param), selectingName.MatchString(h.name)
	for _, key := range options.Keys() {
		field, value := script.Field(param, key), options.Get(key)
		switch {
		case field == nil && h.name == "fetch": // The web's function has many that change nothing here.
		case field == nil:
			return fmt.Errorf("there is no option %.80q%s", key, cmp.Or(spelling.Hint(key, known), "; the options are "+strings.Join(known, ", ")))
		case field == reflect.TypeFor[millis]() || field == reflect.TypeFor[unused]():
		case selects && script.IsNullish(value), goja.IsUndefined(value) && slices.Contains(essentialOptions, key):
			return fmt.Errorf("%s is %s", key, value)
		case selects && goja.IsString(value) && value.String() == "":
			return fmt.Errorf("%s is empty, so it would match anything", key)
		case selects && goja.IsString(value) && placeholder.MatchString(value.String()):
			return fmt.Errorf("%s is taken literally: write {expr: …} to put a value into it", key)
		case field == reflect.TypeFor[bus.Kind]() && !selects && value.String() == directAlias:
		case field == reflect.TypeFor[bus.Direction]() || field == reflect.TypeFor[bus.Kind]():
			if err := script.CheckChoice(strings.Replace(key, "kind", "conversation.kind", 1), value.String()); err != nil {
				return err
			}
		case !script.IsNullish(value):
			if err := h.checkArgument(value, field); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return nil
}
