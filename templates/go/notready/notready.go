// Package notready tells an operator that is not ready yet from a request that is wrong, and says how often to
// ask again. The rules are data, in rules.json, so that the runtimes of every language share them. Start at
// [Classify] and [Pace].
package notready

import (
	_ "embed" // for rules.json
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// RulesJSON is rules.json. Its patterns mean the same in Go and in JavaScript.
//
//go:embed rules.json
var RulesJSON string

// RulesWith returns rules.json with an operator's own wordings for "not ready yet". They count wherever they stand in
// a message, even inside a denial.
func RulesWith(patterns []string) string {
	if len(patterns) == 0 {
		return RulesJSON
	}
	own, _ := json.MarshalIndent(Cause{ // strings always marshal
		ID: "operator", Awaited: "the operator", Check: "Check that the operator's pods are ready, and that what the message names exists.",
		Patterns: []string{`^[\s\S]*?(?:` + strings.Join(patterns, "|") + ")"},
	}, "    ", "  ")
	const list = `"causes": [`
	return strings.Replace(RulesJSON, list, list+"\n    "+string(own)+",", 1)
}

// The IDs of the causes.
const (
	CA         = "ca"
	Webhook    = "webhook"
	Conversion = "conversion"
	CRD        = "crd"
)

// Cause is a part of an operator that can be late.
type Cause struct {
	ID string `json:"id"`
	// Awaited completes "waiting for".
	Awaited string `json:"awaited"`
	// Check tells the user where to look.
	Check    string   `json:"check"`
	Patterns []string `json:"patterns"`
}

type ruleFile struct {
	Causes []Cause `json:"causes"`
	// Verdicts open an answer about the request itself, which waiting cannot change.
	Verdicts []string `json:"verdicts"`
	Pace     paceFile `json:"pace"`
}

var rules = sync.OnceValue(func() ruleFile {
	var file ruleFile
	if err := json.Unmarshal([]byte(RulesJSON), &file); err != nil {
		panic(err) // the file is embedded, and tested
	}
	return file
})

// matcher has one named group for each cause, and the verdicts last. Its leftmost match is the rule of Classify.
func (f ruleFile) matcher() *regexp.Regexp {
	var choices []string
	for _, cause := range f.Causes {
		choices = append(choices, fmt.Sprintf("(?P<%s>%s)", cause.ID, strings.Join(cause.Patterns, "|")))
	}
	return regexp.MustCompile(strings.Join(append(choices, f.Verdicts...), "|"))
}

var matcher = sync.OnceValue(func() *regexp.Regexp { return rules().matcher() })

// Classify reports what is late, if an error message says that something is.
//
// The pattern that matches earliest in the message decides, and a tie goes to the first in rules.json. The server
// names its verdict before it quotes a webhook or a value, so quoted text never passes for a cause.
func Classify(message string) (cause Cause, late bool) { return rules().classify(matcher(), message) }

func (f ruleFile) classify(matcher *regexp.Regexp, message string) (cause Cause, late bool) {
	if match := matcher.FindStringSubmatch(message); match != nil {
		for _, cause := range f.Causes {
			if match[matcher.SubexpIndex(cause.ID)] != "" {
				return cause, true
			}
		}
	}
	return Cause{}, false
}

// ByID returns the cause with one of the IDs above.
func ByID(id string) Cause {
	return rules().Causes[slices.IndexFunc(rules().Causes, func(c Cause) bool { return c.ID == id })]
}

// Waiting is the progress message for a subject, such as `Certificate "web"`.
func (c Cause) Waiting(subject string, waited, deadline time.Duration, last string) string {
	return fmt.Sprintf("%s is waiting for %s (%s of %s): %s", subject, c.Awaited, waited.Round(time.Second), deadline, last)
}

// GaveUp is the message at the deadline.
func (c Cause) GaveUp(subject string, waited time.Duration, last string) string {
	return fmt.Sprintf("%s gave up waiting for %s after %s.\nLast cause: %s\n%s",
		subject, c.Awaited, waited.Round(time.Second), last, c.Check)
}
