package chart

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

const (
	// A value of fewer than longSecret bytes can be part of any word, so it is hidden only where it stands alone.
	longSecret = 6
	// One of fewer than shortSecret can be any word or number, so it is hidden only between quotes.
	shortSecret = 3
	// telling is how many letters and digits in a row give part of a value away.
	telling = 8
)

// report passes problems on, with the user's values hidden.
func report(problems, to *diag.List, user table) {
	errs, _ := errors.AsType[diag.Errors](problems.Err())
	for _, d := range errs {
		to.Errorf(d.Pos, "%s", redact(d.Message, user))
	}
	for _, d := range problems.Warnings() {
		to.Warnf(d.Pos, "%s", redact(d.Message, user))
	}
}

// redact hides the user's values, which a chart may quote and which may be secrets. Templates and Helm quote, escape,
// indent and cut a value, so it is known by its letters and digits alone.
func redact(message string, user table) string {
	secrets := secretsIn(user)
	if len(secrets) == 0 {
		return message
	}
	hidden := make([]bool, len(message))
	hide := func(from, to int) {
		for i := from; i < to; i++ {
			hidden[i] = true
		}
	}
	letters, places := lettersOf(message)
	for _, secret := range secrets {
		inGo := strconv.Quote(secret)
		inJSON, _ := json.Marshal(secret) // Any text can be written.
		for _, form := range []string{secret, strings.Join(strings.Fields(secret), " "), inGo[1 : len(inGo)-1], string(inJSON[1 : len(inJSON)-1])} {
			for _, at := range occurrences(message, form) {
				if len(secret) >= longSecret || standsAlone(message[:at], message[at+len(form):], len(secret) < shortSecret) {
					hide(at, at+len(form))
				}
			}
		}
		if len(secret) < longSecret {
			continue
		}
		own, _ := lettersOf(secret)
		length := min(len(own), telling)
		for i := 0; length >= shortSecret && i+length <= len(own); i++ {
			for _, at := range occurrences(letters, own[i:i+length]) {
				// A few letters can be part of any word. They count only with signs among them, as the value has.
				if from, to := places[at], places[at+length-1]+1; to-from >= longSecret {
					hide(from, to)
				}
			}
		}
	}
	var out strings.Builder
	for i := range len(message) {
		if !hidden[i] {
			out.WriteByte(message[i])
		} else if i == 0 || !hidden[i-1] {
			out.WriteString("[value]")
		}
	}
	return out.String()
}

// standsAlone reports whether what is between two parts of a message is a whole word, and with quoted, in quotes.
func standsAlone(before, after string, quoted bool) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	if quoted {
		return strings.ContainsRune("\"'`", last) && strings.ContainsRune("\"'`\\", next)
	}
	inWord := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
	return !inWord(last) && !inWord(next)
}

func occurrences(text, part string) (places []int) {
	for at := 0; part != ""; at++ {
		next := strings.Index(text[at:], part)
		if next < 0 {
			break
		}
		at += next
		places = append(places, at)
	}
	return places
}

// escapeOrLetter matches an escape of Go, JSON, a URL or HTML, or else, in its group, a letter or digit.
var escapeOrLetter = regexp.MustCompile(`\\+(?:[nrt]|u[[:xdigit:]]{4}|x[[:xdigit:]]{2})|%[[:xdigit:]]{2}|&#?\w{2,4};|([\pL\pN])`)

// lettersOf returns the letters and digits of text in lower case, and the place in text of each byte of those.
func lettersOf(text string) (string, []int) {
	var (
		letters []byte
		places  []int
	)
	for _, match := range escapeOrLetter.FindAllStringSubmatchIndex(text, -1) {
		for at := match[2]; at < match[3]; at++ {
			letter := text[at]
			if 'A' <= letter && letter <= 'Z' {
				letter += 'a' - 'A'
			}
			letters, places = append(letters, letter), append(places, at)
		}
	}
	return string(letters), places
}

func secretsIn(value any) (secrets []string) {
	switch value := value.(type) {
	case string:
		if value != "" && value != "true" && value != "false" {
			return []string{value, base64.StdEncoding.EncodeToString([]byte(value))}
		}
	case int64:
		return secretsIn(fmt.Sprint(value))
	case float64:
		return slices.Concat(secretsIn(fmt.Sprint(value)), secretsIn(strconv.FormatFloat(value, 'f', -1, 64)))
	case table:
		for _, entry := range value {
			secrets = append(secrets, secretsIn(entry)...)
		}
	case []any:
		for _, item := range value {
			secrets = append(secrets, secretsIn(item)...)
		}
	}
	return secrets
}
