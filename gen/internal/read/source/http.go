package source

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

	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/crd2sdk/crd2sdk/internal/urltext"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// download fetches an http or https address and keeps it in the cache.
func (r *Reader) download(ctx context.Context, at address) ([]byte, error) {
	var data []byte
	err := r.remotely(ctx, at, func(ctx context.Context) (err error) {
		data, err = r.get(ctx, at)
		return err
	})
	return data, err
}

// remotely runs the requests for one address under the timeout, and words their failure.
func (r *Reader) remotely(ctx context.Context, at address, requests func(context.Context) error) error {
	if err := at.complete(); err != nil {
		return problem(at.String(), err)
	}
	r.progress("fetching %s", at)
	timeout := cmp.Or(r.Timeout, DefaultTimeout)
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
	return problem(at.String(), errors.New(regexp.MustCompile(`\w+://[^\s"]+`).ReplaceAllStringFunc(err.Error(), urltext.Public)))
}

func (r *Reader) get(ctx context.Context, at address) ([]byte, error) {
	login, err := helmRepository(at.url, r.Config.Chart.Repo)
	if err != nil {
		return nil, err
	}
	transport, err := transportFor(login)
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.url.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "crd2sdk")
	if at.url.User == nil && login.Username+login.Password != "" {
		request.SetBasicAuth(login.Username, login.Password)
	}
	if strings.HasSuffix(at.url.Path, "gz") {
		// Some servers call an archive gzip-encoded, and Go would then unpack it.
		request.Header.Set("Accept-Encoding", "identity")
	}
	previous, etag := r.lastResponse(at)
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	client := http.Client{Transport: retry.NewTransport(transport), CheckRedirect: keepCredentialsHome}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusNotModified && etag != "":
		return previous, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, fmt.Errorf("the server answered %d %s; give credentials with `helm repo add`, or in the URL as user:${VARIABLE}@host",
			status, http.StatusText(status))
	case status != http.StatusOK:
		return nil, fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	}
	data, err := yamldoc.ReadAll(&meter{Reader: response.Body, reader: r, at: at}, response.ContentLength)
	if err != nil {
		return nil, err
	}
	r.storeResponse(at, data, response.Header.Get("ETag"))
	return data, nil
}

// keepCredentialsHome is stricter than Go's own rule, which trusts other ports and subdomains, and names the
// previous address, query included, as the referrer.
func keepCredentialsHome(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	next.Header.Del("Referer")
	first := via[0].URL
	if !sameServer(next.URL, first) {
		next.Header.Del("Authorization")
	} else if next.URL.User == nil {
		next.URL.User = first.User
	}
	return nil
}

// meter reports each further mebibyte of a download.
type meter struct {
	io.Reader
	reader *Reader
	at     address
	total  int
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	before := m.total >> 20
	if m.total += n; m.total>>20 > before {
		m.reader.progress("fetching %s (%d MiB)", m.at, m.total>>20)
	}
	return n, err
}
