package helmrender

import (
	"iter"
	"strings"
)

// newInHelm4 are the template functions that Helm 3.18 lacks.
var newInHelm4 = map[string]bool{
	"mustToYaml": true, "mustToToml": true, "mustToDuration": true, "durationRoundTo": true, "durationTruncateTo": true,
	"durationNanoseconds": true, "durationMicroseconds": true, "durationMilliseconds": true, "durationSeconds": true,
	"durationMinutes": true, "durationHours": true, "durationDays": true, "durationWeeks": true,
}

// NotInHelm3 yields the line and name of each call in a template that Helm 3 cannot parse, whether or not it is reached.
func NotInHelm3(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for a := range actions(text) {
			for _, t := range a {
				if newInHelm4[t.text] && !yield(1+strings.Count(text[:t.at], "\n"), t.text) {
					return
				}
			}
		}
	}
}
