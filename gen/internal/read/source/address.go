package source

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/internal/download"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

// address is a URL that may hold credentials. It prints without them.
type address struct {
	url *url.URL
	// unset names a variable that the credentials need and the environment lacks. That matters only to a
	// request: the cache may do without one.
	unset string
	// hidden stands for the query parameters that are not printed, as they were written. They may select content.
	hidden string
}

func parseAddress(ref string) (address, error) {
	var a address
	// Variables stand only where nothing is ever printed: in the user, the password and a secret parameter.
	expand := func(text string) string {
		return regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(text, func(variable string) string {
			value, set := os.LookupEnv(strings.Trim(variable, "${}"))
			if !set {
				a.unset = variable
			}
			return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		})
	}
	parts := urltext.Split(ref)
	for i, parameter := range parts.Query {
		if urltext.IsSecret(parameter) {
			parts.Query[i], a.hidden = expand(parameter), digest([]byte(a.hidden+parameter))
		}
	}
	parts.User = expand(parts.User)
	parsed, err := url.Parse(parts.String())
	if err != nil || parsed.Host == "" || splitPassword(parsed) {
		// A password with a bare "/", "?" or "#" ends up anywhere before the last "@".
		_, rest, _ := strings.Cut(ref, "://")
		public := urltext.Public(parts.Scheme + "://" + rest[strings.LastIndex(rest, "@")+1:])
		return address{}, problem(public, errors.New("not a valid URL; special characters in a password must be percent-encoded"))
	}
	a.url = parsed
	return a, nil
}

// splitPassword spots "https://me:12/34@host/", which parses as the port 12 of a host named me.
func splitPassword(u *url.URL) bool {
	dotless := !strings.ContainsAny(u.Hostname(), ".:") && u.Hostname() != "localhost"
	return u.User == nil && dotless && strings.Contains(u.Host, ":") && u.Scheme != "oci" && strings.Contains(u.String(), "@")
}

func (a address) String() string { return urltext.Public(a.url.String()) }

// locked returns what the lock calls the input that name stands for, so that two which print alike stay apart.
func (a address) locked(name string) string {
	if a.hidden == "" {
		return name
	}
	return fmt.Sprintf("%s#query-%.8s", name, strings.TrimPrefix(a.hidden, "sha256:"))
}

// Storable is [urltext.Public], but keeps credentials that come from variables, as in https://ci:${TOKEN}@host.
func Storable(ref string) (string, error) {
	if !strings.Contains(ref, "://") {
		return ref, nil
	}
	if _, err := parseAddress(ref); err != nil {
		return "", err
	}
	variable := regexp.MustCompile(`^([^:=]*[:=])?\$\{\w+\}$`)
	parts := urltext.Split(ref)
	if !variable.MatchString(parts.User) {
		parts.User = ""
	}
	parts.Query = slices.DeleteFunc(parts.Query, func(p string) bool { return urltext.IsSecret(p) && !variable.MatchString(p) })
	return parts.String(), nil
}

// child returns the address of name, which may be relative to a folder at a or whole. Like Helm, it passes a's
// credentials on, but only to the same server.
func (a address) child(name string) (address, error) {
	ref, err := url.Parse(name)
	if err != nil {
		return address{}, problem(a.String(), errors.New("the repository lists a chart at an invalid address"))
	}
	child := a.url.JoinPath("/").ResolveReference(ref)
	if !download.SameServer(child, a.url) {
		return address{url: child}, nil
	}
	if child.User == nil {
		child.User = a.url.User
	}
	if child.RawQuery == "" {
		child.RawQuery = a.url.RawQuery
	}
	return address{url: child, unset: a.unset}, nil
}

func (a address) complete() error {
	if a.unset != "" {
		return fmt.Errorf("its credentials need %s, which is not set in the environment", a.unset)
	}
	return nil
}
