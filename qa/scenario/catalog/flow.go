package catalog

// Flow is a scenario's program. Exactly one of Steps, Shared and Module is set.
type Flow struct {
	Line  int
	Steps []StepDefinition
	// Shared names a built-in sequence of steps: one of the Shared constants.
	Shared string
	Module *ModuleFlow
	// Pair is set for a flow that spans an upgrade. Steps then has its parts with a restart between them, which is how
	// it runs outside a rehearsal.
	Pair *Pair
}

// The flows that `flow.shared` can name.
const (
	SharedAccessControl = "channel-access-control"
	SharedRestartResume = "channel-restart-resume"
)

// ModuleFlow hands the whole scenario to one export of a JavaScript module.
type ModuleFlow struct {
	Module string
	Call   string
	// Args may hold values of kind ValueModuleExport.
	Args []Value
}

// StepDefinition is a named list of actions.
type StepDefinition struct {
	Line    int
	Name    string
	Actions []Action
	// Details is `detailsExpr`.
	Details *Expr
	// Result, unless nil, gives the round trip that the step has measured.
	Result *Expr
}

// Expr is the source of one JavaScript expression. Parsing a file does not compile it.
type Expr struct {
	Line   int
	Source string
}

// Action is one of *Call, *Set, *Assert, *Throw, *If, *ForEach, *Try, *Transport and *Turn.
type Action interface {
	// SourceLine is the line of the file on which the action starts.
	SourceLine() int
}

// At is the place of an action in its file.
type At struct{ Line int }

// SourceLine implements Action.
func (a At) SourceLine() int { return a.Line }

// Call invokes the function at a dotted path of the scope.
type Call struct {
	At
	Path   string
	Args   []Value
	SaveAs string
}

// Set stores a value in a variable.
type Set struct {
	At
	Name string
	// Value is nil when the file gives none, which stores undefined.
	Value *Value
}

// Assert fails the step unless Expr is truthy.
type Assert struct {
	At
	Expr Expr
	// Message is resolved only when the assertion fails.
	Message *Value
}

// Throw fails the step. The string form of the action is a literal Message.
type Throw struct {
	At
	Expr    *Expr
	Message *Value
}

// If runs one of two lists of actions.
type If struct {
	At
	Expr Expr
	Then []Action
	Else []Action
}

// ForEach runs its actions once for each element of Items.
type ForEach struct {
	At
	Items   Value
	Item    string
	Index   string
	Actions []Action
}

// Try runs its actions and handles their error.
type Try struct {
	At
	Actions []Action
	CatchAs string
	// HasCatch tells `catch: []`, which swallows the error, from no catch, which rethrows it.
	HasCatch bool
	Catch    []Action
	Finally  []Action
}

// Transport is an action that calls a method of the transport.
type Transport struct {
	At
	// Name is the action's key: one of the Action constants.
	Name    string
	Payload Value
	SaveAs  string
}

// The transport actions.
const (
	ActionResetTransport          = "resetTransport"
	ActionSendInbound             = "sendInbound"
	ActionSendNativeCommand       = "sendNativeCommand"
	ActionWaitForOutbound         = "waitForOutbound"
	ActionWaitForOutboundSequence = "waitForOutboundSequence"
	ActionWaitForNoOutbound       = "waitForNoOutbound"
)

// WalkActions visits the actions and those nested in them, in file order.
func WalkActions(actions []Action, visit func(Action)) {
	for _, action := range actions {
		visit(action)
		switch a := action.(type) {
		case *If:
			WalkActions(a.Then, visit)
			WalkActions(a.Else, visit)
		case *ForEach:
			WalkActions(a.Actions, visit)
		case *Try:
			WalkActions(a.Actions, visit)
			WalkActions(a.Catch, visit)
			WalkActions(a.Finally, visit)
		}
	}
}

// Operands returns the action's own values and expressions, the latter as values of kind ValueExpr.
// Those of nested actions are not included.
func Operands(action Action) []Value {
	var operands []Value
	add := func(e *Expr, v *Value) {
		if e != nil {
			operands = append(operands, e.Value())
		}
		if v != nil {
			operands = append(operands, *v)
		}
	}
	switch a := action.(type) {
	case *Call:
		return a.Args
	case *Set:
		add(nil, a.Value)
	case *Assert:
		add(&a.Expr, a.Message)
	case *Throw:
		add(a.Expr, a.Message)
	case *If:
		add(&a.Expr, nil)
	case *ForEach:
		add(nil, &a.Items)
	case *Transport:
		add(nil, &a.Payload)
	}
	return operands
}
