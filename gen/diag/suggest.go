package diag

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest returns `; did you mean "x"?` for the candidate that word is most likely a misspelling of, or "".
func Suggest(word string, candidates []string) string {
	if meant, found := Nearest(word, candidates); found {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return ""
}

// Nearest returns the candidate that word is most likely a misspelling of.
func Nearest(word string, candidates []string) (nearest string, found bool) {
	best := max(2, len(word)/3) + 1
	for _, candidate := range candidates {
		distance := levenshtein.Distance(strings.ToLower(word), strings.ToLower(candidate), nil)
		// A word written out, as "repository" is for "repo", counts as a slip.
		if rest, longer := strings.CutPrefix(word, candidate); longer && len(candidate) > 2 && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz") == "" {
			distance = min(distance, 2)
		}
		if distance < best {
			nearest, found, best = candidate, true, distance
		}
	}
	return nearest, found
}
