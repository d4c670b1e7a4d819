package verdict

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	openapi "k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/crd2sdk/crd2sdk/internal/crdspec"
)

// fields is an object in the form that the server's code takes.
type fields = map[string]any

// version is one compiled version of a kind. It follows the server's decoder and then its strategy for custom
// resources, whose packages are not imported because they bring in etcd's client and the whole HTTP stack.
type version struct {
	crdspec.Version
	spec       *crdspec.Spec
	structural *schema.Structural
	rules      *cel.Validator
	// openAPI holds a number to its format, such as int32, as Kubernetes 1.37 does. lenient does not, like 1.34.
	openAPI validation.SchemaValidator
	lenient func() validation.SchemaValidator
	quick   func() *quick
}

func compile(spec *crdspec.Spec, served crdspec.Version) (*version, error) {
	external, err := served.Schema()
	if err != nil {
		return nil, err
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &props, nil); err != nil {
		return nil, err
	}
	v := &version{Version: served, spec: spec}
	if v.structural, err = schema.NewStructural(&props); err != nil {
		return nil, err
	}
	if !spec.KeepsUnknown {
		if err := defaulting.PruneDefaults(v.structural); err != nil {
			return nil, err
		}
	}
	v.rules = cel.NewValidator(v.structural, true, celconfig.PerCallLimit)
	openAPI, converted, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return nil, err
	}
	v.openAPI, v.quick = openAPI, newQuick(*converted)
	v.lenient = sync.OnceValue(func() validation.SchemaValidator {
		var plain openapi.Schema
		// The same schema has just been converted without an error.
		_ = validation.ConvertJSONSchemaPropsWithPostProcess(&props, &plain, func(s *openapi.Schema) error {
			if s.Type.Contains("integer") || s.Type.Contains("number") {
				s.Format = ""
			}
			return validation.StripUnsupportedFormatsPostProcessorForVersion(environment.DefaultCompatibilityVersion())(s)
		})
		return validation.NewSchemaValidatorFromOpenAPI(&plain)
	})
	return v, nil
}

// check changes the object as the server would before it stores it.
func (v *version) check(ctx context.Context, object fields, open gaps) (verdict Verdict) {
	r := &report{object: object, schema: v.structural}
	errs := v.decodeMetadata(r)
	if !v.spec.KeepsUnknown {
		r.unknown(pruning.PruneWithOptions(object, v.structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}))
		defaulting.PruneNonNullableNullsWithoutDefaults(object, v.structural)
	}
	malformed, unknown := objectmeta.CoerceWithOptions(nil, object, v.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	r.unknown(unknown)
	defaulting.Default(object, v.structural)
	if v.Subresources.Status != nil {
		delete(object, "status")
	}

	if !v.quick().accepts(object) {
		refused := validation.ValidateCustomResource(nil, object, v.openAPI)
		for _, err := range refused {
			if rule, path, _ := strings.Cut(err.Detail, " in "); strings.HasPrefix(rule, outOfRange) && strings.Contains(rule, " with format ") {
				verdict.Warnings = append(verdict.Warnings, Problem{
					Path: steps(object, path), Message: strings.TrimPrefix(rule, outOfRange) + "; newer versions of Kubernetes refuse this value",
				})
			}
		}
		if len(verdict.Warnings) > 0 {
			refused = validation.ValidateCustomResource(nil, object, v.lenient())
		}
		errs = append(errs, refused...)
	}
	errs = append(errs, v.checkScale(object)...)
	if malformed != nil {
		errs = append(errs, malformed)
	} else {
		errs = append(errs, objectmeta.Validate(ctx, nil, object, v.structural, false)...)
	}
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, v.structural, object)...)
	if errs = open.certain(r, errs); !slices.ContainsFunc(errs, blocksRules) {
		errs = append(errs, open.checkRules(ctx, v.rules, v.structural, object, nil, nil)...)
	}
	r.add(errs)
	verdict.Problems = r.problems
	return verdict
}

// blocksRules reports whether an error leaves the object unfit for CEL rules, which the server then skips.
func blocksRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}

// checkScale checks the fields that the scale subresource stands on.
func (v *version) checkScale(object fields) (errs field.ErrorList) {
	scale := v.Subresources.Scale
	if scale == nil {
		return nil
	}
	keys := func(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
	for _, path := range []string{scale.SpecReplicasPath, scale.StatusReplicasPath} {
		if n, _, err := unstructured.NestedInt64(object, keys(path)...); err != nil || n < 0 || n > math.MaxInt32 {
			errs = append(errs, field.Invalid(field.NewPath(path), nil, "should be a non-negative integer of 32 bits"))
		}
	}
	if path := scale.LabelSelectorPath; path != nil {
		if _, _, err := unstructured.NestedString(object, keys(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), nil, "must be of type string"))
		}
	}
	return errs
}
