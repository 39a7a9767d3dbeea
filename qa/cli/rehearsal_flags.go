package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/report/bucket"
)

const (
	stateFlag  = "state"
	freshFlag  = "fresh-state"
	repairFlag = "repair"
	acceptFlag = "accept"
)

func addRehearsalFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.String(stateFlag, "", "with --local, also rehearse the upgrade on a copy of your bot's state: a `DIR|ARCHIVE`")
	flags.Bool(freshFlag, false, "compare two versions with no rehearsal of the upgrade")
	flags.String(repairFlag, string(v1alpha1.RepairNever), "Doctor, if your rollout runs openclaw doctor --fix")
	flags.StringSlice(acceptFlag, nil, "the `IDS` of findings that are meant, with commas between them")
}

// applyRehearsalFlags sets fields of compareWith, which is nil if the run compares nothing.
func applyRehearsalFlags(cmd *cobra.Command, with *v1alpha1.CompareWith) error {
	flags := cmd.Flags()
	if with == nil {
		for _, name := range []string{stateFlag, freshFlag, repairFlag, acceptFlag} {
			if flags.Changed(name) {
				return fmt.Errorf("--%s needs a baseline, such as --%s", name, baselinePrefix+openclawFlag)
			}
		}
		return nil
	}
	if repair, _ := flags.GetString(repairFlag); flags.Changed(repairFlag) {
		if with.Repair = v1alpha1.Repair(repair); with.Repair != v1alpha1.RepairNever && with.Repair != v1alpha1.RepairDoctor {
			return fmt.Errorf("--%s is %q: use Never or Doctor", repairFlag, repair)
		}
	}
	accepted, _ := flags.GetStringSlice(acceptFlag)
	with.Accept = slices.Compact(slices.Sorted(slices.Values(append(with.Accept, accepted...))))
	if fresh, _ := flags.GetBool(freshFlag); fresh {
		with.State = v1alpha1.StateFresh
	}
	if flags.Changed(stateFlag) {
		with.StateFrom = &v1alpha1.StateSource{}
	}
	if with.StateFrom != nil && with.State == v1alpha1.StateFresh {
		return errors.New("your own state is for the rehearsal, which fresh state leaves out")
	}
	return nil
}

// localState returns the state that the flag or the suite names, or nil.
func localState(cmd *cobra.Command, with *v1alpha1.CompareWith) (local.State, error) {
	if path, _ := cmd.Flags().GetString(stateFlag); cmd.Flags().Changed(stateFlag) {
		state, err := local.StateAt(path)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", stateFlag, err)
		}
		return state, nil
	}
	if with == nil || with.StateFrom == nil {
		return nil, nil
	}
	return func(ctx context.Context, to io.Writer, _ string) error {
		return bucket.Download(ctx, with.StateFrom.Bucket, to)
	}, nil
}
