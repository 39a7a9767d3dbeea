// Package testcluster starts a real API server, etcd and controller manager on loopback, with clawqa's manifests
// applied and no node. The programs are those in $KUBEBUILDER_ASSETS.
package testcluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/kustomize/api/resource"

	"github.com/clawqa/clawqa/config"
)

// The names under which the API server knows its clients.
const (
	ManagerUser           = "system:serviceaccount:" + config.Namespace + ":" + config.Manager
	ControllerManagerUser = "system:kube-controller-manager"
)

// Options says what to start.
type Options struct {
	// Controllers are those of the controller manager.
	Controllers []string
	// APIServerFlags are added to envtest's, by name.
	APIServerFlags map[string]string
}

// Access is the way in for one user.
type Access struct {
	// Config has no rate limit.
	Config *rest.Config
	// Kubeconfig is a file's path, for other programs.
	Kubeconfig string
}

// Cluster runs until Stop.
type Cluster struct {
	Admin Access
	// Manager has only the rights that config/default gives the manager.
	Manager Access

	env         envtest.Environment
	dir         string
	controllers *exec.Cmd
}

// Start returns once the API server serves clawqa's kinds. The controllers may still be starting.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "clawqa-cluster")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir}
	if err := c.start(ctx, options); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, options Options) error {
	manifests, err := config.Install{Namespace: config.Namespace, Image: "example.test/clawqa:1"}.Render()
	if err != nil {
		return err
	}
	definitions, err := json.Marshal(slices.DeleteFunc(manifests.Resources(), func(r *resource.Resource) bool { return !isDefinition(r) }))
	if err = errors.Join(err, json.Unmarshal(definitions, &c.env.CRDs)); err != nil {
		return err
	}
	c.env.UseExistingCluster = new(false)
	flags := c.env.ControlPlane.GetAPIServer().Configure().Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	for name, value := range options.APIServerFlags {
		flags.Set(name, value)
	}
	if _, err := c.env.Start(); err != nil {
		return fmt.Errorf("start the API server (make's targets install it): %w", err)
	}

	var controllers Access
	if err := errors.Join(
		c.admit(&c.Admin, "admin", "system:masters"),
		c.admit(&c.Manager, ManagerUser, "system:serviceaccounts"),
		c.admit(&controllers, ControllerManagerUser, "system:masters"),
	); err != nil {
		return err
	}
	if err := c.install(ctx, slices.DeleteFunc(manifests.Resources(), isDefinition)); err != nil {
		return err
	}
	c.controllers = exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kube-controller-manager"),
		"--kubeconfig", controllers.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500",
		"--controllers="+strings.Join(options.Controllers, ","))
	return c.controllers.Start()
}

func isDefinition(r *resource.Resource) bool { return r.GetKind() == "CustomResourceDefinition" }

func (c *Cluster) admit(access *Access, name, group string) error {
	user, err := c.env.AddUser(envtest.User{Name: name, Groups: []string{group}}, &rest.Config{QPS: -1})
	if err != nil {
		return fmt.Errorf("add the user %s: %w", name, err)
	}
	*access = Access{Config: user.Config(), Kubeconfig: filepath.Join(c.dir, strings.ReplaceAll(name, ":", "-"))}
	data, err := user.KubeConfig()
	return errors.Join(err, os.WriteFile(access.Kubeconfig, data, 0o600))
}

func (c *Cluster) install(ctx context.Context, resources []*resource.Resource) error {
	admin, err := client.New(c.Admin.Config, client.Options{})
	if err != nil {
		return err
	}
	for _, r := range resources {
		object := &unstructured.Unstructured{}
		data, err := r.MarshalJSON()
		if err = errors.Join(err, object.UnmarshalJSON(data)); err == nil {
			err = admin.Create(ctx, object)
		}
		if err != nil {
			return fmt.Errorf("install %s: %w", r.CurId(), err)
		}
	}
	return nil
}

// Stop ends the programs and removes their state.
func (c *Cluster) Stop() {
	if c.controllers != nil && c.controllers.Process != nil {
		_ = c.controllers.Process.Kill()
		_ = c.controllers.Wait()
	}
	_ = c.env.Stop()
	_ = os.RemoveAll(c.dir)
}
