package wakeup

import "testing"

func TestAnAnnouncementWakesOnlyThoseWhoWaitedBeforeIt(t *testing.T) {
	woken := func(next <-chan struct{}) bool {
		select {
		case <-next:
			return true
		default:
			return false
		}
	}
	var change Signal
	change.Announce()
	first, second := change.Next(), change.Next()
	if woken(first) {
		t.Error("an earlier announcement woke a waiter")
	}
	change.Announce()
	if !woken(first) || !woken(second) {
		t.Error("a waiter was not woken")
	}
	if woken(change.Next()) {
		t.Error("a later waiter was woken")
	}
}
