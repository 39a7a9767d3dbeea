package pods

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var (
	// A quota on limits, and a LimitRange whose default is below a request, refuse a container that has none.
	wantsLimits = regexp.MustCompile(`must specify limits\.(cpu|memory)|must be less than or equal to (cpu|memory) limit|No limit is specified`)
	// OpenShift gives each namespace a range of its own.
	wantsItsOwnUser = regexp.MustCompile(`(?s)security context constraint.*runAsUser`)
	aboutResources  = regexp.MustCompile(`must specify (limits|requests)\.|per (Container|Pod) is|\.resources\.`)
)

// Creator makes pods in whatever way their namespace admits them.
type Creator struct {
	Client client.Writer
	// PullSecrets are the names of the Secrets that every pod tries.
	PullSecrets []string
}

// Create tries a pod as it is, and then with what a refusal has asked for.
func (c Creator) Create(ctx context.Context, pod *corev1.Pod) error {
	for _, name := range c.PullSecrets {
		if secret := (corev1.LocalObjectReference{Name: name}); !slices.Contains(pod.Spec.ImagePullSecrets, secret) {
			pod.Spec.ImagePullSecrets = append(pod.Spec.ImagePullSecrets, secret)
		}
	}
	for {
		switch err := c.Client.Create(ctx, pod); {
		case err == nil:
			return nil
		case wantsLimits.MatchString(err.Error()) && addLimits(pod):
		case wantsItsOwnUser.MatchString(err.Error()) && pod.Spec.SecurityContext.RunAsUser != nil:
			pod.Spec.SecurityContext.RunAsUser, pod.Spec.SecurityContext.RunAsGroup = nil, nil
		case aboutResources.MatchString(err.Error()):
			return fmt.Errorf("%w; set spec.gateway.resources for the Gateway's container, and the resources of any other in spec.patches", err)
		default:
			return err
		}
	}
}

// addLimits gives each container the limits that it lacks, and says whether any did. They are a multiple of its requests.
func addLimits(pod *corev1.Pod) (added bool) {
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			resources := &containers[i].Resources
			if resources.Limits == nil {
				resources.Limits = corev1.ResourceList{}
			}
			cpu, memory := resources.Requests.Cpu().MilliValue(), resources.Requests.Memory().Value()
			for name, limit := range map[corev1.ResourceName]*resource.Quantity{
				corev1.ResourceCPU:    resource.NewMilliQuantity(max(cpu, min(3*cpu, 2000), 250), resource.DecimalSI),
				corev1.ResourceMemory: resource.NewQuantity(max(2*memory, 256<<20), resource.BinarySI),
			} {
				if _, has := resources.Limits[name]; !has {
					resources.Limits[name], added = *limit, true
				}
			}
		}
	}
	return added
}
