package pods

import (
	"cmp"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/transport"
)

// The init containers that take a lane's published plugins from the Gateway's image, and the rest from the plugins image.
const (
	bundledPlugins   = "bundled-plugins"
	publishedPlugins = "published-plugins"
)

func laneFlags(lab *v1alpha1.QALab, lane prepare.Lane) []string {
	flags := []string{"--driver", lane.Driver, "--channel", lane.Channel}
	if adapter := lab.Spec.Transport.Adapter; adapter != nil {
		flags = append(flags, "--adapter-image", adapter.Image, "--adapter-credential-kind="+adapter.CredentialKind, fmt.Sprint("--adapter-isolated=", adapter.Isolated))
	}
	return flags
}

func addPublishedPlugins(pod *corev1.Pod, lab *v1alpha1.QALab, lane prepare.Lane) {
	add := func(name, image string, args ...string) {
		staging := container(pod, name, image, "10m", "32Mi", mount(volumeTools, toolsDir, false))
		staging.Command = append(append([]string{stagedBinary, "stage", "--dir", toolsDir}, args...), laneFlags(lab, lane)...)
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, staging)
	}
	images := lab.Spec.Images
	add(bundledPlugins, images.Gateway, "bundled", "--install-dir", lab.Spec.Gateway.InstallDir)
	// Our own image has no packages, which is an error only if the Gateway's has left one to find.
	if own := lane.Transport.Companion; own != nil && own.Image != "" {
		images.Plugins = own.Image
	}
	add(publishedPlugins, cmp.Or(images.Plugins, images.Harness), "published")
}

// pluginMounts put a transport's plugins among the bundled ones, where the Gateway trusts them.
func pluginMounts(factory transport.Factory, installDir string) (mounts []corev1.VolumeMount) {
	ids := factory.Embedded()
	for _, plugin := range factory.Published {
		ids = append(ids, plugin.ID)
	}
	for _, id := range ids {
		// The Gateway refuses a plugin directory that is world-writable, as a volume's root is.
		plugin := mount(volumeTools, path.Join(installDir, openclaw.PluginsDir, id), true)
		plugin.SubPath = "plugins/" + id
		mounts = append(mounts, plugin)
	}
	return mounts
}
