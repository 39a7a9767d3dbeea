// Command apilint runs kube-api-linter on the API types of the repository in the directory that it is given.
// It is a module of its own, which keeps the linter out of clawqa's dependencies and needs no custom golangci-lint.
package main

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/kube-api-linter/pkg/plugin/base"
	_ "sigs.k8s.io/kube-api-linter/pkg/registration"
	"sigs.k8s.io/yaml"
)

var (
	//go:embed settings.yaml
	settings []byte
	//go:embed released.txt
	released string
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: apilint REPOSITORY")
	}
	var config any
	check(yaml.Unmarshal(settings, &config))
	plugin, err := base.New(config)
	check(err)
	analyzers, err := plugin.BuildAnalyzers()
	check(err)
	api, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: os.Args[1]}, "./api/...")
	check(err)
	if len(api) == 0 || packages.PrintErrors(api) > 0 {
		log.Fatal("cannot load the packages in api")
	}
	graph, err := checker.Analyze(analyzers, api, nil)
	check(err)

	exempt, findings := map[string][]string{}, 0
	for line := range strings.Lines(released) {
		name, linters, _ := strings.Cut(line, " ")
		exempt[name] = strings.Fields(linters)
	}
	for _, action := range graph.Roots {
		check(action.Err)
		for _, finding := range action.Diagnostics {
			if name := nameAt(action.Package, finding.Pos); !slices.Contains(exempt[name], action.Analyzer.Name) {
				fmt.Printf("%s: %s (%s %s)\n", action.Package.Fset.Position(finding.Pos), finding.Message, name, action.Analyzer.Name)
				findings++
			}
		}
	}
	if findings > 0 {
		log.Fatalf("kube-api-linter has %d findings", findings)
	}
}

// nameAt returns Type.Field, or Type, for the declaration at a position.
func nameAt(api *packages.Package, at token.Pos) (name string) {
	for _, file := range api.Syntax {
		for node := range ast.Preorder(file) {
			if at < node.Pos() || at >= node.End() {
				continue
			}
			switch node := node.(type) {
			case *ast.TypeSpec:
				name = node.Name.Name
			case *ast.Field:
				if len(node.Names) > 0 {
					return name + "." + node.Names[0].Name
				}
				return name + "." + types.ExprString(node.Type)
			}
		}
	}
	return name
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
