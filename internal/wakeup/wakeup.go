// Package wakeup tells those who wait for shared state that it has changed.
package wakeup

import "sync"

// Signal wakes every waiter. Unlike a sync.Cond, it can stand in a select.
// The zero value is ready, and it is safe for concurrent use.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next returns a channel that the next Announce closes. Take it before reading the state, or under the state's
// lock, so that no change is missed.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Announce closes every channel that Next has returned so far.
func (s *Signal) Announce() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
