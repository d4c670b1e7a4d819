// Package yamldoc turns YAML or JSON text into node trees that keep their positions. Every reader starts here,
// so that limits and syntax errors are the same for all inputs. Start at [Parse].
package yamldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// Limits on one input.
const (
	// MaxBytes bounds a file or download.
	MaxBytes = 256 << 20
	// MaxDepth bounds the nesting of a document.
	MaxDepth = 256
	// MaxAliasNodes bounds the nodes that aliases add to a document.
	MaxAliasNodes = 1 << 20
)

// File is an input's bytes, with the name that messages call it by.
type File struct {
	Name string
	Data []byte
	// Rendered marks the output of a chart's template, which may hold the values that this run was given.
	Rendered bool
}

// Parse returns the root node of each document that is not empty. Aliases and merge keys are expanded, and no
// mapping has a key twice. Problems go to diags, and a document that has one is left out.
func Parse(file string, data []byte, diags *diag.List) []*yaml.Node {
	return parse(file, data, diags, false)
}

// ParseValues is [Parse] for a chart's own values.yaml. Helm lets the last of two equal keys win, and published
// charts rely on it, so that is only a warning.
func ParseValues(file string, data []byte, diags *diag.List) []*yaml.Node {
	return parse(file, data, diags, true)
}

func parse(file string, data []byte, diags *diag.List, lastKeyWins bool) []*yaml.Node {
	if len(data) > MaxBytes {
		diags.Errorf(diag.Pos{File: file}, "%v", ErrTooLarge)
		return nil
	}
	if htmlPage.Match(data[:min(len(data), 512)]) {
		diags.Errorf(diag.Pos{File: file, Line: 1}, "this is an HTML page, not YAML; for a file on a code host, use its raw address")
		return nil
	}
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(withYAMLEscapes(data)))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots
		} else if err != nil {
			diags.Add(syntaxError(file, data, err))
			return roots
		}
		if len(document.Content) == 0 || IsNull(document.Content[0]) {
			continue
		}
		n := normalizer{file: file, diags: diags, lastKeyWins: lastKeyWins}
		if root := n.node(document.Content[0], 0, false); !n.failed {
			roots = append(roots, root)
		}
	}
}

// withYAMLEscapes rewrites the escapes of a JSON file that YAML lacks, such as the surrogate pair of an emoji.
func withYAMLEscapes(data []byte) []byte {
	if !json.Valid(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		return data
	}
	return jsonEscape.ReplaceAllFunc(data, func(escape []byte) []byte {
		var text string
		_ = json.Unmarshal(slices.Concat([]byte(`"`), escape, []byte(`"`)), &text) // The whole file is valid.
		quoted := strconv.QuoteToASCII(text)
		return []byte(quoted[1 : len(quoted)-1])
	})
}

var (
	jsonEscape   = regexp.MustCompile(`\\[\\/]|(\\u[dD][[:xdigit:]]{3})+`)
	htmlPage     = regexp.MustCompile(`(?i)\A\W*<(!doctype html|html|head|body)\b`)
	errorLine    = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	templateLine = regexp.MustCompile(`(?m)^[ \t]*(?:[\w./-]+: +|- )?\{\{`)
)

// NoAnchor replaces a parser's complaint about an alias, which quotes its name: a password that starts with * is taken for one.
const NoAnchor = "a value starts with *, but names no anchor; put it in quotes"

const templateMessage = "this is a Helm template, not plain YAML; pass its chart with --chart, or render it first"

func syntaxError(file string, data []byte, err error) error {
	problem := diag.Diagnostic{Pos: diag.Pos{File: file, Line: 1}, Message: err.Error()}
	if m := errorLine.FindStringSubmatch(err.Error()); m != nil {
		problem.Message = "invalid YAML: " + m[2]
		if line, err := strconv.Atoi(m[1]); err == nil {
			problem.Pos.Line = line
		}
	}
	if rest, found := strings.CutPrefix(problem.Message, "invalid YAML: unknown anchor '"); found {
		problem.Message = "invalid YAML: " + NoAnchor
		if at := bytes.Index(data, []byte("*"+strings.TrimSuffix(rest, "' referenced"))); at >= 0 {
			problem.Pos.Line = 1 + bytes.Count(data[:at], []byte("\n"))
		}
		return problem
	}
	// The parser names the line where the enclosing block began or the one before the fault, so look a little further.
	number := 0
	for line := range bytes.Lines(data) {
		if number++; number < problem.Pos.Line {
			continue
		} else if number > problem.Pos.Line+1 {
			break
		}
		if templateLine.Match(line) {
			problem.Pos.Line, problem.Message = number, templateMessage
			break
		}
		if bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")) {
			problem.Pos.Line, problem.Message = number, "invalid YAML: a tab is used for indentation; use spaces"
			break
		}
	}
	return problem
}
