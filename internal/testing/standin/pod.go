package standin

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/labapi"
)

// Keys returns the identities, by role, in the Secret that a lab's pod mounts.
func Keys(ctx context.Context, reader client.Reader, pod *corev1.Pod) (map[string][]byte, error) {
	key := client.ObjectKey{Namespace: pod.Namespace}
	for _, volume := range pod.Spec.Volumes {
		if volume.Secret != nil {
			key.Name = volume.Secret.SecretName
		}
	}
	var secret corev1.Secret
	err := reader.Get(ctx, key, &secret)
	return secret.Data, err
}

// Serve answers the manager, and nobody else, with one of a lab's identities until the server is closed.
func Serve(ip string, port int, keys []byte, handler http.Handler) (*http.Server, error) {
	var identity labapi.Identity
	if err := json.Unmarshal(keys, &identity); err != nil {
		return nil, err
	}
	config, err := identity.TLS(labapi.RoleManager)
	if err != nil {
		return nil, err
	}
	listener, err := tls.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(port)), config)
	if err != nil {
		return nil, err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(listener) }()
	return server, nil
}

// Place gives a pod its address, and each of its containers the state.
func Place(pod *corev1.Pod, ip string, state corev1.ContainerState, imageID func(image string) string) {
	pod.Status.Phase, pod.Status.PodIP, pod.Status.PodIPs, pod.Status.ContainerStatuses = corev1.PodRunning, ip, nil, nil
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, ImageID: imageID(container.Image), State: state,
		})
	}
}

// Exit has a container exit with 0, if it runs.
func Exit(pod *corev1.Pod, container, reason string) {
	for i, status := range pod.Status.ContainerStatuses {
		if status.Name == container && status.State.Running != nil {
			pod.Status.ContainerStatuses[i].State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: reason}}
		}
	}
}
