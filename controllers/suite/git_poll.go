package suite

import (
	"context"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// followed returns one source for each ref that may move: of several, the one with the shortest interval.
func followed(suite *v1alpha1.QASuite) (sources []*v1alpha1.GitSource) {
	for _, source := range suite.Spec.Sources {
		git := source.Git
		if git == nil || git.GetInterval() == 0 || plumbing.IsHash(git.Ref) || suite.Spec.Suspend {
			continue
		}
		if i := slices.IndexFunc(sources, func(s *v1alpha1.GitSource) bool { return s.URL == git.URL && s.Ref == git.Ref }); i < 0 {
			sources = append(sources, git)
		} else if git.GetInterval() < sources[i].GetInterval() {
			sources[i] = git
		}
	}
	return sources
}

// follow polls the refs of a suite whose run is over, starts a run once one has moved, and returns the time until the next poll.
func (r *Reconciler) follow(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run) (wake time.Duration, err error) {
	status, now := &suite.Status, r.Clock.Now()
	var polls []v1alpha1.Poll
	commits := slices.Clone(status.Checkouts)
	for _, source := range followed(suite) {
		// The API keeps whole seconds.
		afterInterval := metav1.NewTime(now.Add(source.GetInterval()).Truncate(time.Second))
		poll := v1alpha1.Poll{URL: source.URL, Ref: source.Ref, NextTime: afterInterval}
		if i := slices.IndexFunc(status.Polls, func(p v1alpha1.Poll) bool { return p.URL == poll.URL && p.Ref == poll.Ref }); i >= 0 {
			poll = status.Polls[i]
		}
		if poll.NextTime.After(afterInterval.Time) {
			poll.NextTime = afterInterval
		}
		if !poll.NextTime.After(now) {
			commit, err := r.Dispatcher.Poll(ctx, current, *prepare.CheckoutOf(&source.GitRepository), poll.Count)
			switch {
			case verdict.IsFailure(err):
				poll.Count, poll.NextTime, poll.Error = poll.Count+1, afterInterval, runstatus.Cut(err.Error(), runstatus.LineBytes)
			case err != nil:
				return 0, err
			case commit != "":
				poll.Count, poll.NextTime, poll.Error = poll.Count+1, afterInterval, ""
				commits = repinned(commits, v1alpha1.Checkout{URL: source.URL, Ref: source.Ref, Commit: commit})
			default:
				current.Fetching = true
			}
		}
		polls, wake = append(polls, poll), reconciling.Sooner(wake, max(poll.NextTime.Sub(now), 0))
	}
	if _, err := r.Dispatcher.Advance(ctx, current); err != nil {
		return 0, err
	}
	status.Polls = polls
	if !slices.Equal(commits, status.Checkouts) {
		r.startRun(ctx, suite, status.Run.ID, v1alpha1.TriggerCommit)
		// Pinned before the fetch, so that a commit which cannot be fetched still gets only one run.
		status.Checkouts = commits
	}
	return wake, nil
}

func repinned(checkouts []v1alpha1.Checkout, found v1alpha1.Checkout) []v1alpha1.Checkout {
	i := slices.IndexFunc(checkouts, func(c v1alpha1.Checkout) bool { return c.URL == found.URL && c.Ref == found.Ref })
	if i < 0 {
		return append(checkouts, found)
	}
	checkouts[i] = found
	return checkouts
}

// announcePolls warns once of each new way in which polling fails.
func (r *Reconciler) announcePolls(suite *v1alpha1.QASuite, before []v1alpha1.Poll) {
	for _, poll := range suite.Status.Polls {
		if poll.Error != "" && !slices.ContainsFunc(before, func(p v1alpha1.Poll) bool { return p.Error == poll.Error }) {
			reconciling.Emit(r.Recorder, suite, corev1.EventTypeWarning, v1alpha1.Cause{Reason: "PollFailed", Message: poll.Error})
		}
	}
}
