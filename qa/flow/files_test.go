package flow_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/verdict"
)

const inWorkspace = `{set: w, value: {lambda: {params: [name], expr: "path.join(env.gateway.workspaceDir, name)"}}}`

func TestFilesBehaveAsNodes(t *testing.T) {
	for source, want := range map[string]string{
		"(await fs.writeFile(w('a'), 'é', 'utf8'), await fs.appendFile(w('a'), '!'), fs.readFile(w('a'), 'utf8'))":                               `"é!"`,
		"(await fs.writeFile(w('a'), Buffer.from('/wA=', 'base64')), (await fs.readFile(w('a'))).toString('hex'))":                               `"ff00"`,
		"(await fs.writeFile(w('a'), ''), (await fs.stat(w('a'))).size)":                                                                         `0`,
		"fs.readFile(w('none')).catch(e => e.code)":                                                                                              `"ENOENT"`,
		"(await fs.mkdir(w('d/e'), {recursive: true}), fs.readdir(w('.'), {recursive: true}))":                                                   `["d","repo","d/e"]`,
		"(await fs.readdir(w('.'), {withFileTypes: true})).map(e => [e.name, e.isSymbolicLink()])":                                               `[["repo",true]]`,
		"(await fs.mkdir(w('d')), await fs.rm(w('d'), {recursive: true}), await fs.rm(w('d'), {force: true}), fs.rm(w('d')).catch(e => e.code))": `"ENOENT"`,
		"(await fs.writeFile(w('a'), 'x'), await fs.utimes(w('a'), 1, new Date(5000)), (await fs.stat(w('a'))).mtimeMs)":                         `5000`,
		"fs.readFile(w('repo/README'), 'utf8')":                                                                                                  `"checkout"`,
		"(await fs.rm(w('repo'), {recursive: true}), fs.readdir(env.repoRoot))":                                                                  `["README"]`,
		"(m => [m.existsSync(w('none')), m.readFileSync('README', 'utf8')])(await qaImport('node:fs'))":                                          `[false,"checkout"]`,
		"[path.join('a', '../b/'), path.dirname('/a/b'), path.basename('/a/b.c', '.c'), path.relative('/a', '/b'), path.extname('.rc')]":         `["b/","/a","b","../b",""]`,
	} {
		t.Run(source, func(t *testing.T) {
			l := newLab(t)
			must(t, os.WriteFile(filepath.Join(l.dirs.Repo, "README"), []byte("checkout"), 0o600))
			equal(t, "got", l.got(t, inWorkspace, expr(source)), want)
		})
	}
}

func TestPlantedFilesNeitherHangNorLeak(t *testing.T) {
	l := newLab(t)
	outside := filepath.Join(t.TempDir(), "key")
	must(t, os.WriteFile(outside, []byte("private"), 0o600))
	workspace := l.Info().WorkspaceDir
	relative, err := filepath.Rel(workspace, outside)
	must(t, err)
	database := filepath.Join(l.Info().StateDir, "state", "openclaw.sqlite")
	sessions := filepath.Join(l.Info().StateDir, "agents", "qa", "agent", "openclaw-agent.sqlite")
	for _, err := range []error{
		os.Symlink(outside, filepath.Join(workspace, "absolute")),
		os.Symlink(relative, filepath.Join(workspace, "relative")),
		os.Symlink(filepath.Dir(outside), filepath.Join(workspace, "dir")),
		syscall.Mkfifo(filepath.Join(workspace, "fifo"), 0o600),
		os.WriteFile(filepath.Join(workspace, "huge"), nil, 0o600),
		os.Truncate(filepath.Join(workspace, "huge"), safefs.MaxRootsFile+1),
		os.MkdirAll(filepath.Dir(database), 0o700),
		os.WriteFile(database, nil, 0o600),
		syscall.Mkfifo(database+"-wal", 0o600),
		os.MkdirAll(filepath.Dir(sessions), 0o700),
		os.Symlink(outside, sessions),
	} {
		must(t, err)
	}
	for source, want := range map[string]string{
		"fs.readFile(w('absolute'))":             "escapes",
		"fs.readFile(w('relative'))":             "escapes",
		"fs.writeFile(w('absolute'), 'x')":       "escapes",
		"fs.rm(w('dir/key'))":                    "escapes",
		"fs.readFile('" + outside + "')":         "outside the state",
		"fs.readFile(w('fifo'))":                 "not a regular file",
		"fs.readFile(w('huge'))":                 "over the limit",
		"fs.rm(undefined, {recursive: true})":    "outside the state",
		"inspectQaExecutionIdentityStorage(env)": "not a regular file",
		"readRawQaSessionStore(env)":             "not a regular file",
	} {
		t.Run(source, func(t *testing.T) { expect(t, l.run(t, inWorkspace, expr(source)), verdict.Error, want) })
	}
	codes := l.got(t, inWorkspace, expr("Promise.all([fs.writeFile(w('fifo'), 'x'), fs.readdir(w('fifo'))].map(p => p.catch(e => e.code)))"))
	equal(t, "the errors of a FIFO", codes, `["ENXIO","ENOTDIR"]`)
	kept, err := os.ReadFile(outside)
	must(t, err)
	equal(t, "the file outside", string(kept), "private")
}
