//go:build gateway && full

package builtin_test

import "testing"

func TestSlowerScenariosCatchTheirFaults(t *testing.T) { runFaults(t, false) }
