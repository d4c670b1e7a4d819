// Package urltext takes the credentials out of a URL as it was written, so that it can be printed or stored.
package urltext

import (
	"slices"
	"strings"
)

// publicParameters are the query parameters that code hosts use to select a file. Any other may be a token.
var publicParameters = []string{
	"api-version", "at", "download", "format", "inline", "job", "path", "raw", "ref", "ref_type", "tag", "version",
}

// Public returns a URL without its user, password and secret query parameters, and any other text as it is.
func Public(ref string) string {
	if !strings.Contains(ref, "://") {
		return ref
	}
	parts := Split(ref)
	parts.User, parts.Query = "", slices.DeleteFunc(parts.Query, IsSecret)
	return parts.String()
}

// IsSecret reports whether a query parameter, written as name=value, may hold a credential.
func IsSecret(parameter string) bool {
	name, _, _ := strings.Cut(parameter, "=")
	return !slices.Contains(publicParameters, name)
}

// Parts is a URL as it was written, with placeholders and variables that url.Parse would refuse or escape.
type Parts struct {
	Scheme, User, Location string
	Query                  []string
}

// Split cuts a URL into its parts.
func Split(ref string) Parts {
	var parts Parts
	parts.Scheme, ref, _ = strings.Cut(ref, "://")
	ref, query, hasQuery := strings.Cut(ref, "?")
	if hasQuery {
		parts.Query = strings.Split(query, "&")
	}
	authority, _, _ := strings.Cut(ref, "/")
	at := strings.LastIndex(authority, "@")
	parts.User, parts.Location = ref[:max(at, 0)], ref[at+1:]
	return parts
}

func (p Parts) String() string {
	text := p.Scheme + "://"
	if p.User != "" {
		text += p.User + "@"
	}
	text += p.Location
	if len(p.Query) > 0 {
		text += "?" + strings.Join(p.Query, "&")
	}
	return text
}
