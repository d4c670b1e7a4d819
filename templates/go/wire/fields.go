package wire

import (
	"iter"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// field is a struct field that has a wire name.
type field struct {
	name  string
	info  reflect.StructField
	value reflect.Value
}

func fields(v reflect.Value) iter.Seq[field] {
	return func(yield func(field) bool) {
		for info, value := range v.Fields() {
			if name, tagged := wireName(v, info); tagged && !yield(field{name, info, value}) {
				return
			}
		}
	}
}

func wireName(owner reflect.Value, info reflect.StructField) (name string, tagged bool) {
	if name, tagged = info.Tag.Lookup("pulumi"); tagged || !info.IsExported() || info.Anonymous {
		return name, tagged && info.IsExported()
	}
	// The arguments of other SDKs' resources keep their tags on their element type.
	if input, ok := owner.Interface().(pulumi.Input); ok && input.ElementType().Kind() == reflect.Struct {
		twin, _ := input.ElementType().FieldByName(info.Name)
		return twin.Tag.Lookup("pulumi")
	}
	return "", false
}

// otherFields returns the field of a struct that holds its undeclared keys, or the zero Value.
func otherFields(v reflect.Value) reflect.Value {
	if info, found := v.Type().FieldByName("OtherFields"); found && info.Tag == "" {
		return v.FieldByIndex(info.Index)
	}
	return reflect.Value{}
}

func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Interface:
		return isNil(v.Elem())
	case reflect.Pointer, reflect.Map, reflect.Slice:
		return v.IsNil()
	default:
		return false
	}
}

// concrete follows interfaces and pointers.
func concrete(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	return v
}
