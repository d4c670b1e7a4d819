package diag

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest returns `; did you mean "x"?` for the candidate that word is most likely a misspelling of, or "".
func Suggest(word string, candidates []string) string {
	suggestion, best := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(strings.ToLower(word), strings.ToLower(candidate), nil); distance < best {
			suggestion, best = fmt.Sprintf("; did you mean %q?", candidate), distance
		}
	}
	return suggestion
}
