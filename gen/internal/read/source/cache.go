package source

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// The cache keeps downloads under their digests, and checks each again when it is read. It is only an aid: where
// it cannot be read or written, the run goes on without it.

// cachePath returns the file for a digest, or "" if there can be none.
func (r *Reader) cachePath(kind, key string) string {
	hex, ok := strings.CutPrefix(key, "sha256:")
	if !ok || len(hex) != 64 || strings.Trim(hex, "0123456789abcdef") != "" {
		return ""
	}
	dir := cmp.Or(r.CacheDir, os.Getenv("CRD2SDK_CACHE_DIR"))
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(user, "crd2sdk")
	}
	return filepath.Join(dir, kind, hex)
}

func (r *Reader) cached(want string) (data []byte, found bool) {
	data, err := os.ReadFile(r.cachePath("content", want))
	return data, err == nil && digest(data) == want
}

func (r *Reader) store(data []byte) (key string) {
	key = digest(data)
	if _, found := r.cached(key); !found {
		writeCache(r.cachePath("content", key), data)
	}
	return key
}

// lastResponse returns what an address served before, and the entity tag that the server gave it.
func (r *Reader) lastResponse(at address) (data []byte, etag string) {
	record, _ := os.ReadFile(r.cachePath("etags", digest([]byte(at.url.String()))))
	key, etag, _ := strings.Cut(string(record), " ")
	if data, found := r.cached(key); found {
		return data, etag
	}
	return nil, ""
}

func (r *Reader) storeResponse(at address, data []byte, etag string) {
	if key := r.store(data); etag != "" {
		writeCache(r.cachePath("etags", digest([]byte(at.url.String()))), []byte(key+" "+etag))
	}
}

func writeCache(path string, data []byte) {
	// Private charts stay private.
	if path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = atomic.WriteFile(path, bytes.NewReader(data))
	}
}
