// Package wire carries values between an SDK's types and the engine. [Resolve] and [Defer] send exactly what the
// program set, [Check] finds missing required fields, and [Bind] reads live objects back. The functions of
// output.go are the bodies of all generated Output methods, which keeps an SDK small and quick to compile.
package wire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// Null is an explicit null. A nil, by contrast, is left out.
var Null pulumi.Input = null{}

type null struct{}

func (null) ElementType() reflect.Type { return reflect.TypeFor[null]() }

// Exact is an input that has been resolved already, in another process.
type Exact struct {
	Value        resource.PropertyValue
	Dependencies []pulumi.Resource
}

// ElementType makes it an input.
func (Exact) ElementType() reflect.Type { return reflect.TypeFor[Exact]() }

// Resolve waits for every output in input, and returns its value and the resources that it depends on.
// Secrets and unknowns stay where they stand. What is unset or nil is left out, and zero values are kept.
func Resolve(ctx context.Context, input any) (resource.PropertyValue, []pulumi.Resource, error) {
	r := resolver{ctx: ctx}
	value, _ := r.value(reflect.ValueOf(input))
	return value, r.dependencies, r.err
}

type resolver struct {
	ctx          context.Context
	dependencies []pulumi.Resource
	err          error
}

func (r *resolver) value(v reflect.Value) (value resource.PropertyValue, set bool) {
	if isNil(v) || r.err != nil {
		return value, false
	}
	switch special := v.Interface().(type) {
	case null:
		return value, true
	case Exact:
		r.dependencies = append(r.dependencies, special.Dependencies...)
		return special.Value, true
	case pulumi.Output:
		return r.output(special)
	case pulumi.Asset:
		return resource.NewProperty(&asset.Asset{Path: special.Path(), Text: special.Text(), URI: special.URI()}), true
	case pulumi.Archive:
		return resource.NewProperty(&archive.Archive{Path: special.Path(), URI: special.URI(), Assets: special.Assets()}), true
	case pulumi.Resource:
		r.err = fmt.Errorf("resource %q is not a value; pass one of its outputs", special.PulumiResourceName())
		return value, false
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		return r.value(v.Elem())
	case kind == reflect.String:
		return resource.NewProperty(v.String()), true
	case kind == reflect.Bool:
		return resource.NewProperty(v.Bool()), true
	case v.CanInt() && (v.Int() > maxExact || v.Int() < -maxExact), v.CanUint() && v.Uint() > maxExact:
		r.err = errInexact
		return value, false
	case v.CanInt() || v.CanUint() || v.CanFloat():
		return resource.NewProperty(v.Convert(reflect.TypeFor[float64]()).Float()), true
	case kind == reflect.Slice || kind == reflect.Array:
		items := make([]resource.PropertyValue, 0, v.Len())
		for _, item := range v.Seq2() {
			if item, set := r.value(item); set {
				items = append(items, item)
			}
		}
		return resource.NewProperty(items), true
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		object := resource.PropertyMap{}
		for key, item := range v.Seq2() {
			r.set(object, key.String(), item)
		}
		return resource.NewProperty(object), true
	case kind == reflect.Struct:
		return r.object(v), true
	}
	r.err = fmt.Errorf("a value of type %s cannot be sent", v.Type())
	return value, false
}

func (r *resolver) set(object resource.PropertyMap, key string, v reflect.Value) {
	failed := r.err != nil
	if value, set := r.value(v); set {
		object[resource.PropertyKey(key)] = value
	}
	if !failed && errors.Is(r.err, errInexact) {
		r.err = fmt.Errorf("%s: %w", key, r.err)
	}
}

// errInexact leaves the number out, because it may be a secret.
var errInexact = errors.New("the integer is beyond ±2^53, and Pulumi would round it; give it as text if the field takes that")

const maxExact = 1 << 53

func (r *resolver) object(v reflect.Value) resource.PropertyValue {
	object := resource.PropertyMap{}
	for field := range fields(v) {
		r.set(object, field.name, field.value)
	}
	if other, set := r.value(otherFields(v)); set {
		return Merge(resource.NewProperty(object), other)
	}
	return resource.NewProperty(object)
}

func (r *resolver) output(output pulumi.Output) (value resource.PropertyValue, set bool) {
	result, err := internals.UnsafeAwaitOutput(r.ctx, output)
	if err != nil {
		r.err = err
		return value, false
	}
	r.dependencies = append(r.dependencies, result.Dependencies...)
	if result.Known {
		value, set = r.value(reflect.ValueOf(result.Value))
	} else {
		value, set = resource.MakeComputed(resource.NewProperty("")), true
	}
	if set && result.Secret && !value.IsSecret() {
		value = resource.MakeSecret(value)
	}
	return value, set
}

// Merge lays over on top of base: objects merge key by key, and anything else in over wins.
// An object merged with an unknown is unknown, and with a secret object it is secret.
func Merge(base, over resource.PropertyValue) resource.PropertyValue {
	plainBase, plainOver := Reveal(base), Reveal(over)
	var merged resource.PropertyValue
	switch {
	case plainBase.IsComputed() && plainOver.IsObject():
		merged = plainBase
	case plainBase.IsObject() && plainOver.IsObject():
		object := make(resource.PropertyMap, len(plainBase.ObjectValue()))
		maps.Copy(object, plainBase.ObjectValue())
		for key, value := range plainOver.ObjectValue() {
			object[key] = Merge(object[key], value)
		}
		merged = resource.NewProperty(object)
	default:
		return over
	}
	if base.IsSecret() || over.IsSecret() {
		return resource.MakeSecret(merged)
	}
	return merged
}

// Reveal returns a value less its secrecy.
func Reveal(v resource.PropertyValue) resource.PropertyValue {
	for v.IsSecret() {
		v = v.SecretValue().Element
	}
	return v
}
