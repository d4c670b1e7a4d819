// Package secrettext finds a Secret's values in other text, so that they are never printed.
package secrettext

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spellings returns the forms in which other text may hold a value: its lines, in base64, and escaped.
func Spellings(value string) []string {
	quoted := strconv.Quote(value)
	inJSON, _ := json.Marshal(value)
	return append(strings.Split(value, "\n"), base64.StdEncoding.EncodeToString([]byte(value)),
		quoted[1:len(quoted)-1], string(inJSON[1:len(inJSON)-1]))
}

// Redact replaces each of the spellings in message with "(redacted)".
func Redact(message string, spellings []string) string {
	longestFirst := slices.SortedFunc(slices.Values(spellings), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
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
