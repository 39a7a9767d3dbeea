package flow

import (
	"path/filepath"
	"strings"
)

func init() {
	register("Files",
		helper{name: "path", doc: "Node's `path`: `sep` and the functions below. Relative paths start at the checkout.",
			value: func(*session) any { return params{"sep": "/"} }},
		helper{name: "path.join", signature: "(...parts)", doc: "Joins and normalises.", fn: joinPath},
		helper{name: "path.normalize", signature: "(path)", doc: "Removes `.` and `..`.", fn: func(path required) string { return joinPath(path) }},
		helper{name: "path.resolve", signature: "(...parts)", doc: "An absolute path.", fn: (*session).resolveParts},
		helper{name: "path.dirname", signature: "(path)", doc: "All but the last part.",
			fn: func(path required) string { return filepath.Dir(filepath.Clean(string(path))) }},
		helper{name: "path.basename", signature: "(path, suffix?)", doc: "The last part.", fn: baseName},
		helper{name: "path.extname", signature: "(path)", doc: "The extension, with its dot.",
			fn: func(path required) string { return filepath.Ext(strings.TrimPrefix(baseName(path, ""), ".")) }},
		helper{name: "path.isAbsolute", signature: "(path)", doc: "Whether it starts with `/`.", fn: func(path required) bool { return filepath.IsAbs(string(path)) }},
		helper{name: "path.relative", signature: "(from, to)", doc: "The way from one path to another.", fn: (*session).relativePath},
	)
}

func joinPath(parts ...required) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, string(part))
		}
	}
	joined := strings.Join(kept, "/")
	clean := filepath.Clean(joined)
	if strings.HasSuffix(joined, "/") && clean != "/" {
		return clean + "/"
	}
	return clean
}

func (s *session) resolveParts(parts ...required) string {
	for i := len(parts) - 1; i > 0; i-- {
		if filepath.IsAbs(string(parts[i])) {
			return filepath.Clean(joinPath(parts[i:]...))
		}
	}
	return filepath.Clean(s.resolve(joinPath(parts...)))
}

func baseName(path required, suffix string) string {
	_, name := filepath.Split(strings.TrimRight(string(path), "/"))
	return strings.TrimSuffix(name, suffix)
}

func (s *session) relativePath(from, to required) (string, error) {
	path, err := filepath.Rel(s.resolveParts(from), s.resolveParts(to))
	if path == "." {
		return "", err
	}
	return path, err
}
