package flow_test

import (
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestRenamedConfigKeysAreReadAndWrittenUnderTheirOldNames(t *testing.T) {
	l := newLab(t)
	var sent any
	l.call = func(method string, params map[string]any) (any, error) {
		if method == "config.get" {
			return `{"hash":"h","configRevisionHash":"r","appliedConfigHash":"r","config":{"memory":{"search":{}},"agents":{"defaults":{"mediaModels":{"image":{"primary":"a/b"}}}}}}`, nil
		}
		sent = params["raw"]
		return `{"noop":true}`, nil
	}
	defaults := "(await readConfigSnapshot(env)).config.agents.defaults"
	equal(t, "the old name", l.got(t, expr(defaults+".imageGenerationModel")), `{"primary":"a/b"}`)
	equal(t, "the keys of a copy", l.got(t, expr("Object.keys(structuredClone("+defaults+"))")), `["mediaModels"]`)

	expect(t, l.run(t, expr("patchConfig({env, patch: {agents: {defaults: {imageGenerationModel: {primary: 'c/d'}, memorySearch: null}}}})")), verdict.Passed)
	equal[any](t, "the patch", sent, `{"agents":{"defaults":{"mediaModels":{"image":{"primary":"c/d"}}}},"memory":{"search":null}}`)
}

func TestAFailureForWantOfASourceTreeIsAnError(t *testing.T) {
	read := func(path string) string { return expr("fs.readFile(path.join(env.repoRoot, '" + path + "'))") }
	expect(t, newLab(t).run(t, read("dist/index.js")), verdict.Error, "needs a checkout with dist/index.js")
	expect(t, newLab(t).run(t, read("result.txt")), verdict.Failed, "ENOENT")
	expect(t, newLab(t).run(t, expr("fs.mkdir('out/deep', {recursive: true})"), read("out/result.txt")), verdict.Failed, "ENOENT")
}

func TestDoctorRepairsOnlyAStoppedGateway(t *testing.T) {
	for args, restarts := range map[string]int{
		"['doctor', '--fix']": 1,
		"['doctor']":          0,
		"['doctor', '--fix'], {env: {OPENCLAW_STATE_DIR: '/another'}}": 0,
	} {
		l := newLab(t)
		l.exec = func(openclaw.Command) openclaw.Exit { return openclaw.Exit{Stdout: []byte("done")} }
		equal(t, args, l.got(t, expr("runQaCli(env, "+args+")")), `"done"`)
		equal(t, "restarts of "+args, l.restarts, restarts)
	}
}
