package bucket

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/report/artifact"
)

func TestUpload(t *testing.T) {
	keyID := rand.Text()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("AWS_PROFILE", "")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", keyID)
	t.Setenv("AWS_SECRET_ACCESS_KEY", rand.Text())
	stored := map[string]string{"/reports/qa/old.txt": "first"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case !strings.Contains(request.Header.Get("Authorization"), "/eu-west-1/s3/"):
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, "<Error><Code>AccessDenied</Code><Message>not for %s</Message></Error>", keyID)
		case request.Header.Get("X-Amz-Checksum-Crc32")+request.Header.Get("X-Amz-Trailer") != "":
			w.WriteHeader(http.StatusBadRequest) // As other stores than AWS do.
		case request.Method == http.MethodPut:
			data, _ := io.ReadAll(request.Body)
			stored[request.URL.Path] = string(data)
		case stored[request.URL.Path] == "":
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer server.Close()
	location := "s3://reports/qa?use_path_style=true&endpoint=" + server.URL
	files := artifact.Files{"old.txt": []byte("second"), "a/new.txt": []byte("new")}

	for _, c := range []struct {
		keep bool
		old  string
	}{{true, "first"}, {false, "second"}} {
		err := Upload(t.Context(), location+"&region=eu-west-1", artifact.Upload{Files: files, Keep: c.keep})
		if diff := cmp.Diff(map[string]string{"/reports/qa/old.txt": c.old, "/reports/qa/a/new.txt": "new"}, stored); err != nil || diff != "" {
			t.Errorf("keep=%t: %v (-want +got):\n%s", c.keep, err, diff)
		}
	}
	for options, want := range map[string]string{"&region=us-west-1": "AccessDenied", "&regoin=x": `no option "regoin"`} {
		err := Upload(t.Context(), location+options, artifact.Upload{Files: files})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), keyID) {
			t.Errorf("%s: got %v, want %q and no key", options, err, want)
		}
	}
}
