package suite

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/controllers/vetting"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	listLimit = 10 * time.Second
	// listRetry is short because a container is reported as running a moment before it listens.
	listRetry = 250 * time.Millisecond
)

var errNoListing = errors.New("the scenario files could not be read from the checkout's pod")

// fetchLabs holds the Ready lab of each repository that a suite's sources name.
type fetchLabs map[catalog.Checkout]*v1alpha1.QALab

// begin has the git sources fetched, if there are any, and then populates the run.
func (r *Reconciler) begin(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run) (wake time.Duration, err error) {
	if _, err := parseSchedule(suite.Spec.Recurrence); err != nil {
		runstatus.Stop(current.Status, verdict.ReasonSpecInvalid, err.Error())
		return 0, nil
	}
	labs, awaited := fetchLabs{}, ""
	for _, source := range suite.Spec.Sources {
		if source.Git == nil {
			continue
		}
		repository := *prepare.CheckoutOf(&source.Git.GitRepository)
		if labs[repository], err = r.Dispatcher.Fetch(ctx, current, repository); err != nil {
			return 0, err
		} else if labs[repository] == nil {
			awaited = repository.URL
		}
	}
	current.Fetching = true
	if wake, err = r.Dispatcher.Advance(ctx, current); err != nil || current.Status.Run.Stop != nil {
		return wake, err
	}
	now := r.Clock.Now()
	if awaited != "" {
		runstatus.Set(current.Status, v1alpha1.PhasePending, current.Progress("fetching "+awaited), now)
		return wake, nil
	}

	err = r.populate(ctx, suite, current, labs)
	if pending, is := errors.AsType[vetting.Pending](err); is {
		runstatus.Set(current.Status, v1alpha1.PhasePending, current.Progress(pending.Error()), now)
		return pending.Retry, nil
	}
	memo := r.memos.of(suite)
	if !errors.Is(err, errNoListing) {
		return wake, err
	}
	if memo.unlistedRun != current.Scope.Run {
		memo.unlistedRun, memo.unlistedSince = current.Scope.Run, now
	}
	if now.Sub(memo.unlistedSince) > r.Silence {
		runstatus.Stop(current.Status, verdict.ReasonCheckoutFailed, fmt.Sprintf("for %s, %v; a NetworkPolicy may block the manager", r.Silence, err))
	}
	return listRetry, nil
}

// gitReader reads the sources' files from the pods that have fetched them. The manager never calls a suite's URL.
func (r *Reconciler) gitReader(ctx context.Context, labs fetchLabs) prepare.ReadGit {
	room := catalog.MaxTotalBytes
	return func(source v1alpha1.GitSource) (string, []catalog.File, error) {
		lab := labs[*prepare.CheckoutOf(&source.GitRepository)]
		files, err := r.list(ctx, lab, source.Path)
		if _, refused := errors.AsType[*verdict.Failure](err); err != nil && !refused {
			err = fmt.Errorf("%w: %w", errNoListing, err)
		}
		for _, file := range files {
			if room -= len(file.Data); room < 0 {
				return "", nil, &verdict.Failure{Reason: verdict.ReasonScenarioInvalid, Message: fmt.Sprintf(
					"the git sources' scenario files are past the limit of %d MiB", catalog.MaxTotalBytes>>20)}
			}
		}
		return lab.Status.Checkout.Commit, files, err
	}
}

func (r *Reconciler) list(ctx context.Context, lab *v1alpha1.QALab, path string) ([]catalog.File, error) {
	var pod corev1.Pod
	if err := r.Client.Get(ctx, client.ObjectKey{Namespace: lab.Namespace, Name: pods.Name(lab.Name, pods.Checkout)}, &pod); err != nil {
		return nil, err
	}
	identity, err := r.Links.Identity(lab, labapi.RoleManager)
	if err != nil {
		return nil, err
	}
	pinned, err := identity.TLS(labapi.RoleCheckout)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	return checkout.Client{Address: net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(r.PodPort)), TLS: pinned}.Scenarios(ctx, path)
}
