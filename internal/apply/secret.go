package apply

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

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
			values = append(values, spellings(string(plain))...)
		}
	}
	return values
}

func spellings(value string) []string {
	quoted := strconv.Quote(value)
	inJSON, _ := json.Marshal(value)
	return append(strings.Split(value, "\n"), base64.StdEncoding.EncodeToString([]byte(value)),
		quoted[1:len(quoted)-1], string(inJSON[1:len(inJSON)-1]))
}

// redact removes the object's secret values from a message about it. A webhook may quote anything that it was sent.
func (o *Object) redact(message string) string {
	longestFirst := slices.SortedFunc(slices.Values(o.secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	const mark = "\x00"
	for _, value := range longestFirst {
		if value = strings.TrimSpace(value); value != "" {
			message = replaceValue(message, value, mark)
		}
	}
	return strings.ReplaceAll(message, mark, "(redacted)")
}

// replaceValue leaves a very short value alone inside a longer word, where it is chance and masking would betray it.
func replaceValue(message, value, mark string) string {
	const shortest = 5
	if len(value) >= shortest {
		return strings.ReplaceAll(message, value, mark)
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(message, value)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		last, _ := utf8.DecodeLastRuneInString(out.String())
		next, _ := utf8.DecodeRuneInString(after)
		if isWordRune(last) || isWordRune(next) {
			out.WriteString(value)
		} else {
			out.WriteString(mark)
		}
		message = after
	}
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// withoutDump drops what one of kustomize's errors quotes of an object, a patch or a generator's input, any of which
// may be a Secret's.
func withoutDump(message string) string {
	const note = " ... (the rest may quote a Secret; `kustomize build` shows it)"
	message = regexp.MustCompile(`(?s)^([^{\n]*?)&?\{.*\}`).ReplaceAllString(message, "$1{...}")
	message = regexp.MustCompile(`(?s)line \[[\d ]+\].*`).ReplaceAllString(message, "a line is not UTF-8")
	if at := regexp.MustCompile(`\n|map\[|literal source|\[patch: `).FindStringIndex(message); at != nil {
		return strings.TrimRight(message[:at[1]], "\n[` ") + note
	}
	return message
}

// withoutAnchors drops the name from a YAML parser's complaint about an alias, which is what a password that starts
// with * is taken for.
func withoutAnchors(message string) string {
	return regexp.MustCompile(`unknown anchor '.*?' referenced`).
		ReplaceAllString(message, "a value starts with *, but names no anchor; put it in quotes")
}
