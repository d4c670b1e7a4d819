// Package notready tells an operator that is not ready yet from a request that is wrong, and says how often to
// ask again. The rules are data, in rules.json. Start at [Classify] and [Pace].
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

//go:embed rules.json
var rulesJSON []byte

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
	if err := json.Unmarshal(rulesJSON, &file); err != nil {
		panic(err) // the file is embedded, and tested
	}
	return file
})

// matcher has one named group for each cause, and the verdicts last. Its leftmost match is the rule of Classify.
func (f ruleFile) matcher() (*regexp.Regexp, error) {
	var choices []string
	for _, cause := range f.Causes {
		choices = append(choices, fmt.Sprintf("(?P<%s>%s)", cause.ID, strings.Join(cause.Patterns, "|")))
	}
	return regexp.Compile(strings.Join(append(choices, f.Verdicts...), "|"))
}

var matcher = sync.OnceValue(func() *regexp.Regexp {
	compiled, _ := rules().matcher() // the patterns are embedded, and tested
	return compiled
})

// Classify reports what is late, if an error message says that something is.
//
// The pattern that matches earliest in the message decides, and a tie goes to the first in rules.json. The server
// names its verdict before it quotes a webhook or a value, so quoted text never passes for a cause.
func Classify(message string) (cause Cause, late bool) { return rules().classify(matcher(), message) }

// Classifier returns [Classify] with an operator's own wordings for "not ready yet". They count wherever they stand in
// a message, even inside a denial.
func Classifier(own []string) (func(message string) (cause Cause, late bool), error) {
	if len(own) == 0 {
		return Classify, nil
	}
	f := rules()
	f.Causes = slices.Insert(slices.Clone(f.Causes), 0, Cause{
		ID: "operator", Awaited: "the operator", Check: "Check that the operator's pods are ready, and that what the message names exists.",
		Patterns: []string{`^[\s\S]*?(?:` + strings.Join(own, "|") + ")"},
	})
	matcher, err := f.matcher()
	return func(message string) (Cause, bool) { return f.classify(matcher, message) }, err
}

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
