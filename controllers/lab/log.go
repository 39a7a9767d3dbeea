package lab

import (
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// logDecisions writes a line for each decision that a status write has recorded. It leaves out messages, which can
// quote a Gateway's log or a user's files.
func logDecisions(logger logr.Logger, before, after *v1alpha1.QALabStatus) {
	if before.Channel != after.Channel {
		logger.Info("took the shared channel", "channel", after.Channel)
	}
	for part, uid := range after.Pods {
		if before.Pods[part] == "" {
			logger.Info("created a pod", "pod", part, "podUID", uid)
		}
	}
	for _, condition := range after.Conditions {
		if old := meta.FindStatusCondition(before.Conditions, condition.Type); old == nil || old.Status != condition.Status {
			logger.Info("recorded a teardown step", "step", condition.Type, "status", condition.Status, "reason", condition.Reason)
		}
	}
	if before.Phase != after.Phase || before.Reason != after.Reason {
		logger.Info("changed the lab's phase or reason", "from", before.Phase, "to", after.Phase, "reason", after.Reason)
	}
}
