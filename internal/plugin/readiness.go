package plugin

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/readiness"
)

// readinessOptions reads an input that tunes the gate. One that it passed over would let a run go on too early.
func readinessOptions(name string, value resource.PropertyValue) (opts []pulumi.ResourceOption, err error) {
	switch {
	case name == "deadline":
		text, err := scalarText(value)
		if err != nil {
			return nil, err
		}
		deadline, err := gate.ParseDeadline(text)
		return append(opts, readiness.Deadline(deadline)), err
	case name == "beforeInstall" && value.IsBool():
		if value.BoolValue() {
			opts = append(opts, readiness.BeforeInstall())
		}
	case name == "waitFor" && value.IsArray():
		for _, condition := range value.ArrayValue() {
			text, problem := scalarText(condition)
			opts, err = append(opts, readiness.WaitFor(text)), errors.Join(err, problem)
		}
	case name == "waitForField" && value.IsObject():
		for _, path := range value.ObjectValue().StableKeys() {
			text, problem := scalarText(value.ObjectValue()[path])
			opts, err = append(opts, readiness.WaitForField(string(path), text)), errors.Join(err, problem)
		}
	default:
		err = fmt.Errorf("it cannot be of type %s", value.TypeString())
	}
	return opts, err
}

// scalarText takes numbers and booleans too, which YAML sends as they are where the schema asks for text.
func scalarText(value resource.PropertyValue) (string, error) {
	switch v := value.V.(type) {
	case string:
		return v, nil
	case bool:
		return strconv.FormatBool(v), nil
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), nil
	}
	return "", fmt.Errorf("want text, a number or a boolean, not %s", value.TypeString())
}
