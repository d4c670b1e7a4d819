package wire

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// Bind replaces the tagged outputs of a resource that has just been registered with ones that read more than
// Pulumi's do: a quantity that the server holds as a number, and the undeclared keys of an open object.
func Bind(res pulumi.Resource) {
	v := reflect.ValueOf(res).Elem()
	raw := pulumi.InternalGetRawOutputs(v.FieldByName("ResourceState").Addr().Interface().(*pulumi.ResourceState))
	for field := range fields(v) {
		stock, ok := field.value.Interface().(pulumi.Output)
		if !ok {
			continue
		}
		untyped := raw.ApplyT(func(outputs any) any {
			switch value := outputs.(resource.PropertyMap)[resource.PropertyKey(field.name)]; {
			case value.IsNull():
				return stock // Pulumi knows whether a missing output is unknown or empty.
			case value.ContainsUnknowns():
				return pulumi.UnsafeUnknownOutput(nil)
			case value.ContainsSecrets():
				return pulumi.ToSecret(plain(value))
			default:
				return plain(value)
			}
		})
		field.value.Set(reflect.ValueOf(As(untyped, stock.ElementType(), field.name)))
	}
}

// Outputs waits for a resource that has been registered, and returns all its outputs.
func Outputs(ctx context.Context, res *pulumi.CustomResourceState) (resource.PropertyMap, error) {
	raw, err := internals.UnsafeAwaitOutput(ctx, pulumi.InternalGetRawOutputs(&res.ResourceState))
	outputs, _ := raw.Value.(resource.PropertyMap)
	return outputs.Copy(), err
}

// As reads an untyped output as the given type. Errors call it by name.
func As(untyped pulumi.Output, result reflect.Type, name string) State {
	return applyOrFail(context.Background(), untyped, result, func(from, to reflect.Value) error {
		if !from.IsValid() {
			return nil
		}
		return decode(from.Interface(), to, name)
	})
}

// Reference returns an output of shape's element type that points at the object with the given metadata.
// It has the fixed fields, the object's name under nameKey, and its namespace under namespaceKey, if any.
func Reference(shape, metadata pulumi.Output, nameKey, namespaceKey string, fixed map[string]string) State {
	name := pulumi.StringPtrOutput(Field(metadata, "Name")).Elem()
	namespace := pulumi.StringPtrOutput(Field(metadata, "Namespace")).Elem()
	return As(pulumi.All(name, namespace).ApplyT(func(identity []any) any {
		reference := map[string]any{nameKey: identity[0]}
		if namespaceKey != "" && identity[1] != "" {
			reference[namespaceKey] = identity[1]
		}
		for key, value := range fixed {
			reference[key] = value
		}
		return reference
	}), shape.ElementType(), "reference")
}

func plain(v resource.PropertyValue) any {
	return v.MapRepl(nil, func(inner resource.PropertyValue) (any, bool) {
		if !inner.IsSecret() {
			return nil, false
		}
		return plain(inner.SecretValue().Element), true
	})
}

func decode(from any, to reflect.Value, path string) error {
	if from == nil {
		return nil
	}
	if v := reflect.ValueOf(from); v.Type().AssignableTo(to.Type()) {
		to.Set(v)
		return nil
	}
	number, isNumber := from.(float64)
	list, isList := from.([]any)
	object, isObject := from.(map[string]any)
	switch kind := to.Kind(); {
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return decode(from, to.Elem(), path)
	case isNumber && kind == reflect.Int:
		to.SetInt(int64(number))
	case isNumber && kind == reflect.String:
		to.SetString(strconv.FormatFloat(number, 'f', -1, 64))
	case isList && kind == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), len(list), len(list)))
		for i, item := range list {
			if err := decode(item, to.Index(i), fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	case isObject && kind == reflect.Map:
		to.Set(reflect.MakeMapWithSize(to.Type(), len(object)))
		for key, item := range object {
			value := reflect.New(to.Type().Elem()).Elem()
			if err := decode(item, value, fmt.Sprintf("%s[%q]", path, key)); err != nil {
				return err
			}
			to.SetMapIndex(reflect.ValueOf(key), value)
		}
	case isObject && kind == reflect.Struct:
		return decodeStruct(maps.Clone(object), to, path)
	default:
		return fmt.Errorf("%s: expected %s, but the cluster holds a %T", path, to.Type(), from)
	}
	return nil
}

func decodeStruct(rest map[string]any, to reflect.Value, path string) error {
	for field := range fields(to) {
		if err := decode(rest[field.name], field.value, path+"."+field.name); err != nil {
			return err
		}
		delete(rest, field.name)
	}
	if other := otherFields(to); other.IsValid() && len(rest) > 0 {
		other.Set(reflect.ValueOf(rest))
	}
	return nil
}
