package install

import (
	"maps"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// arguments are what the program gave the component.
type arguments struct {
	ctx    *pulumi.Context
	values any
	// options has an input for each option that may be set. opaque says that they all came as one output.
	options map[string]any
	opaque  bool
}

func newArguments(ctx *pulumi.Context, values, helmOptions any) *arguments {
	a := &arguments{ctx: ctx, values: wire.Snapshot(values), options: map[string]any{}}
	if options, isMap := helmOptions.(map[string]any); isMap {
		a.options = options
		return a
	} else if output, isOutput := helmOptions.(pulumi.Output); isOutput {
		a.opaque = true
		a.spread(output)
	} else {
		for key, input := range wire.Props(ctx, helmOptions) {
			a.options[key] = input
		}
	}
	a.options["values"] = withNulls(untypedValues(wire.Snapshot(helmOptions)))
	return a
}

// spread makes an input of each field of the options' output.
func (a *arguments) spread(output pulumi.Output) {
	shape := output.ElementType()
	if shape.Kind() == reflect.Pointer {
		shape = shape.Elem()
	}
	for field := range shape.Fields() {
		key := field.Tag.Get("pulumi")
		a.options[key] = wire.Defer(a.ctx, func() (resource.PropertyValue, []pulumi.Resource, error) {
			whole, dependencies, err := wire.Resolve(a.ctx.Context(), output)
			value, set := wire.Reveal(whole), true
			if value.IsObject() {
				value, set = value.ObjectValue()[resource.PropertyKey(key)]
			}
			if set && whole.IsSecret() {
				value = resource.MakeSecret(value)
			}
			return value, dependencies, err
		})
	}
}

func untypedValues(helmOptions any) any {
	if output, isOutput := helmOptions.(pulumi.Output); isOutput {
		return output.ApplyT(untypedValues)
	}
	if options := reflect.Indirect(reflect.ValueOf(helmOptions)); options.IsValid() {
		return options.FieldByName("Values").Interface()
	}
	return nil
}

// withNulls makes each nil among untyped values a null, as it is in values that were read from YAML or JSON.
func withNulls(value any) any {
	switch v := reflect.ValueOf(value); value := value.(type) {
	case nil:
		return wire.Null
	case pulumi.Output:
		if slices.Contains([]reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[map[string]any](), reflect.TypeFor[[]any]()}, value.ElementType()) {
			return value.ApplyT(withNulls)
		}
	case pulumi.Map, map[string]any:
		entries := map[string]any{}
		for key, entry := range v.Seq2() {
			entries[key.String()] = withNulls(entry.Interface())
		}
		if !v.IsNil() {
			return entries
		}
	case pulumi.Array, []any:
		items := []any{}
		for _, item := range v.Seq2() {
			items = append(items, withNulls(item.Interface()))
		}
		if !v.IsNil() {
			return items
		}
	}
	return value
}

// unnamed reports whether it is certain already that the program does not name the release.
func (a *arguments) unnamed() bool { return !a.opaque && a.options["name"] == nil }

// inputs returns the inputs of the release. Each depends only on the resources that its own value came from.
func (a *arguments) inputs(surveyed func() (*chartSurvey, error)) pulumi.Map {
	keys := []string{"allowNullValues", "chart", "name", "namespace", "replace", "repositoryOpts", "resetValues", "skipCrds", "values", "version"}
	inputs := pulumi.Map{"compat": pulumi.String("true")}
	for _, key := range slices.AppendSeq(keys, maps.Keys(a.options)) {
		inputs[key] = wire.Defer(a.ctx, func() (value resource.PropertyValue, dependencies []pulumi.Resource, err error) {
			s, err := surveyed()
			if err != nil {
				return value, nil, err
			}
			// A null with no dependency is not sent.
			if value = s.inputs[resource.PropertyKey(key)]; value.IsNull() {
				return value, nil, nil
			}
			sources := []any{a.options[key]}
			if key == "values" {
				sources = append(sources, a.values)
			}
			_, dependencies, err = wire.Resolve(a.ctx.Context(), sources)
			return value, dependencies, err
		})
	}
	return inputs
}
