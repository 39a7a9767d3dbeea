package pods

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/transport"
)

// The init containers that take a lane's published plugins from the Gateway's image, and the rest from the plugins image.
const (
	bundledPlugins   = "bundled-plugins"
	publishedPlugins = "published-plugins"
)

// checkAdapter is the init container that compares an external adapter's image with its suite.
const checkAdapter = "check-adapter"

// transportFlag leaves out the endpoint, which only the runner needs.
func transportFlag(lab *v1alpha1.QALab) string {
	settings := lab.Spec.Transport
	return jsonFlag("--transport", v1alpha1.Transport{Driver: settings.Driver, Channel: settings.Channel, Adapter: settings.Adapter})
}

func jsonFlag(name string, value any) string {
	data, _ := json.Marshal(value) // The values hold only strings and booleans.
	return name + "=" + literal(string(data))
}

func addPublishedPlugins(pod *corev1.Pod, lab *v1alpha1.QALab, factory transport.Factory) {
	add := func(name, image string, command ...string) {
		step := container(pod, name, image, "10m", "32Mi", mount(volumeTools, toolsDir, false))
		step.Command = command
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, step)
	}
	images, plugins, adapterDir := lab.Spec.Images, jsonFlag("--plugins", factory.Published), factory.CompanionDir()
	add(bundledPlugins, images.Gateway, staged(initProgram), "stage-bundled", "--dir", toolsDir, plugins, "--install-dir", lab.Spec.Gateway.InstallDir)
	if adapterDir != "" {
		images.Plugins = factory.Companion.Image
		add(checkAdapter, images.Plugins, staged(labProgram), "check-adapter", transportFlag(lab))
	}
	// Our own image has no packages, which is an error only if the Gateway's has left one to find.
	add(publishedPlugins, cmp.Or(images.Plugins, images.Harness), staged(initProgram), "stage-published", "--dir", toolsDir, plugins, "--adapter-dir="+adapterDir)
}

// pluginMounts put a transport's plugins among the bundled ones, where the Gateway trusts them.
func pluginMounts(factory transport.Factory, installDir string) (mounts []corev1.VolumeMount) {
	ids := slices.Clone(factory.Embedded)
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
