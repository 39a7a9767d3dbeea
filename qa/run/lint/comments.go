package lint

import (
	"regexp"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

var closeComment = regexp.MustCompile(`\S +#[^\s#]`)

// checkComments looks for a text such as `ticket #12`, of which YAML keeps only the first word.
func (c *checker) checkComments() {
	if !closeComment.MatchString(c.scenario.Text) {
		return
	}
	if document, err := yamldoc.Parse([]byte(c.scenario.Text)); err == nil {
		c.checkCutOff(document.Root)
	}
}

func (c *checker) checkCutOff(node *yamldoc.Node) {
	if node == nil {
		return
	}
	if node.CutOff != "" {
		c.reportf(Warning, place{line: node.Line}, "%.60q is a comment; put the text in quotes if it is part of it", node.CutOff)
	}
	for _, item := range node.Items {
		c.checkCutOff(item)
	}
	for _, field := range node.Fields {
		c.checkCutOff(field.Value)
	}
}
