// Package verdict says whether the API server would create a custom resource, with no cluster. It runs the server's
// own code in the server's order, as for a request with strict field validation, and needs nothing of the generator.
// Webhooks, admission policies and rules that compare with an earlier object are beyond it. Start at [New].
package verdict

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/crdspec"
)

// Kind judges the objects of one CustomResourceDefinition. It is safe for concurrent use.
type Kind struct {
	spec *crdspec.Spec
	// versions are compiled on first use, and are in the order of the spec's.
	versions []func() (*version, error)
}

// Verdict is the server's answer. It would create an object that has no Problems.
type Verdict struct {
	Problems []Problem
	// Warnings are a deprecated version, and numbers that only some versions of the server refuse.
	Warnings []Problem
}

// Problem is one reason for a refusal or a warning.
type Problem struct {
	// Path leads to the field, through keys and positions in lists. The last key may be one that the object lacks.
	Path []string
	// Message quotes no value of the object, unless one of the CRD's own rules has put it there.
	Message string
	// MayQuote marks a Message that such a rule has written.
	MayQuote bool
	// Suggestion is the key or the value that was probably meant.
	Suggestion string
}

// New reads a CustomResourceDefinition, v1 or v1beta1, from JSON.
func New(crd []byte) (*Kind, error) {
	spec, err := crdspec.Parse(crd)
	if err != nil {
		return nil, err
	}
	k := &Kind{spec: spec}
	for _, v := range spec.Versions {
		k.versions = append(k.versions, sync.OnceValues(func() (*version, error) { return compile(spec, v) }))
	}
	return k, nil
}

// Namespaced reports whether the kind's objects have namespaces.
func (k *Kind) Namespaced() bool { return k.spec.Namespaced }

// Check judges an object in JSON, of the Kind's group and kind. It reports more than the server, which stops at
// unknown fields. The error is for text that is no JSON object, and for a CRD that the server would not take.
func (k *Kind) Check(ctx context.Context, object []byte) (Verdict, error) {
	return k.judge(ctx, object, func(fields) gaps { return nil })
}

func (k *Kind) judge(ctx context.Context, object []byte, gapsOf func(fields) gaps) (verdict Verdict, err error) {
	defer func() {
		// The server's code trusts that the server has checked the CRD.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the API server would not take the CRD of %s: %v", k.spec.Kind, cause)
		}
	}()
	var content fields
	if err := kubejson.Unmarshal(object, &content); err != nil {
		return verdict, fmt.Errorf("a %s must be a JSON object: %w", k.spec.Kind, err)
	}
	apiVersion, _ := content["apiVersion"].(string)
	served := make([]string, len(k.versions))
	for i, v := range k.spec.Versions {
		served[i] = k.spec.Group + "/" + v.Name
	}
	i := slices.Index(served, apiVersion)
	if i < 0 {
		problem := Problem{Path: []string{"apiVersion"}, Message: fmt.Sprintf("%s is not served in this version, but in: %s", k.spec.Kind, strings.Join(served, ", "))}
		problem.Suggestion, _ = diag.Nearest(apiVersion, served)
		return Verdict{Problems: []Problem{problem}}, nil
	}
	v, err := k.versions[i]()
	if err != nil {
		return verdict, fmt.Errorf("the API server would not take the CRD of %s: %w", k.spec.Kind, err)
	}
	if verdict = v.check(ctx, content, gapsOf(content)); v.Deprecated != "" {
		verdict.Warnings = append(verdict.Warnings, Problem{Path: []string{"apiVersion"}, Message: v.Deprecated})
	}
	return verdict, ctx.Err()
}
