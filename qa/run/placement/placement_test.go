package placement

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestDecide(t *testing.T) {
	a, b, alone := Waiting{Setup: "a"}, Waiting{Setup: "b"}, Waiting{Setup: "a", Isolated: true}
	slow, again := Waiting{Setup: "b", Time: time.Minute}, Waiting{Setup: "a", PreviousLab: "x"}
	for _, test := range []struct {
		name        string
		waiting     []Waiting
		labs        []Lab
		concurrency int
		want        Decision
	}{
		{"one lab for each set-up", []Waiting{a, a, b, alone}, nil, 4,
			Decision{Assign: []Assignment{{Waiting: 0}, {Waiting: 2, Last: true}, {Waiting: 3, Last: true}}}},
		{"an idle lab takes the next of its set-up", []Waiting{b, a}, []Lab{{Name: "x", Setup: "a"}}, 1,
			Decision{Assign: []Assignment{{Waiting: 1, Lab: "x", Last: true}}}},
		{"an isolated scenario never takes a used lab", []Waiting{alone}, []Lab{{Name: "x", Setup: "a"}}, 1, Decision{Retire: []string{"x"}}},
		{"an isolated lab is never used again", []Waiting{a}, []Lab{{Name: "x", Setup: "a", Isolated: true}}, 1, Decision{Retire: []string{"x"}}},
		{"a spent lab is replaced", []Waiting{a}, []Lab{{Name: "x", Setup: "a", Spent: true}}, 2,
			Decision{Assign: []Assignment{{Last: true}}, Retire: []string{"x"}}},
		{"an ending lab counts against the concurrency", []Waiting{a}, []Lab{{Name: "x", Setup: "a", Ending: true}}, 1, Decision{}},
		{"a short backlog waits for the busy lab", []Waiting{a, a}, []Lab{{Name: "x", Setup: "a", Busy: true}}, 4, Decision{}},
		{"a long backlog pays for a boot", slices.Repeat([]Waiting{a}, 24), nil, 4, Decision{Assign: []Assignment{{Waiting: 0}, {Waiting: 1}}}},
		{"a retry waits until its last lab has gone", []Waiting{{Setup: "a", PreviousLab: "x"}}, []Lab{{Name: "x", Ending: true}}, 4, Decision{}},
		{"a few slow scenarios pay for a boot too", slices.Repeat([]Waiting{{Setup: "a", Time: 20 * time.Second}}, 3), nil, 4,
			Decision{Assign: []Assignment{{Waiting: 0}, {Waiting: 1}}}},
		{"many quick ones do not", slices.Repeat([]Waiting{{Setup: "a", Time: 100 * time.Millisecond}}, 20), nil, 4, Decision{Assign: []Assignment{{Waiting: 0}}}},
		{"the longest labs open first", []Waiting{alone, a, a, slow}, nil, 2, Decision{Assign: []Assignment{{Waiting: 3, Last: true}, {Waiting: 1}}}},
		{"one lab at a time keeps the user's order", []Waiting{alone, a, a, slow}, nil, 1, Decision{Assign: []Assignment{{Last: true}}}},
		{"a retry takes no used lab", []Waiting{again}, []Lab{{Name: "y", Setup: "a"}}, 1, Decision{Retire: []string{"y"}}},
		{"a retry opens the lab that the rest of its set-up needs", []Waiting{a, again}, nil, 4, Decision{Assign: []Assignment{{Waiting: 1}}}},
		{"an idle lab gives way to a busy one", []Waiting{a}, []Lab{{Name: "x", Setup: "a"}, {Name: "y", Setup: "a", Busy: true}}, 1, Decision{Retire: []string{"x"}}},
		{"a run that may have no lab retires its idle ones", []Waiting{a}, []Lab{{Name: "x", Setup: "a"}}, 0, Decision{Retire: []string{"x"}}},
		{"a lower concurrency retires idle labs", []Waiting{a, a}, []Lab{{Name: "x", Setup: "a"}, {Name: "y", Setup: "a"}}, 1,
			Decision{Assign: []Assignment{{Lab: "x"}}, Retire: []string{"y"}}},
	} {
		if diff := cmp.Diff(test.want, Decide(test.waiting, test.labs, test.concurrency)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}
