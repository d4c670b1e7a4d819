package values

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Names are compared in lower case and without separators, so that "rootpassword" and "ROOT_PASSWORD" are alike.
var (
	credentialName = regexp.MustCompile(`(password|passwd|passphrase|secret|token|credential|creds|authorization|cookie|dsn|connectionstring|` +
		`(api|access|secret|private|license|licence|encryption|signing|master|auth|account|app|client|shared|routing|service|integration|ssh|hmac|admin|jwt|fernet|gossip)key(base)?|basicauth|` +
		`(webhook|hook)ur[li])s?(value|data|base64|b64|hash)?\d*$`)
	// A group holds credentials under names that do not show it, as in auth.key or secrets.github.
	credentialGroup = regexp.MustCompile(`(secrets|credentials?|creds|passwords|tokens|keys|secretdata|stringdata|secretenv)$`)
	// harmless matches the keys that say where a credential is, or how it is used.
	harmless = regexp.MustCompile(`(name|namespace|path|file|dir|ref|type|kind|mode|method|provider|enabled|create|annotations|labels|` +
		`passwordkey|usernamekey|userkey|tokenkey|pullsecrets)$|^existing`)

	// credentialText matches what is a credential under any name: a private key, a well-known form of token, a user
	// or a token in an address, an HTTP authorization, and a password as MySQL, Redis or XML has it.
	credentialText = regexp.MustCompile(`PRIVATE KEY-----|\beyJ[\w-]{8,}\.[\w-]{8,}|\bAKIA[A-Z0-9]{16}\b|\b(gh[pousr]_|github_pat_|glpat-|xox[abps]-|sk_live_)[\w-]{10,}|` +
		`://[^/\s:@]*:[^/\s@]+@|https?://[^/\s:@]+@|://[^\s/]*hooks?\.[^\s/]+/\S+/\S+|://\S+/webhook(s|b2)/\S+|\b(Bearer|Basic) +[\w.~+/=-]*[A-Z0-9][\w.~+/=-]{5,}|` +
		`\w:[^\s@]+@(tcp|unix)\(|(?m:^[ \t]*(requirepass|masterauth) +[^\s{$]+$)|<\w*(?i:password|secret|token)>[^<{$\s]+</`)
	// setting matches "name: value", "name=value" and "--name value" inside text.
	setting = regexp.MustCompile("(?:([\\w.-]+)[\"']?[ \\t]*[:=][ \\t]*|(--[\\w.-]+) +)[\"'`]?([^\\s\"'`{$<\\[|>&-][^\\s\"'`&]*)")
)

func squeezed(name string) string { return strings.ReplaceAll(string(wordsOf(name)), " ", "") }

func isCredentialName(name string) bool {
	return credentialName.MatchString(squeezed(name)) || endsIn(strings.TrimRight(name, "0123456789"), "pass, pwd, pw, psk, salt, pin")
}

// namesCredential reports whether the scalar under a key of parent is likely to be a credential.
func namesCredential(parent, name string) bool {
	if isCredentialName(name) {
		return true
	}
	if name = squeezed(name); harmless.MatchString(name) {
		return false
	}
	group := squeezed(parent)
	return credentialGroup.MatchString(group) && !harmless.MatchString(group) ||
		name == "basic" && endsIn(parent, "auth, authentication") ||
		name == "key" && endsIn(parent, "auth, authentication, api, tls, ssl, ssh, license, encryption, signing") ||
		slices.Contains([]string{"value", "data", "plain"}, name) && isCredentialName(parent)
}

// holdsCredential reports whether a default, or any part of it, looks like a secret.
func holdsCredential(parent, name string, node *yaml.Node) bool {
	for key, value := range yamldoc.Pairs(node) {
		// In a list such as env, {name: PASSWORD, value: x}, it is the name field that says what the value is.
		if holdsCredential(name, key.Value, value) || key.Value == "value" && holdsCredential(name, yamldoc.Text(node, "name"), value) {
			return true
		}
	}
	flag := ""
	for _, item := range yamldoc.Items(node) {
		if holdsCredential(parent, name, item) || flag != "" && !strings.HasPrefix(item.Value, "-") && holdsCredential("", flag, item) {
			return true
		}
		if flag = ""; strings.HasPrefix(item.Value, "-") && !strings.Contains(item.Value, "=") {
			flag = item.Value
		}
	}
	if node.Kind != yaml.ScalarNode || node.Value == "" || kindsOfNodes(node)&^boolean == 0 {
		return false
	}
	return namesCredential(parent, name) || credentialText.MatchString(node.Value) || withoutSettings(node.Value, false) != node.Value
}

const hidden = "(hidden)"

var (
	keyBlock = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)`)
	// statedDefault matches a default of one word that a comment gives with @default.
	statedDefault = regexp.MustCompile("(?m)Defaults to: [`\"']*([^\\s`\"']{4,})[`\"']*$")
	// envValue matches the value of an env entry on the line after its name.
	envValue = regexp.MustCompile(`name: *["']?([\w.-]+)["']?,?\s+value: *([^\n}]+)`)
)

// withoutOwnValue hides a credential that its own description repeats. One that is a plain word, such as "admin",
// cannot be told from the rest of the sentence.
func withoutOwnValue(e *evidence, description string) string {
	if m := statedDefault.FindStringSubmatch(description); m != nil && namesCredential(e.parent, e.name) && !isWord(m[1][1:]) {
		description = strings.ReplaceAll(description, m[1], hidden)
	}
	for _, entry := range e.entries {
		node := entry.Node
		if node != nil && len(node.Value) >= 4 && strings.Contains(description, node.Value) && !isWord(node.Value) && holdsCredential(e.parent, e.name, node) {
			description = strings.ReplaceAll(description, node.Value, hidden)
		}
	}
	return description
}

func isWord(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz,") == "" }

// withoutCredentials returns a description less the credentials in it. Comments hold old values and examples.
func withoutCredentials(description string) string {
	if !strings.ContainsAny(description, ":=-_<") && !strings.Contains(description, "pass") && !strings.Contains(description, "eyJ") {
		return description
	}
	if strings.Contains(description, "PRIVATE KEY") {
		description = keyBlock.ReplaceAllString(description, hidden)
	}
	if strings.Contains(description, "value:") {
		description = envValue.ReplaceAllStringFunc(description, func(entry string) string {
			if m := envValue.FindStringSubmatch(entry); isCredentialName(m[1]) {
				return strings.TrimSuffix(entry, m[2]) + hidden
			}
			return entry
		})
	}
	lines := strings.Split(description, "\n")
	for i, line := range lines {
		if containsAny(line, "@", "hook", "eyJ", "AKIA", "_", "glpat-", "xox", "Bearer ", "Basic ", "</", "requirepass", "masterauth") {
			line = wholeCredential.ReplaceAllString(line, hidden)
		}
		lines[i] = withoutSettings(line, true)
	}
	return strings.Join(lines, "\n")
}

var wholeCredential = regexp.MustCompile(`\w*(` + credentialText.String() + ")[^\\s\"'`)]*")

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// withoutSettings hides the values of the settings in text whose names stand for credentials. In prose, a colon or
// a flag may also be followed by a sentence, which stays.
func withoutSettings(text string, prose bool) string {
	// The expression is slow, and most text has none of these.
	if !containsAny(strings.ToLower(text), "pass", "pw", "secret", "token", "cred", "key", "auth", "cookie", "dsn", "hook", "salt", "psk", "connection") {
		return text
	}
	var out strings.Builder
	for m := setting.FindStringSubmatchIndex(text); m != nil; m = setting.FindStringSubmatchIndex(text) {
		name, value, rest := text[max(m[2], m[4]):max(m[3], m[5])], text[m[6]:m[7]], text[m[7]:]
		out.WriteString(text[:m[6]])
		sentence := prose && text[m[6]-1] == ' ' && strings.HasPrefix(rest, " ") && isWord(value)
		link := prose && strings.HasPrefix(value, "http") && !strings.Contains(squeezed(name), "hook")
		if !isCredentialName(name) || sentence || link || slices.Contains([]string{"true", "false", "null", hidden}, strings.TrimRight(value, ".,;")) {
			text = text[m[6]:] // The value may hold a setting itself, as an address does.
			continue
		}
		out.WriteString(hidden)
		text = rest
	}
	return out.String() + text
}
