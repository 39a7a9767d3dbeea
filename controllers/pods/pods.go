// Package pods builds the objects of a lab, guards them against patches, and reads what the kubelet says of them.
package pods

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// The pods of a lab, by the names that patches know them by. Each has a container of the same name.
const (
	Gateway  = "gateway"
	Provider = "provider"
	Server   = v1alpha1.PodServer
	Checkout = "checkout"
)

// The other containers of the Gateway pod.
const (
	Runner  = "runner"
	staging = "stage"
	browser = "browser"
)

const (
	// Port is where the runner and the lab's other pods listen.
	Port = 8443
	// GraceSeconds gives a runner that is told to stop the time for its own teardown.
	GraceSeconds = 60

	// userID is that of the official Gateway image. The runner needs the same, because the state is mode 0700.
	userID = 1000

	volumeTools    = "clawqa-tools"
	volumeState    = "clawqa-state"
	volumePrivate  = "clawqa-private"
	volumeIdentity = "clawqa-identity"

	labDir       = "/lab"
	toolsDir     = labDir + "/tools"
	stateDir     = labDir + "/state"
	privateDir   = labDir + "/private"
	identityDir  = labDir + "/identity"
	identityFile = "identity.json"
	socketPath   = stateDir + "/supervisor.sock"
)

// The programs in clawqa's image.
const (
	initProgram = "/clawqa-init"
	labProgram  = "/clawqa-lab"
	// fullProgram has the commands that need a git or an S3 client.
	fullProgram = "/clawqa"
)

// staged returns where a container of another image finds the copy of a program.
func staged(program string) string { return toolsDir + "/bin" + program }

// Parts lists the pods that a lab can have.
func Parts() []string { return []string{Gateway, Provider, Server, Checkout} }

// Name returns the name of one of a lab's pods.
func Name(lab, part string) string { return lab + "-" + part }

// Build returns a lab's pods by part, patched and checked.
func Build(lab *v1alpha1.QALab) (map[string]*corev1.Pod, error) {
	lane, err := prepare.LaneOf(lab.Spec.LabSettings)
	if err != nil {
		return nil, err
	}
	var setup catalog.Setup
	if err := json.Unmarshal([]byte(lab.Spec.Setup), &setup); err != nil {
		return nil, fmt.Errorf("spec.setup: %w", err)
	}
	// A suite's patches go to all of its labs, so they must find every pod that they may name.
	pods := map[string]*corev1.Pod{
		Gateway: gatewayPod(lab, lane, setup), Provider: providerPod(lab, lane), Server: serverPod(lab, lane),
		Checkout: checkoutPod(lab, *cmp.Or(setup.Checkout, &catalog.Checkout{})),
	}
	if setup.OwnState && lab.Spec.Rehearsal != nil {
		pods[Checkout] = statePod(lab, *cmp.Or(lab.Spec.Rehearsal.StateFrom, &v1alpha1.StateSource{}))
	}
	for _, pod := range pods {
		setPullPolicies(pod)
		addWayOut(pod, lab.Spec.Pod)
	}
	if pods, err = patched(pods, lab.Spec.Patches); err != nil {
		return nil, err
	}
	if lab.Spec.Rehearsal != nil {
		addBaseline(pods[Gateway], lab, lane)
	}
	parts := PartsOf(lab)
	maps.DeleteFunc(pods, func(part string, _ *corev1.Pod) bool { return !slices.Contains(parts, part) })
	for part, pod := range pods {
		pod.Name = Name(lab.Name, part)
	}
	return pods, nil
}

// Check returns the error that Build would give for a lab with these settings.
func Check(settings v1alpha1.LabSettings, images v1alpha1.Images, setup string) error {
	_, err := Build(&v1alpha1.QALab{
		ObjectMeta: metav1.ObjectMeta{Name: "lab"},
		Spec:       v1alpha1.QALabSpec{LabSettings: settings, Images: images, Setup: setup},
	})
	return err
}

// CheckAll is Check for the labs of all the entries.
func CheckAll(settings v1alpha1.LabSettings, images v1alpha1.Images, entries []prepare.Entry) error {
	// Set-ups whose pods have the same containers and mounts need one check.
	checked := map[[3]bool]bool{}
	for _, entry := range entries {
		setup := needs.Setup(entry.Scenario)
		if shape := [3]bool{setup.Browser, setup.Tests, setup.Checkout != nil}; !checked[shape] {
			checked[shape] = true
			if err := Check(settings, images, entry.Setup); err != nil {
				return err
			}
		}
	}
	return nil
}

func gatewayPod(lab *v1alpha1.QALab, lane prepare.Lane, setup catalog.Setup) *corev1.Pod {
	pod := basePod(lab, Gateway, labapi.RoleRunner)
	pod.Finalizers = []string{v1alpha1.FinalizerStopProof}
	pod.Annotations["kubectl.kubernetes.io/default-container"] = Runner
	pod.Spec.Volumes = append(pod.Spec.Volumes, emptyDir(volumeState), emptyDir(volumePrivate))
	images, settings := lab.Spec.Images, lab.Spec.Gateway

	programs := []string{initProgram}
	if CanKeep(lab) || lane.Transport.CompanionDir() != "" {
		programs = append(programs, labProgram)
	}
	addStage(pod, lab, append(programs, transportFlag(lab))...)

	gateway := container(pod, Gateway, images.Gateway, "500m", "1536Mi", mount(volumeTools, toolsDir, true), mount(volumeState, stateDir, false))
	gateway.Command = supervise(socketPath, settings.InstallDir)
	if setup.Tests {
		gateway = testContainer(gateway, lab.Spec.Tests)
	} else {
		gateway = gatewayContainer(gateway, settings, lane)
		makeTmpPrivate(pod, &gateway)
	}

	runner := container(pod, Runner, images.Harness, "20m", "80Mi",
		mount(volumeState, stateDir, false), mount(volumePrivate, privateDir, false), mount(volumeIdentity, identityDir, true))
	runner.Command = append(serve(labProgram, "runner"), "--state-dir", stateDir, "--private-dir", privateDir, "--socket", socketPath)
	mountModelKeys(pod, &runner, lab, lane)
	// Flows are code, and one that allocates without end must not take the node with it.
	runner.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}

	var extra []corev1.Container
	if setup.Browser {
		runner.Command = append(runner.Command, "--browser-cdp", "http://127.0.0.1:9222")
		extra = append(extra, container(pod, browser, images.Browser, "100m", "512Mi"))
	}
	pod.Spec.Containers = append([]corev1.Container{gateway, runner}, extra...)
	if !setup.Tests && len(lane.Transport.Published) > 0 {
		addPublishedPlugins(pod, lab, lane.Transport)
	}
	if !setup.Tests && lane.Transport.Companion != nil {
		addCompanion(pod, lab, lane.Transport)
	}
	if CanKeep(lab) {
		addKeeper(pod, lab)
	}
	return pod
}

func gatewayContainer(gateway corev1.Container, settings v1alpha1.Gateway, lane prepare.Lane) corev1.Container {
	gateway.VolumeMounts = append(gateway.VolumeMounts, pluginMounts(lane.Transport, settings.InstallDir)...)
	// A pod starts with no compile cache, and would spend seconds of its teardown writing one that nobody reads.
	gateway.Env = []corev1.EnvVar{{Name: "NODE_DISABLE_COMPILE_CACHE", Value: "1"}}
	for _, variable := range settings.Env {
		gateway.Env = append(gateway.Env, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
	}
	if settings.Resources != (v1alpha1.Resources{}) {
		gateway.Resources = convert[corev1.ResourceRequirements](settings.Resources)
	}
	return gateway
}

// makeTmpPrivate puts a container's /tmp in a directory of its volume. The volume's root is writable by all with no
// sticky bit, and the Gateway refuses to work below such a directory.
func makeTmpPrivate(pod *corev1.Pod, c *corev1.Container) {
	tmp := &c.VolumeMounts[slices.IndexFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == "/tmp" })]
	tmp.SubPath = "private"
	stage, at := find(pod.Spec.InitContainers, staging), labDir+"/tmp/"+c.Name
	stage.VolumeMounts, stage.Command = append(stage.VolumeMounts, mount(tmp.Name, at, false)), append(stage.Command, "--make="+at+"/"+tmp.SubPath)
}

func supervise(socket, installDir string) []string {
	return []string{staged(initProgram), "supervise", "--socket", socket, "--install-dir", installDir}
}

func serve(program, command string) []string {
	return []string{program, command, "--listen", ":" + strconv.Itoa(Port), "--identity", identityDir + "/" + identityFile}
}

// basePod has the part's name until the patches are applied.
func basePod(lab *v1alpha1.QALab, part string, role labapi.Role) *corev1.Pod {
	settings := lab.Spec.Pod
	meta := childMeta(lab, part)
	meta.Labels[v1alpha1.LabelPod] = part
	meta.Labels = merged(outOfMeshLabels, settings.Labels, meta.Labels)
	meta.Annotations = merged(outOfMeshAnnotations, settings.Annotations)
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: meta,
		Spec: corev1.PodSpec{
			RestartPolicy:                 corev1.RestartPolicyNever,
			AutomountServiceAccountToken:  new(false),
			EnableServiceLinks:            new(false),
			TerminationGracePeriodSeconds: new(int64(GraceSeconds)),
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(userID)), RunAsGroup: new(int64(userID)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			ImagePullSecrets:  convert[[]corev1.LocalObjectReference](settings.ImagePullSecrets),
			NodeSelector:      settings.NodeSelector,
			Tolerations:       convert[[]corev1.Toleration](settings.Tolerations),
			PriorityClassName: settings.PriorityClassName,
			Volumes:           []corev1.Volume{identityVolume(lab, volumeIdentity, role)},
		},
	}
}

func identityVolume(lab *v1alpha1.QALab, name string, role labapi.Role) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: lab.Name + sharedSuffix,
		Items:      []corev1.KeyToPath{{Key: string(role), Path: identityFile}},
	}}}
}

// container also adds the volume for the container's own /tmp to the pod.
func container(pod *corev1.Pod, name, image, cpu, memory string, mounts ...corev1.VolumeMount) corev1.Container {
	tmp := "clawqa-tmp-" + name
	pod.Spec.Volumes = append(pod.Spec.Volumes, emptyDir(tmp))
	return corev1.Container{
		Name:         name,
		Image:        image,
		VolumeMounts: append(mounts, mount(tmp, "/tmp", false)),
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory),
		}},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

func emptyDir(name string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}
}

func mount(volume, at string, readOnly bool) corev1.VolumeMount {
	return corev1.VolumeMount{Name: volume, MountPath: at, ReadOnly: readOnly}
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

// convert copies between types with the same JSON. The API repeats Kubernetes' shapes to stay light to import.
func convert[To any](from any) (to To) {
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &to)
	}
	if err != nil {
		panic(fmt.Sprintf("%T does not have the shape of %T: %v", from, to, err))
	}
	return to
}
