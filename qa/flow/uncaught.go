package flow

// catchable is an error that a flow may expect and catch, such as the refusal of a bad config, and that is no
// misbehaviour of the Gateway's. If it ends the flow, the result is an Error with its reason.
type catchable struct {
	error
	reason string
}

func (c *catchable) Unwrap() error { return c.error }

func ifUncaught(reason string, err error) error { return &catchable{err, reason} }
