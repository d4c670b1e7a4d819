package tfprovider

import (
	"encoding/base64"
	"maps"

	"github.com/crd2sdk/crd2sdk/internal/apply"
)

func isSecret(ref apply.Ref) bool { return ref.APIVersion == "v1" && ref.Kind == "Secret" }

// body sends a Secret's stringData as data. The server would not note who owns those keys, and never remove one.
func (m manifest) body() []byte {
	root, _ := m.Root.(fields)
	texts, _ := root["stringData"].(fields)
	if !isSecret(m.Ref) || texts == nil {
		return encode(m.Root)
	}
	encoded := mapLeaves(texts, func(leaf any) any {
		if text, isText := leaf.(string); isText {
			return base64.StdEncoding.EncodeToString([]byte(text))
		}
		return leaf
	})
	root = maps.Clone(root)
	root["data"] = merge(root["data"], encoded)
	delete(root, "stringData")
	return encode(root)
}

// asWritten gives a Secret its data as stringData too, which the server never returns.
func (live *liveObject) asWritten() any {
	if !isSecret(refOf(live.Tree)) {
		return live.Root
	}
	return merge(live.Root, fields{"stringData": mapLeaves(live.fields()["data"], func(leaf any) any {
		text, _ := leaf.(string)
		decoded, _ := base64.StdEncoding.DecodeString(text) // The server has encoded it.
		return string(decoded)
	})})
}
