package helmrender

import (
	"iter"
	"strconv"
	"strings"
)

// A token is a word, a quoted text or a sign of an action. Go's parser does not say where its nodes end, and
// would parse every template once more.
type token struct {
	text string
	at   int
}

func (t token) end() int { return t.at + len(t.text) }

// action is what stands between "{{" and "}}", less the signs that trim space.
type action []token

// actions yields the actions of a template, but no comment. It stops at one that is malformed, which Helm reports.
func actions(text string) iter.Seq[action] {
	return func(yield func(action) bool) {
		var tokens action
		for at := 0; ; {
			open := strings.Index(text[at:], "{{")
			if open < 0 {
				return
			}
			if at += open + len("{{"); len(text) > at+1 && text[at] == '-' && isSpace(text[at+1]) {
				at += len("- ")
			}
			if strings.HasPrefix(text[at:], "/*") {
				length := strings.Index(text[at:], "*/")
				if length < 0 {
					return
				}
				at += length
				continue
			}
			for tokens = tokens[:0]; !strings.HasPrefix(text[at:], "}}"); {
				length := tokenLength(text[at:])
				if length == 0 {
					return
				}
				if word := text[at : at+length]; !isSpace(word[0]) && word != "-" {
					tokens = append(tokens, token{word, at})
				}
				at += length
			}
			if len(tokens) > 0 && !yield(tokens) {
				return
			}
		}
	}
}

func tokenLength(text string) int {
	if text == "" {
		return 0
	}
	if strings.IndexByte("\"'`", text[0]) >= 0 {
		quoted, _ := strconv.QuotedPrefix(text) // Empty if it is not closed.
		return len(quoted)
	}
	return max(strings.IndexAny(text, " \t\r\n\"'`()|=,}"), 1)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// operandEnd returns where the operand that starts with token i ends, or 0 if there is none.
func (a action) operandEnd(i int) int {
	for depth := 0; i < len(a); i++ {
		switch a[i].text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth < 0 || depth == 0 && a[i].text == "|" {
			return 0
		}
		if chained := i+1 < len(a) && a[i+1].at == a[i].end() && a[i+1].text[0] == '.'; depth == 0 && !chained {
			return a[i].end()
		}
	}
	return 0
}
