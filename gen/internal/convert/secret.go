package convert

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/secrettext"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Secret is a value of a Kubernetes Secret, or text that repeats one. It is never printed.
type Secret struct {
	// Key is its name in the stack's configuration.
	Key string
	Pos diag.Pos
}

// hide makes the program take a value from the stack's configuration.
func (r *reader) hide(v *Value, node *yaml.Node, name string) {
	key := strings.Map(func(r rune) rune {
		if r == '_' || isAlphanumeric(r) {
			return r
		}
		return '-'
	}, name)
	v.Type, v.SecretKey = &model.Type{Kind: model.String}, r.unique("secret", key, "-")
	r.program.Secrets = append(r.program.Secrets, Secret{v.SecretKey, yamldoc.Pos(r.file, node)})
}

func (v *Value) hasSecret() bool {
	return v.SecretKey != "" || slices.ContainsFunc(v.children(), (*Value).hasSecret)
}

func isAlphanumeric(r rune) bool {
	return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

func isSecret(node *yaml.Node) bool {
	return yamldoc.Text(node, "kind") == "Secret" && yamldoc.Text(node, "apiVersion") == "v1"
}

func isSecretData(object, key *yaml.Node) bool {
	return (key.Value == "data" || key.Value == "stringData") && isSecret(object)
}

func holdsSecret(node *yaml.Node) bool {
	return isSecret(node) || slices.ContainsFunc(node.Content, holdsSecret)
}

// copies has the values of the input's Secrets, in each spelling, to find them again in other places.
type copies struct {
	spellings []string
	// whole has the values themselves, where spellings also has their single lines.
	whole []string
}

// learn adds the values of the Secrets at and below node.
func (c *copies) learn(node *yaml.Node) {
	for key, data := range yamldoc.Pairs(node) {
		if !isSecretData(node, key) {
			continue
		}
		for _, value := range yamldoc.Pairs(data) {
			plain := value.Value
			if decoded, err := base64.StdEncoding.DecodeString(plain); err == nil && key.Value == "data" {
				plain = string(decoded)
			}
			c.spellings, c.whole = append(c.spellings, secrettext.Spellings(plain)...), append(c.whole, strings.TrimSpace(plain))
		}
	}
	for _, child := range node.Content {
		c.learn(child)
	}
}

// secretRecord matches a tool's record of a whole Secret, which may hold values that the Secret has since lost.
var secretRecord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s{,"])(data|stringData)\\?"?:`)
})

// foundIn reports whether the text in a slot repeats a Secret's value, or may.
func (c *copies) foundIn(text string, at slot) bool {
	// Elsewhere than on the Secret itself, a short value or a plain word is there by chance.
	const shortest = 8
	isAnnotation := len(at.keys) > 1 && at.keys[len(at.keys)-2] == "annotations"
	if isAnnotation && (at.nearSecret || strings.Contains(text, "Secret")) && secretRecord().MatchString(text) {
		return true
	}
	if isAnnotation && at.nearSecret {
		// These are how gzip and zip begin in base64.
		return strings.HasPrefix(text, "H4sI") || strings.HasPrefix(text, "UEsD") || secrettext.Redact(text, c.spellings) != text
	}
	// The keys of a ConfigMap's data are the user's own, and name no object.
	if at.keys[0] != "data" && slices.Contains([]string{"name", "namespace", "kind", "apiVersion"}, at.keys[len(at.keys)-1]) {
		return false
	}
	return slices.ContainsFunc(c.spellings, func(value string) bool {
		value = strings.TrimSpace(value)
		isWord := strings.Trim(value, "abcdefghijklmnopqrstuvwxyz.-") == ""
		if len(value) < shortest || !strings.Contains(text, value) {
			return false
		}
		// One line of a file, such as "enabled: true", is there by chance too. A whole passphrase is not.
		return isAnnotation || !isWord && (!strings.Contains(value, " ") || slices.Contains(c.whole, value))
	})
}
