package source

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"github.com/crd2sdk/crd2sdk/gen/config"
)

// ReadCRDs is [Reader.Read] for an entry that may also be a chart: a folder, an archive, or an address in a registry.
// The result then has a Chart in place of Files.
func (r *Reader) ReadCRDs(ctx context.Context, ref string) (*Input, error) {
	if config.IsOCI(ref) {
		return r.readRegistry(ctx, ref)
	}
	if dir := r.Config.Resolve(ref); config.IsPath(ref) && isChartFolder(dir) {
		chart := &Chart{Display: dir}
		if _, err := r.load(chart, dir); err != nil {
			return nil, err
		}
		return &Input{Source: r.relative(dir), Display: dir, Chart: chart.Chart, digest: contentDigest(chart.Chart)}, nil
	}
	in, err := r.Read(ctx, ref)
	if err != nil || len(in.Files) != 1 || !bytes.HasPrefix(in.Files[0].Data, []byte(gzipMagic)) {
		return in, err
	}
	if in.Chart, err = loadArchive(in.Display, in.Files[0].Data); err != nil {
		return nil, err
	}
	if in.digest = in.Digest(); !config.IsURL(ref) {
		in.digest = contentDigest(in.Chart)
	}
	in.Files = nil
	return in, nil
}

func isChartFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil
}

// readRegistry fetches the tag or digest that ref names, or else the newest stable version. The lock pins the content.
func (r *Reader) readRegistry(ctx context.Context, ref string) (*Input, error) {
	own := *r
	own.Config = &config.Config{Chart: config.Chart{Ref: ref}}
	from, err := own.locate()
	if err != nil {
		return nil, err
	}
	at, err := parseAddress(ref)
	if err != nil {
		return nil, err
	}
	in := &Input{Source: at.String(), Display: from.display}
	pinned := r.Lock.Digest(in.Source)
	data, cached := r.cached(pinned)
	if !cached {
		version := from.fixed
		if version == "" {
			if version, err = own.find(ctx, from, ""); err != nil {
				return nil, err
			}
		}
		if data, err = from.archive(ctx, version); err != nil {
			return nil, err
		}
	}
	in.digest = digest(data)
	if err := r.Lock.Verify(in.Source, pinned, in.digest); err != nil {
		return nil, err
	}
	in.Chart, err = loadArchive(in.Display, data)
	return in, err
}
