package tfprovider

import (
	"context"
	"encoding/base64"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

// Serve answers Terraform until that ends the process.
func Serve() error {
	// The libraries otherwise write a line for every field, which Terraform reads and drops.
	if os.Getenv("TF_LOG_SDK") == "" {
		if err := os.Setenv("TF_LOG_SDK", "WARN"); err != nil {
			return err
		}
	}
	newServer := providerserver.NewProtocol6(&provider{deadline: notready.Pace().Deadline})
	return tf6server.Serve(hosts[1]+"/crd2sdk/crd2sdk", func() tfprotov6.ProviderServer { return sealer{newServer()} })
}

// sealer hands the framework each manifest of a plan as one text. The framework walks a value a dozen times for each
// request, which was most of a plan's time, and it has no use for what is inside.
type sealer struct{ tfprotov6.ProviderServer }

func (s sealer) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	replaceManifests(req.TypeName, seal, req.Config)
	return s.ProviderServer.ValidateResourceConfig(ctx, req)
}

func (s sealer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	replaceManifests(req.TypeName, seal, req.CurrentState)
	resp, err := s.ProviderServer.ReadResource(ctx, req)
	if resp != nil {
		replaceManifests(req.TypeName, unseal, resp.NewState)
	}
	return resp, err
}

func (s sealer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	replaceManifests(req.TypeName, seal, req.Config, req.PriorState, req.ProposedNewState)
	resp, err := s.ProviderServer.PlanResourceChange(ctx, req)
	if resp != nil {
		replaceManifests(req.TypeName, unseal, resp.PlannedState)
	}
	return resp, err
}

// replaceManifests leaves a block as it is where it cannot read it, for the framework to report.
func replaceManifests(typeName string, replace func(msgpack.RawMessage) msgpack.RawMessage, blocks ...*tfprotov6.DynamicValue) {
	for _, block := range blocks {
		var entries map[string]msgpack.RawMessage
		if typeName != objectType || block == nil || msgpack.Unmarshal(block.MsgPack, &entries) != nil || entries["manifest"] == nil {
			continue
		}
		entries["manifest"] = replace(entries["manifest"])
		for name, entry := range entries {
			if len(entry) == 0 {
				entries[name] = msgpack.RawMessage{msgpcode.Nil}
			}
		}
		if data, err := msgpack.Marshal(entries); err == nil {
			block.MsgPack = data
		}
	}
}

// typed is the protocol's form of a value whose type the schema leaves open.
type typed struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads its tag.
	Type     []byte
	Text     string
}

const sealMark = "\x00sealed "

func seal(manifest msgpack.RawMessage) msgpack.RawMessage {
	// A text and its type can always be encoded.
	sealed, _ := msgpack.Marshal(typed{Type: []byte(`"string"`), Text: sealMark + base64.StdEncoding.EncodeToString(manifest)})
	return sealed
}

func unseal(manifest msgpack.RawMessage) msgpack.RawMessage {
	var value typed
	if msgpack.Unmarshal(manifest, &value) == nil && sealedIn(value.Text) != nil {
		return sealedIn(value.Text)
	}
	return manifest
}

// sealedIn returns nil for any other text.
func sealedIn(text string) []byte {
	encoded, isSealed := strings.CutPrefix(text, sealMark)
	if !isSealed {
		return nil
	}
	data, _ := base64.StdEncoding.DecodeString(encoded) // seal has written it.
	return data
}

// opened returns a block's manifest, whether or not it is sealed.
func opened(block attributes) tftypes.Value {
	var text string
	if manifest := block["manifest"]; !manifest.IsKnown() || !manifest.Type().Is(tftypes.String) || manifest.As(&text) != nil || sealedIn(text) == nil {
		return manifest
	}
	manifest, _ := tfprotov6.DynamicValue{MsgPack: sealedIn(text)}.Unmarshal(tftypes.DynamicPseudoType) // Terraform has written it.
	return manifest
}
