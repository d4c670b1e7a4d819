package apply

import (
	"encoding/base64"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/internal/secrettext"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// secretValues returns the spellings of a Secret's values. It refuses values of the wrong type here, because the
// server would quote them in its own refusal, in forms that cannot be foreseen.
func (p *parser) secretValues(root *yaml.Node) []string {
	var values []string
	for _, field := range []string{"data", "stringData"} {
		entries := yamldoc.Get(root, field)
		if !yamldoc.IsNull(entries) && entries.Kind != yaml.MappingNode {
			p.errorf(entries, "a Secret's %s must be a mapping", field)
		}
		for key, value := range yamldoc.Pairs(entries) {
			if yamldoc.IsNull(value) {
				continue
			}
			if !isText(value) {
				p.errorf(value, "%s.%s of a Secret must be a string; put it in quotes", field, key.Value)
				continue
			}
			plain := []byte(value.Value)
			if field == "data" {
				var err error
				if plain, err = base64.StdEncoding.DecodeString(value.Value); err != nil {
					p.errorf(value, "data.%s of a Secret is not base64; plain text belongs in stringData", key.Value)
				}
			}
			values = append(values, secrettext.Spellings(string(plain))...)
		}
	}
	return values
}

// redact removes the object's secret values from a message about it. A webhook may quote anything that it was sent.
func (o *Object) redact(message string) string { return secrettext.Redact(message, o.secrets) }

// withoutDump drops what one of kustomize's errors quotes of an object, a patch or a generator's input, any of which
// may be a Secret's.
func withoutDump(message string) string {
	const note = " ... (the rest may quote a Secret; `kustomize build` shows it)"
	message = regexp.MustCompile(`(?s)^([^{\n]*?)&?\{.*\}`).ReplaceAllString(message, "$1{...}")
	message = regexp.MustCompile(`(?s)line \[[\d ]+\].*`).ReplaceAllString(message, "a line is not UTF-8")
	message = regexp.MustCompile(`unknown anchor '.*?' referenced`).ReplaceAllString(message, yamldoc.NoAnchor)
	if at := regexp.MustCompile(`\n|map\[|literal source|\[patch: `).FindStringIndex(message); at != nil {
		return strings.TrimRight(message[:at[1]], "\n[` ") + note
	}
	return message
}
