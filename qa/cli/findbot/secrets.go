package findbot

import (
	"path/filepath"

	"github.com/joho/godotenv"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw"
)

// Secrets returns those of the config and the .env in a state directory, as far as they can be read.
func Secrets(stateDir string) (secrets []string) {
	var collect func(name string, value any)
	collect = func(name string, value any) {
		switch value := value.(type) {
		case string:
			secrets = append(secrets, redact.SecretsIn(name, value)...)
		case []any:
			for _, item := range value {
				collect(name, item)
			}
		case map[string]any:
			for key, field := range value {
				collect(key, field)
			}
		}
	}
	files, _ := ReadConfig(filepath.Join(stateDir, openclaw.ConfigFile))
	config, _ := parse(files)
	collect("", config.Settings)
	variables, _ := godotenv.Read(filepath.Join(stateDir, ".env"))
	for name, value := range variables {
		collect(name, value)
	}
	return secrets
}
