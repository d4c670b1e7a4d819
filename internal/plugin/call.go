package plugin

import (
	"context"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Call serves what a client cannot do over its link. None of the methods waits.
func (s *server) Call(_ context.Context, req *pulumirpc.CallRequest) (*pulumirpc.CallResponse, error) {
	args, err := readInputs(req.GetArgs())
	if err != nil {
		return nil, err
	}
	var (
		response pulumirpc.CallResponse
		result   map[string]any
	)
	switch method := req.GetTok()[strings.LastIndexAny(req.GetTok(), ":/")+1:]; method {
	case "connect":
		// The engine does not tell a call its organization.
		session, err := s.sessionOf(req, args.at("organization").text())
		if err != nil {
			return nil, err
		}
		session.wording.python.Store(args.at("language").text() == "python")
		port, secret, err := session.listen()
		if err != nil {
			return nil, session.wording.respellError(err)
		}
		result = map[string]any{"port": port, "secret": secret}
	case "expand":
		// The client sends this only once "resources" are there, with the children of each component in their place.
		result = map[string]any{"urns": req.GetArgDependencies()["resources"].GetUrns(), "changes": args.at("sign").exact().Value.ContainsUnknowns()}
	case "dependOn":
		// The result depends on the resources with these URNs, which the program has no other way to name.
		result = map[string]any{"done": true}
		response.ReturnDependencies = map[string]*pulumirpc.CallResponse_ReturnDependencies{"done": {Urns: strings.Split(args.at("urns").text(), "\n")}}
	default:
		return nil, fmt.Errorf("the plugin has no method %s", method)
	}
	response.Return, err = rpc.MarshalProperties(resource.NewPropertyMapFromMap(result), exactly)
	return &response, err
}
