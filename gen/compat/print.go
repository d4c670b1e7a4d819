package compat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
)

// Formats are the names that [Printer] knows.
var Formats = []string{"text", "json", "markdown"}

// Printer returns the method of [Report] that prints a format.
func Printer(format string) (func(*Report) []byte, error) {
	if i := slices.Index(Formats, format); i >= 0 {
		return []func(*Report) []byte{(*Report).Text, (*Report).JSON, (*Report).Markdown}[i], nil
	}
	return nil, fmt.Errorf("unknown format %q; use text, json or markdown", format)
}

// Text has one line for each finding, and then the advice.
func (r *Report) Text() []byte {
	var out bytes.Buffer
	for _, f := range r.Findings {
		severity := "safe"
		if f.Breaking {
			severity = "breaking"
		} else if f.Accepted {
			severity = "accepted"
		}
		fmt.Fprintf(&out, "%-8s %-21s %s: %s%s\n", severity, f.Rule, oneLine(f.Path), f.Message, f.elsewhere())
	}
	fmt.Fprintf(&out, "%s Advised version step: %s.\n", r.summary(), r.Step)
	return out.Bytes()
}

// JSON is one object, with every path of every finding.
func (r *Report) JSON() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	// Strings and booleans always encode.
	_ = encoder.Encode(struct {
		Breaking bool      `json:"breaking"`
		Step     Step      `json:"step"`
		Findings []Finding `json:"findings"`
	}{r.Breaking(), r.Step, append([]Finding{}, r.Findings...)})
	return out.Bytes()
}

// Limits on a section of Markdown. All four fit in the 65,536 characters of a GitHub pull request's body.
const (
	maxUnfolded     = 20 // findings
	maxBreakingSize = 30_000
	maxSectionSize  = 10_000
)

// Markdown suits a pull request or a changelog. Its headings are of the third level.
func (r *Report) Markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s Advised version step: **%s**.\n", r.summary(), r.Step)
	for i, s := range sections {
		findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.section() != i })
		if len(findings) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n### %s\n\n", s.title)
		switch {
		case findings[0].Breaking:
			writeList(&out, findings, maxBreakingSize)
		case len(findings) <= maxUnfolded:
			writeList(&out, findings, maxSectionSize)
		default:
			fmt.Fprintf(&out, "<details><summary>%d findings</summary>\n\n", len(findings))
			writeList(&out, findings, maxSectionSize)
			out.WriteString("\n</details>\n")
		}
	}
	return out.Bytes()
}

func writeList(out *bytes.Buffer, findings []Finding, size int) {
	end := out.Len() + size
	for i, f := range findings {
		line := fmt.Sprintf("- `%s`: %s%s (`%s`)\n", oneLine(f.Path), f.Message, f.elsewhere(), f.Rule)
		if f.Reason != "" {
			line = strings.TrimSuffix(line, "\n") + ". " + prose.Markdown(f.Reason) + "\n"
		}
		if out.Len()+len(line) > end {
			fmt.Fprintf(out, "- and %d more, which `crd2sdk diff` lists\n", len(findings)-i)
			return
		}
		out.WriteString(line)
	}
}

func (f Finding) elsewhere() string {
	switch len(f.Also) {
	case 0:
		return ""
	case 1:
		return "; also at `" + oneLine(f.Also[0]) + "`"
	}
	return fmt.Sprintf("; also at %d more paths", len(f.Also))
}

func (r *Report) summary() string {
	breaking := 0
	for _, f := range r.Findings {
		if f.Breaking {
			breaking++
		}
	}
	switch len(r.Findings) {
	case 0:
		return "No changes."
	case 1:
		return fmt.Sprintf("1 change, %d breaking.", breaking)
	}
	return fmt.Sprintf("%d changes, %d breaking.", len(r.Findings), breaking)
}
