package flow

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dop251/goja"
)

// withItsNames gives the renamed keys of a config or a patch, in place, the names that this Gateway has for them.
func (s *session) withItsNames(config params) params {
	for _, rename := range s.profile().MoveOldKeys(config) {
		s.record.note(fmt.Sprintf("config key %s was sent as %s", rename.Old, rename.Current))
	}
	return s.profile().Respell(config)
}

// withOldNames gives a flow a config in which the keys of older releases can still be read.
// They are not enumerable, because the Gateway would refuse a copy that had them.
func (s *session) withOldNames(raw json.RawMessage) goja.Value {
	view := s.loop.Encode(raw)
	var config params
	if json.Unmarshal(raw, &config) != nil {
		return view
	}
	for path, value := range s.profile().OldKeys(config) {
		object, keys := view.ToObject(s.loop.VM), strings.Split(path, ".")
		for _, key := range keys[:len(keys)-1] {
			object = object.Get(key).ToObject(s.loop.VM)
		}
		old := s.loop.Encode(json.RawMessage(compactJSON(value)))
		if err := object.DefineDataProperty(keys[len(keys)-1], old, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE); err != nil {
			s.loop.Throw(err)
		}
	}
	return view
}
