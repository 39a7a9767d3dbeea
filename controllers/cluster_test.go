//go:build envtest

package controllers_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"testing"

	"github.com/go-logr/logr"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/testcluster"
)

var (
	testCluster *testcluster.Cluster
	// admin is the tests' own client.
	admin client.WithWatch
	// managerConfig has only the rights that config/default gives the manager.
	managerConfig *rest.Config
	// kubeconfig is the path of the admin's, for other programs.
	kubeconfig string
)

func TestMain(m *testing.M) {
	if err := withCluster(m.Run); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// withCluster runs the tests against a real API server, etcd, garbage collector and namespace controller.
func withCluster(run func() int) error {
	var out io.Writer = &managerLog
	if os.Getenv("CLAWQA_TEST_LOG") != "" {
		out = io.MultiWriter(out, os.Stderr)
	}
	logger := logr.FromSlogHandler(slog.NewTextHandler(out, nil))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	if err := v1alpha1.AddToScheme(clientgoscheme.Scheme); err != nil {
		return err
	}
	cluster, err := testcluster.Start(context.Background(), testcluster.Options{Controllers: []string{"garbagecollector", "namespace", "resourcequota"}})
	if err != nil {
		return err
	}
	defer cluster.Stop()
	testCluster, kubeconfig = cluster, cluster.Admin.Kubeconfig
	if admin, err = client.NewWithWatch(cluster.Admin.Config, client.Options{}); err != nil {
		return err
	}
	managerConfig = rest.CopyConfig(cluster.Admin.Config)
	managerConfig.Impersonate.UserName = testcluster.ManagerUser
	if code := run(); code != 0 {
		return fmt.Errorf("the tests exited with %d", code)
	}
	return nil
}
