//go:build e2e && full

package e2e

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	bucketKeyID  = "e2e-key-id"
	bucketSecret = "sesame-for-the-e2e-bucket"
)

// serveBucket runs SeaweedFS on the node's address, with the bucket "reports".
func (s *space) serveBucket() (endpoint string, read func(key string) ([]byte, error)) {
	t := s.t
	node := s.kubectl("get", "nodes", "-o", `jsonpath={.items[0].status.addresses[?(@.type=="InternalIP")].address}`)
	if probe, err := new(net.ListenConfig).Listen(t.Context(), "tcp", net.JoinHostPort(node, "0")); err != nil {
		t.Skip("the test does not run in the node's network: ", err)
	} else {
		_ = probe.Close()
	}
	dir := t.TempDir()
	identities := fmt.Appendf(nil, `{"identities": [{"name": "qa", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin"]}]}`, bucketKeyID, bucketSecret)
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), identities, 0o600); err != nil {
		t.Fatal(err)
	}
	server := exec.CommandContext(t.Context(), "weed", "server", "-dir=.", "-ip="+node, "-master.telemetry=false", "-master.volumeSizeLimitMB=64",
		"-volume.port=18080", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0")
	server.Dir = dir
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	endpoint = "http://" + net.JoinHostPort(node, "8333")
	api := s3.New(s3.Options{
		Region: "us-east-1", BaseEndpoint: &endpoint, UsePathStyle: true, Credentials: credentials.NewStaticCredentialsProvider(bucketKeyID, bucketSecret, ""),
	})
	s.await("the bucket", func() bool {
		_, err := api.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: aws.String("reports")})
		return err == nil
	})
	return endpoint, func(key string) ([]byte, error) {
		object, err := api.GetObject(t.Context(), &s3.GetObjectInput{Bucket: aws.String("reports"), Key: &key})
		if err != nil {
			return nil, err
		}
		defer object.Body.Close()
		return io.ReadAll(object.Body)
	}
}

func TestABucketOutlivesItsSuiteAndAWrongKeyShowsInStatus(t *testing.T) {
	s := newSpace(t)
	endpoint, read := s.serveBucket()
	run := func(secret string) v1alpha1.QASuiteStatus {
		s.apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {AWS_ACCESS_KEY_ID: %s, AWS_SECRET_ACCESS_KEY: %s}}", bucketKeyID, secret))
		// A Gateway that cannot start gives evidence and a verdict at once.
		s.apply(suiteOf("select: {ids: [dm-chat-baseline]}\ngateway: {installDir: /nowhere}\n" +
			"artifacts: {bucket: 's3://reports/qa?use_path_style=true&endpoint=" + endpoint + "', secretRef: {name: keys}}"))
		status := s.finished("suite")
		s.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonInstallDirInvalid)
		s.kubectl("delete", "qasuite/suite", "--cascade=foreground")
		s.expectNothingLeft()
		return status
	}

	stored := run(bucketSecret).Artifacts
	prefix, _, _ := strings.Cut(strings.TrimPrefix(stored.Bucket, "s3://reports/"), "?")
	for _, name := range []string{report.HTMLFile, report.JUnitFile, report.SummaryFile, "scenarios/dm-chat-baseline/attempt-1/result.json"} {
		if data, err := read(prefix + "/" + name); err != nil || stored.Error != "" || !strings.Contains(string(data), "/nowhere") {
			t.Errorf("%s in %+v: %v", name, stored, err)
		}
	}
	if refused := run("a-wrong-secret").Artifacts.Error; !strings.Contains(refused, "SignatureDoesNotMatch") || strings.Contains(refused, "a-wrong-secret") {
		t.Errorf("with a wrong key: %q", refused)
	}
}
