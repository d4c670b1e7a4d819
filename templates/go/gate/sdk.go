package gate

import (
	_ "embed" // for sdk.json
	"encoding/json"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// SDK is what the gate must know of the SDK that it serves.
type SDK struct {
	// ID tells it from the other SDKs of a program, and is the same in every run.
	ID string `json:"id,omitempty"`
	// Components are the type tokens of its components.
	Components []string `json:"components,omitempty"`
	// NotReady has its operator's own wordings for "not ready yet".
	NotReady []string `json:"notReady,omitempty"`
}

// ownSDK is the one that this copy of the package is part of. The generator fills it in.
//
//go:embed sdk.json
var ownSDK []byte

type sdkKey struct{}

// Serving returns a context in which the gate serves another SDK than its own, as it does in the plugin.
func Serving(ctx *pulumi.Context, sdk SDK) *pulumi.Context { return ctx.WithValue(sdkKey{}, sdk) }

func sdkOf(ctx *pulumi.Context) (SDK, error) {
	if sdk, given := ctx.Value(sdkKey{}).(SDK); given {
		return sdk, nil
	}
	sdk := SDK{ID: reflect.TypeFor[SDK]().PkgPath()}
	return sdk, json.Unmarshal(ownSDK, &sdk)
}
