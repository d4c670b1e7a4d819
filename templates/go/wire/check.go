package wire

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Check returns an error that names the path of each required field that args leaves unset.
// It cannot see into outputs: the API server checks those.
func Check(args any) error {
	missing := missingIn(reflect.ValueOf(args), "", nil)
	slices.Sort(missing)
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("missing required field %s", missing[0])
	}
	return fmt.Errorf("missing required fields %s", strings.Join(missing, ", "))
}

// missingIn walks v. Overlays are the OtherFields values that will be merged over it.
func missingIn(v reflect.Value, path string, overlays []pulumi.Input) (missing []string) {
	if v = concrete(v); !v.IsValid() || v.Type().Implements(outputType) {
		return nil
	}
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			missing = append(missing, missingIn(v.Index(i), fmt.Sprintf("%s[%d]", path, i), nil)...)
		}
	case reflect.Map:
		for key, item := range v.Seq2() {
			missing = append(missing, missingIn(item, fmt.Sprintf("%s[%q]", path, key), below(overlays, key.String()))...)
		}
	case reflect.Struct:
		if other := otherFields(v); !isNil(other) {
			if input, ok := other.Interface().(pulumi.Input); ok {
				overlays = append(slices.Clip(overlays), input)
			}
		}
		for field := range fields(v) {
			fieldPath, fieldOverlays := strings.TrimPrefix(path+"."+field.name, "."), below(overlays, field.name)
			if isNil(field.value) && len(fieldOverlays) == 0 && isRequired(v.Type(), field.info) {
				missing = append(missing, fieldPath)
			}
			missing = append(missing, missingIn(field.value, fieldPath, fieldOverlays)...)
		}
	default:
	}
	return missing
}

// below returns what overlays hold under key. One that is no plain map may hold anything.
func below(overlays []pulumi.Input, key string) (found []pulumi.Input) {
	for _, overlay := range overlays {
		if plain, ok := overlay.(pulumi.Map); !ok {
			found = append(found, overlay)
		} else if plain[key] != nil {
			found = append(found, plain[key])
		}
	}
	return found
}

func isRequired(owner reflect.Type, info reflect.StructField) bool {
	if !strings.HasPrefix(owner.PkgPath(), "github.com/pulumi/pulumi-kubernetes/") {
		return info.Tag.Get("required") == "true"
	}
	// Core types have no such tag, but only a required field has an input type of a plain form.
	form, isInput := strings.CutSuffix(info.Type.Name(), "Input")
	return isInput && form != "" && !strings.HasSuffix(form, "Ptr") && !strings.HasSuffix(form, "Array") && !strings.HasSuffix(form, "Map")
}
