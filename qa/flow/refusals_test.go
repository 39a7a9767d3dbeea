package flow_test

import (
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestARefusalCanBeCaughtAndIsOtherwiseAnError(t *testing.T) {
	for source, want := range map[string]string{
		"patchConfig({env, patch: {typo: 1}})":                           "invalid config",
		"readSkillStatus(env, 'typo')":                                   "unknown agent",
		"fs.writeFile(path.join(env.gateway.workspaceDir, 'no/a'), 'x')": "ENOENT",
	} {
		t.Run(source, func(t *testing.T) {
			l := newLab(t)
			l.call = func(method string, _ map[string]any) (any, error) {
				if method == "config.get" {
					return `{"hash":"h","config":{}}`, nil
				}
				return nil, &rpc.Error{Code: "INVALID_REQUEST", Message: want}
			}
			expect(t, l.run(t, expr(source)), verdict.Error, want)
			equal(t, "caught", l.got(t, expr(source+".catch(e => e.message.includes('"+want+"'))")), "true")
		})
	}
}
