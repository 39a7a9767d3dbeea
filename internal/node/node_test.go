package node

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const supported = ">=24.16.0 <25 || >=26.1.0"

func writeNode(t *testing.T, dir, version string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\necho v"+version+" $0\n"), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// mirror serves those versions. The archive of 27.0.0 is damaged.
func mirror(t *testing.T, versions ...string) *httptest.Server {
	files := map[string][]byte{}
	for _, version := range versions {
		dir := t.TempDir()
		writeNode(t, filepath.Join(dir, "top", "bin"), version)
		archive, err := exec.CommandContext(t.Context(), "tar", "-czf", "-", "-C", dir, "top").Output()
		if err != nil {
			t.Fatal(err)
		}
		name := fmt.Sprintf("node-v%s-%s-%s.tar.gz", version, runtime.GOOS, strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
		files["/v"+version+"/SHASUMS256.txt"] = fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name)
		if version == "27.0.0" {
			archive = append(archive, 0)
		}
		files["/v"+version+"/"+name] = archive
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if files[r.URL.Path] == nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(files[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	t.Setenv(mirrorEnv, server.URL)
	return server
}

func TestFindTakesANodeThatFitsOrInstallsOne(t *testing.T) {
	for name, test := range map[string]struct{ onPath, inCache, engines, want string }{
		"the one on the PATH":          {onPath: "26.2.0", want: "v26.2.0"},
		"the cache's comes first":      {onPath: "26.2.0", inCache: "24.17.0", want: "v24.17.0"},
		"the cache's is too old":       {onPath: "26.2.0", inCache: "24.17.0", engines: ">=26", want: "v26.2.0"},
		"an old one":                   {onPath: "24.15.9", want: "v24.16.0"},
		"one between the ranges":       {onPath: "25.9.0", want: "v24.16.0"},
		"a release that needs a newer": {onPath: "24.16.0", engines: ">=26.3", want: "v26.3.0"},
		"a damaged download":           {onPath: "24.16.0", engines: "^27", want: "does not have its published checksum"},
		"one that is not published":    {onPath: "24.16.0", engines: ">=99", want: "404 Not Found"},
		"ranges that exclude":          {onPath: "24.16.0", engines: "22.x", want: "no Node is"},
	} {
		t.Run(name, func(t *testing.T) {
			server, bin, cache := mirror(t, "24.16.0", "26.3.0", "27.0.0"), t.TempDir(), t.TempDir()
			t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
			writeNode(t, bin, test.onPath)
			if test.inCache != "" {
				writeNode(t, filepath.Join(cache, "node", "bin"), test.inCache)
			}
			ranges := []string{supported}
			if test.engines != "" {
				ranges = append(ranges, test.engines)
			}
			found, err := Find(t.Context(), cache, io.Discard, ranges...)
			if found.Version != test.want && !strings.Contains(fmt.Sprint(err), test.want) || err != nil && test.want[0] == 'v' {
				t.Fatalf("got %v and %v, want %s", found, err, test.want)
			}
			server.Close()
			if again, _ := Find(t.Context(), cache, io.Discard, ranges...); again != found {
				t.Errorf("with no mirror it found %v, and before %v", again, found)
			}
		})
	}
}
