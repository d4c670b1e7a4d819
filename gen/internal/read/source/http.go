package source

import (
	"context"

	"github.com/crd2sdk/crd2sdk/internal/download"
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

// remotely runs the requests for one address under the timeout, and places their failure at that address.
func (r *Reader) remotely(ctx context.Context, at address, requests func(context.Context) error) error {
	if err := at.complete(); err != nil {
		return problem(at.String(), err)
	}
	r.progress("fetching %s", at)
	if err := download.Within(ctx, r.Timeout, requests); err != nil {
		return problem(at.String(), err)
	}
	return nil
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
	request := download.Request{
		URL: at.url, Transport: transport, Username: login.Username, Password: login.Password,
		LoginAdvice: "with `helm repo add`, or in the URL as user:${VARIABLE}@host",
		Progress:    func(mebibytes int) { r.progress("fetching %s (%d MiB)", at, mebibytes) },
	}
	request.Previous.Data, request.Previous.ETag = r.lastResponse(at)
	response, err := download.Get(ctx, request)
	if err != nil {
		return nil, err
	}
	r.storeResponse(at, response.Data, response.ETag)
	return response.Data, nil
}
