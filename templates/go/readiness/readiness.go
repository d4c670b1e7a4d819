// Package readiness tunes how this SDK's resources wait for their operator. None of it is needed by default:
// every resource follows the SDK's own install, and repeats its request for up to ten minutes while the CRD, a
// webhook or its CA bundle is not ready.
package readiness

import (
	"errors"
	"reflect"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// Null is an explicit null, for untyped values such as OtherFields and Helm values. A nil is left out instead.
var Null = wire.Null

// Deadline bounds how long a resource waits for its operator, and for each [WaitFor]. Zero allows no retry.
func Deadline(deadline time.Duration) pulumi.ResourceOption {
	return gate.Option(func(s *gate.Settings) { s.Deadline = &deadline })
}

// SetDeadline is the [Deadline] of this SDK's resources declared after the call, and of its deletes.
// It overrides the stack configuration crd2sdk:deadline, which holds for all generated SDKs.
func SetDeadline(ctx *pulumi.Context, deadline time.Duration) error {
	run, err := gate.RunOf(ctx)
	if err == nil {
		run.SetDeadline(deadline)
	}
	return err
}

// WaitFor makes a generated resource count as created or updated only once a condition of its status holds, so
// that its dependants see that status. The condition is a type, such as "Issued", or "Type=False".
func WaitFor(condition string) pulumi.ResourceOption {
	return gate.Option(func(s *gate.Settings) { s.Conditions = append(s.Conditions, condition) })
}

// WaitForReady is WaitFor("Ready").
func WaitForReady() pulumi.ResourceOption { return WaitFor("Ready") }

// WaitForField is [WaitFor] for a field, such as "status.phase", that is to have a value or, if that is empty, any.
// The path is a JSONPath, as in `kubectl wait`.
func WaitForField(path, value string) pulumi.ResourceOption { return WaitFor(gate.Field(path, value)) }

// InstalledBy names resources that install the operator in place of this SDK's component: a ConfigFile, a Chart,
// a Release. This SDK's resources on the same provider are then created after them, and deleted before them.
func InstalledBy(ctx *pulumi.Context, installs ...pulumi.Resource) error {
	for _, install := range installs {
		value := reflect.ValueOf(install)
		if !value.IsValid() || value.IsZero() || install.URN().OutputState == nil {
			return errors.New("readiness.InstalledBy needs a resource that has been registered")
		}
		parts := func() ([]pulumi.Resource, error) { return []pulumi.Resource{install}, nil }
		changes := func(resource.PropertyValue) bool {
			status, _, _ := wire.Resolve(ctx.Context(), releaseStatus(install))
			return wire.Reveal(status).IsComputed()
		}
		_, leaf := install.(pulumi.CustomResource)
		if err := gate.Declare(ctx, install, &gate.Install{Encloses: !leaf, Parts: parts, Misjudges: changes}); err != nil {
			return err
		}
	}
	return nil
}

// releaseStatus finds the status of a Helm release without importing its package, which is slow to compile.
// It is unknown in a preview in which the release changes.
func releaseStatus(install pulumi.Resource) pulumi.Output {
	if install.PulumiResourceType() != "kubernetes:helm.sh/v3:Release" {
		return nil
	}
	field := reflect.Indirect(reflect.ValueOf(install)).FieldByName("Status")
	if !field.IsValid() {
		return nil
	}
	status, _ := reflect.TypeAssert[pulumi.Output](field)
	return status
}

// BeforeInstall is for a resource that the install itself depends on. It does not wait for the install.
func BeforeInstall() pulumi.ResourceOption {
	return gate.Option(func(s *gate.Settings) { s.BeforeInstall = true })
}

// Gate makes a resource from another package wait for this SDK's operator as a generated one does: an Ingress
// behind the operator's webhook, a CustomResource, or another SDK's component with all its children.
func Gate(ctx *pulumi.Context) pulumi.ResourceOption { return gate.Foreign(ctx) }
