//go:build e2e && full

package e2e

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func TestALabRunsAsAnyUserUnderAQuotaOnLimits(t *testing.T) {
	s := newSerialSpace(t)
	s.kubectl("create", "quota", "limits", "--hard=limits.cpu=4,limits.memory=8Gi")
	s.apply(suiteOf(`select: {ids: [dm-chat-baseline, lobster-invaders-build]}
patches:
  - target: {kind: Pod}
    patch: '{apiVersion: v1, kind: Pod, metadata: {name: any}, spec: {securityContext: {runAsUser: 1000670000, runAsGroup: 0}}}'`))
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhasePassed, "Passed", "2 of 2")
}

func TestAMissingVolumeAndAnUnknownSchedulerAreNamedInStatus(t *testing.T) {
	for spec, want := range map[string]string{
		"volumes: [{name: ca, configMap: {name: absent}}], containers: [{name: gateway, volumeMounts: [{name: ca, mountPath: /ca}]}]": `"absent" not found`,
		"schedulerName: nobody": "no scheduler named nobody",
	} {
		t.Run(want, func(t *testing.T) {
			s := newSerialSpace(t)
			s.apply(suiteOf("select: {ids: [dm-chat-baseline]}\npatches: [{patch: '{apiVersion: v1, kind: Pod, metadata: {name: gateway}, spec: {" + spec + "}}'}]"))
			s.await("the cause", func() bool {
				return strings.Contains(s.kubectl("get", "qasuite", "suite", "-o", "jsonpath={.status.conditions[0].message}"), want)
			})
		})
	}
}

func TestWhatsAppSendsEveryKindOfMediaFromAPod(t *testing.T) {
	s := newSerialSpace(t)
	s.apply(suiteOf("select: {ids: [whatsapp-outbound-media-matrix]}\ntransport: {driver: relay, channel: whatsapp}"))
	s.expect(s.finished("suite").RunStatus, v1alpha1.PhasePassed, "Passed")
}
