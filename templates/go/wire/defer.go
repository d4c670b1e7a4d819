package wire

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Defer runs compute in the background, and returns an input that sends exactly its value, nulls included.
func Defer(ctx *pulumi.Context, compute func() (resource.PropertyValue, []pulumi.Resource, error)) pulumi.Output {
	output, resolve, reject := ctx.NewOutput()
	go func() {
		value, dependencies, err := compute()
		if err != nil {
			reject(err)
			return
		}
		resolve(pulumi.OutputWithDependencies(ctx.Context(), resolved(sendable(value)), dependencies...))
	}()
	return output
}

// Props returns one deferred input for each top-level field that args, a struct or a pointer to one, sets.
// Its OtherFields must be a pulumi.Map, because the engine needs the keys at once.
func Props(ctx *pulumi.Context, args any) pulumi.Map {
	v := concrete(reflect.ValueOf(args))
	props := pulumi.Map{}
	if !v.IsValid() {
		return props
	}
	layers := map[string][]any{}
	for field := range fields(v) {
		if !isNil(field.value) {
			layers[field.name] = append(layers[field.name], field.value.Interface())
		}
	}
	if other := otherFields(v); !isNil(other) {
		for name, input := range other.Interface().(pulumi.Map) {
			if input != nil {
				layers[name] = append(layers[name], input)
			}
		}
	}
	for name, inputs := range layers {
		// The walk is deferred, so it takes a copy: the program may reuse its arguments for the next resource.
		inputs := Snapshot(inputs)
		props[name] = Defer(ctx, func() (merged resource.PropertyValue, dependencies []pulumi.Resource, err error) {
			list, dependencies, err := Resolve(ctx.Context(), inputs)
			if errors.Is(err, errInexact) {
				err = fmt.Errorf("%s: %w", name, err)
			}
			if err != nil {
				return merged, nil, err
			}
			for _, layer := range list.ArrayValue() {
				merged = Merge(merged, layer)
			}
			return merged, dependencies, nil
		})
	}
	return props
}

// Snapshot copies the structs, maps and slices of input, so that later changes to them do not show in the copy.
func Snapshot[T any](input T) T {
	var copied T
	snapshot(reflect.ValueOf(&copied).Elem(), reflect.ValueOf(&input).Elem())
	return copied
}

func snapshot(to, from reflect.Value) {
	to.Set(from)
	if isNil(from) {
		return
	}
	switch from.Interface().(type) {
	case Exact, pulumi.Output, pulumi.Resource, pulumi.AssetOrArchive:
		return
	}
	clone := func(v reflect.Value) reflect.Value {
		copied := reflect.New(v.Type()).Elem()
		snapshot(copied, v)
		return copied
	}
	switch from.Kind() {
	case reflect.Interface:
		to.Set(clone(from.Elem()))
	case reflect.Pointer:
		to.Set(clone(from.Elem()).Addr())
	case reflect.Struct:
		for info, value := range from.Fields() {
			if info.IsExported() {
				snapshot(to.FieldByIndex(info.Index), value)
			}
		}
	case reflect.Slice:
		to.Set(reflect.MakeSlice(from.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			snapshot(to.Index(i), from.Index(i))
		}
	case reflect.Map:
		to.Set(reflect.MakeMapWithSize(from.Type(), from.Len()))
		for key, value := range from.Seq2() {
			to.SetMapIndex(key, clone(value))
		}
	default:
	}
}

// sendable turns a value into what Pulumi marshals as that value.
func sendable(v resource.PropertyValue) any {
	switch {
	case v.IsComputed():
		return pulumi.UnsafeUnknownOutput(nil)
	case v.IsSecret():
		// ToSecret would wait for the outputs inside, and so lose the nulls.
		return pulumi.ToSecret(true).ApplyT(func(bool) any { return sendable(v.SecretValue().Element) })
	case v.IsArray():
		items := make([]any, len(v.ArrayValue()))
		for i, item := range v.ArrayValue() {
			items[i] = sendable(item)
		}
		return items
	case v.IsObject():
		object := make(map[string]any, len(v.ObjectValue()))
		for key, item := range v.ObjectValue() {
			if object[string(key)] = sendable(item); item.IsNull() {
				// Pulumi drops a nil from a map, unless it comes from an output with a dependency. This one adds no edge.
				object[string(key)] = pulumi.OutputWithDependencies(context.Background(), resolved(nil), &pulumi.ResourceState{})
			}
		}
		return object
	case v.IsAsset() && v.AssetValue().IsPath():
		return pulumi.NewFileAsset(v.AssetValue().Path)
	case v.IsAsset() && v.AssetValue().IsURI():
		return pulumi.NewRemoteAsset(v.AssetValue().URI)
	case v.IsAsset():
		return pulumi.NewStringAsset(v.AssetValue().Text)
	case v.IsArchive() && v.ArchiveValue().IsPath():
		return pulumi.NewFileArchive(v.ArchiveValue().Path)
	case v.IsArchive() && v.ArchiveValue().IsURI():
		return pulumi.NewRemoteArchive(v.ArchiveValue().URI)
	case v.IsArchive():
		return pulumi.NewAssetArchive(v.ArchiveValue().Assets)
	}
	return v.V
}

// resolved returns an output that holds value as it is, with no wait for the outputs inside it.
func resolved(value any) pulumi.Output {
	return pulumi.ToOutput(true).ApplyT(func(bool) any { return value })
}
