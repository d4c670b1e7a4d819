package names

import (
	"go/token"
	"strings"
	"unicode"
)

func isExported(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

// capitalize drops all but letters, digits and inner underscores, and starts each word with a capital.
func capitalize(text string, keepUnderscores bool) string {
	var b strings.Builder
	startsWord := true
	for _, r := range text {
		switch {
		case r == '_' && keepUnderscores && b.Len() > 0:
			b.WriteRune(r)
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			startsWord = true
		case startsWord:
			b.WriteRune(unicode.ToUpper(r))
			startsWord = false
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// exported follows Pulumi's habit: "dnsNames" is DnsNames, and "no_proxy" is No_proxy.
func exported(text string) string { return withInitial(capitalize(text, true)) }

// words is like exported, but an underscore also parts words.
func words(text string) string { return withInitial(capitalize(text, false)) }

func withInitial(name string) string {
	if !token.IsExported(name) {
		return "X" + name
	}
	return name
}

var symbolWords = map[rune]string{
	'=': "Equal", '!': "Not", '~': "Tilde", '<': "Less", '>': "Greater", '*': "Asterisk", '+': "Plus", '-': "Minus",
	'.': "Dot", '/': "Slash", '%': "Percent", '&': "And", '|': "Or", '?': "Question", '#': "Hash", '$': "Dollar",
	'@': "At", ':': "Colon", '^': "Caret", ',': "Comma", '_': "Underscore",
}

// constant returns what an enum member adds to its type's name.
func constant(text string) string {
	if text == "" {
		return "Empty"
	}
	runes := []rune(text)
	var spelled strings.Builder
	for i, r := range runes {
		between := func(is func(rune) bool) bool { return i > 0 && i < len(runes)-1 && is(runes[i-1]) && is(runes[i+1]) }
		word, isSymbol := symbolWords[r]
		switch {
		case r == '.' && between(unicode.IsDigit):
			spelled.WriteByte(0)
		case isSymbol && (i == 0 || !strings.ContainsRune("-_./:", r)):
			spelled.WriteString(" " + word + " ")
		default:
			spelled.WriteRune(r)
		}
	}
	// "1.2" and "12" must differ.
	numbers := strings.Split(spelled.String(), "\x00")
	for i, part := range numbers {
		numbers[i] = capitalize(part, false)
	}
	return strings.Join(numbers, "_")
}

// lowerAlphanumeric keeps the ASCII letters and digits of text, in lower case.
func lowerAlphanumeric(text string) string {
	return strings.Map(func(r rune) rune {
		if r = unicode.ToLower(r); r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, text)
}

func rootPackage(name string) string {
	name = lowerAlphanumeric(name)
	switch {
	case name == "" || name[0] <= '9':
		return "x" + name
	case token.IsKeyword(name) || name == "main" || name == "init":
		return name + "sdk"
	}
	return name
}
