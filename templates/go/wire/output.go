package wire

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// State converts to any Output type.
type State = struct{ *pulumi.OutputState }

// Untyped is an output of any value. The runtime uses it in place of Pulumi's AnyOutput, whose methods lead to every
// built-in type: a package that so much as names that type takes seconds longer to compile.
type Untyped State

// ElementType implements pulumi.Output.
func (Untyped) ElementType() reflect.Type { return reflect.TypeFor[any]() }

var outputType = reflect.TypeFor[pulumi.Output]()

// StateOf returns the state of an output.
func StateOf(output pulumi.Output) State {
	return reflect.ValueOf(output).Convert(reflect.TypeFor[State]()).Interface().(State)
}

// Register tells Pulumi about types. It takes threes: a nil pointer to an Input interface, the usual
// implementation of that interface, and the Output type.
func Register(types ...any) {
	for ; len(types) > 0; types = types[3:] {
		pulumi.RegisterInputType(reflect.TypeOf(types[0]).Elem(), types[1].(pulumi.Input))
		registerOutput(types[2].(pulumi.Output))
	}
}

func registerOutput(output pulumi.Output) {
	// Two packages may each declare an output of, say, []map[string][]string. Pulumi panics at the second,
	// though either serves: the functions here go by the element type alone.
	defer func() { _ = recover() }()
	pulumi.RegisterOutputType(output)
}

// The functions below are called from thousands of generated methods. Inlined, they would be compiled as often.

// Type returns the type that pointer points at.
//
//go:noinline
func Type(pointer any) reflect.Type { return reflect.TypeOf(pointer).Elem() }

// Output returns input as an output.
//
//go:noinline
func Output(input pulumi.Input) State { return OutputIn(context.Background(), input) }

// OutputIn is [Output] with a context.
//
//go:noinline
func OutputIn(ctx context.Context, input pulumi.Input) State {
	return StateOf(pulumi.ToOutputWithContext(ctx, input))
}

// Ptr returns an output of a pointer to input's value.
//
//go:noinline
func Ptr(input pulumi.Input) State { return PtrIn(context.Background(), input) }

// PtrIn is [Ptr] with a context.
//
//go:noinline
func PtrIn(ctx context.Context, input pulumi.Input) State {
	return apply(ctx, pulumi.ToOutputWithContext(ctx, input), reflect.PointerTo(input.ElementType()), pointerTo)
}

// Elem returns an output of what output points at, or of the zero value.
//
//go:noinline
func Elem(output pulumi.Output) State {
	return apply(context.Background(), output, output.ElementType().Elem(), reflect.Value.Elem)
}

// Field returns an output of one field of a struct. Behind a pointer, it is nil when that pointer is.
//
//go:noinline
func Field(output pulumi.Output, name string) State {
	owner := output.ElementType()
	optional := owner.Kind() == reflect.Pointer
	if optional {
		owner = owner.Elem()
	}
	info, _ := owner.FieldByName(name)
	result := info.Type
	if optional && !isNil(reflect.Zero(result)) && !result.Implements(outputType) {
		result = reflect.PointerTo(result)
	}
	return apply(context.Background(), output, result, func(v reflect.Value) reflect.Value {
		if v = reflect.Indirect(v); !v.IsValid() {
			return v
		}
		if v = v.FieldByIndex(info.Index); result != info.Type {
			return pointerTo(v)
		}
		return v
	})
}

// Index returns an output of one item of a list or map, or of the zero value when there is none.
//
//go:noinline
func Index(output pulumi.Output, key pulumi.Input) State {
	return apply(context.Background(), pulumi.All(output, key), output.ElementType().Elem(), func(v reflect.Value) reflect.Value {
		collection, key := v.Index(0).Elem(), v.Index(1).Elem()
		switch {
		case collection.Kind() == reflect.Map:
			return collection.MapIndex(key)
		case collection.IsValid() && key.Int() >= 0 && key.Int() < int64(collection.Len()):
			return collection.Index(int(key.Int()))
		}
		return reflect.Value{}
	})
}

func pointerTo(v reflect.Value) reflect.Value {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer
}

// apply is ApplyT for a result type that is known only at run time. The zero Value stands for that type's zero.
func apply(ctx context.Context, output pulumi.Output, result reflect.Type, f func(reflect.Value) reflect.Value) State {
	return applyOrFail(ctx, output, result, func(from, to reflect.Value) error {
		if from.IsValid() {
			if value := f(from); value.IsValid() {
				to.Set(value)
			}
		}
		return nil
	})
}

func applyOrFail(ctx context.Context, output pulumi.Output, result reflect.Type, f func(from, to reflect.Value) error) State {
	signature := reflect.FuncOf([]reflect.Type{reflect.TypeFor[any]()}, []reflect.Type{result, reflect.TypeFor[error]()}, false)
	applier := reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		to := reflect.New(result).Elem()
		err := f(args[0].Elem(), to)
		return []reflect.Value{to, reflect.ValueOf(&err).Elem()}
	})
	return StateOf(output.ApplyTWithContext(ctx, applier.Interface()))
}
