// Package download fetches http and https addresses for every command, with one timeout, one way to retry, and one
// limit on size. No error of it holds a credential. Call [Get] inside [Within].
package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/crd2sdk/crd2sdk/internal/urltext"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// DefaultTimeout bounds one download.
const DefaultTimeout = 2 * time.Minute

// Within runs the requests for one address under a timeout, or [DefaultTimeout] for none, and words their failure.
func Within(ctx context.Context, timeout time.Duration, requests func(context.Context) error) error {
	timeout = cmp.Or(timeout, DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := requests(limited)
	if err == nil {
		return nil
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("not downloaded within %s; --timeout allows more", timeout)
	}
	// Libraries quote the address that failed, which after a redirect may be a signed one.
	return errors.New(regexp.MustCompile(`\w+://[^\s"]+`).ReplaceAllStringFunc(err.Error(), urltext.Public))
}

// Request is one download. All but URL may be left out.
type Request struct {
	URL       *url.URL
	Transport http.RoundTripper
	// Username and Password are for a URL that has none of its own. LoginAdvice says how to give them.
	Username, Password, LoginAdvice string
	// Previous is what the address served before.
	Previous Response
	// Progress is told of each further mebibyte.
	Progress func(mebibytes int)
}

// Response is the content of an address, and the entity tag that the server gave it, if any.
type Response struct {
	Data []byte
	ETag string
}

// Get downloads an address. It tries again where the server is busy or failing.
func Get(ctx context.Context, r Request) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL.String(), nil)
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("User-Agent", "crd2sdk")
	if r.URL.User == nil && r.Username+r.Password != "" {
		request.SetBasicAuth(r.Username, r.Password)
	}
	if strings.HasSuffix(r.URL.Path, "gz") {
		// Some servers call an archive gzip-encoded, and Go would then unpack it.
		request.Header.Set("Accept-Encoding", "identity")
	}
	if r.Previous.ETag != "" {
		request.Header.Set("If-None-Match", r.Previous.ETag)
	}
	client := http.Client{Transport: retry.NewTransport(r.Transport), CheckRedirect: keepCredentialsHome}
	response, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusNotModified && r.Previous.ETag != "":
		return r.Previous, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return Response{}, fmt.Errorf("the server answered %d %s; give credentials %s", status, http.StatusText(status), cmp.Or(r.LoginAdvice, "in the URL"))
	case status != http.StatusOK:
		return Response{}, fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	}
	data, err := yamldoc.ReadAll(&meter{Reader: response.Body, progress: r.Progress}, response.ContentLength)
	return Response{Data: data, ETag: response.Header.Get("ETag")}, err
}

// SameServer reports whether credentials for one address may go to the other.
func SameServer(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// keepCredentialsHome is stricter than Go's own rule, which trusts other ports and subdomains, and names the
// previous address, query included, as the referrer.
func keepCredentialsHome(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	next.Header.Del("Referer")
	first := via[0].URL
	if !SameServer(next.URL, first) {
		next.Header.Del("Authorization")
	} else if next.URL.User == nil {
		next.URL.User = first.User
	}
	return nil
}

type meter struct {
	io.Reader
	progress func(mebibytes int)
	total    int
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	before := m.total >> 20
	if m.total += n; m.total>>20 > before && m.progress != nil {
		m.progress(m.total >> 20)
	}
	return n, err
}
