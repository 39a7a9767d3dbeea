package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/config"
)

// suiteRules is the QASuite CRD's schema, in the forms that the API server's own code checks with.
type suiteRules struct {
	structure *schema.Structural
	fields    validation.SchemaValidator
	cel       *cel.Validator
}

var loadSuiteRules = sync.OnceValues(func() (rules suiteRules, err error) {
	var crd apiextensionsv1.CustomResourceDefinition
	var properties apiextensions.JSONSchemaProps
	if err := yaml.Unmarshal(config.SuiteCRD, &crd); err != nil {
		return rules, err
	}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil); err != nil {
		return rules, err
	}
	if rules.structure, err = schema.NewStructural(&properties); err != nil {
		return rules, err
	}
	rules.cel = cel.NewValidator(rules.structure, true, celconfig.PerCallLimit)
	rules.fields, _, err = validation.NewSchemaValidator(&properties)
	return rules, err
})

// validateSuite refuses what an API server with the CRD would refuse, in the same words. It changes the suite.
func validateSuite(ctx context.Context, suite *unstructured.Unstructured) error {
	rules, err := loadSuiteRules()
	if err != nil {
		return fmt.Errorf("read the QASuite CRD: %w", err)
	}
	// A suite with no name gets one when it is run, and a status is never applied.
	if suite.GetName() == "" {
		suite.Object["metadata"] = map[string]any{"name": "unnamed"}
	}
	delete(suite.Object, "status")
	defaulting.PruneNonNullableNullsWithoutDefaults(suite.Object, rules.structure)
	defaulting.Default(suite.Object, rules.structure)
	problems := append(validation.ValidateCustomResource(nil, suite.Object, rules.fields), listtype.ValidateListSetsAndMaps(nil, rules.structure, suite.Object)...)
	if len(problems) == 0 {
		problems, _ = rules.cel.Validate(ctx, nil, rules.structure, suite.Object, nil, celconfig.RuntimeCELCostBudget)
	}
	return joinProblems(problems)
}

func joinProblems(problems field.ErrorList) (err error) {
	for _, problem := range problems {
		// A value may be long, or meant for a Secret.
		problem.BadValue = field.OmitValueType{}
		if strings.Contains(problem.Detail, "must be of type integer,string") {
			problem.Detail = `must be a whole number or a text; put a fraction in quotes, as in "1.5"`
		}
		err = errors.Join(err, problem)
	}
	return err
}
